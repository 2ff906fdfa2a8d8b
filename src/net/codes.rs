//! Every point's four patterns, stored line by line so that a move updates a line at a stroke.

use std::ops::Range;

use super::patterns::{Code, PATTERNS, REACH};
use crate::{
    game::{Color, Direction, GRID, Point, Position, Square},
    pattern::Lines,
};

/// The points of a line from `REACH` steps behind a move, as many as fill a register.
pub type Stretch<T> = [T; 16];
/// The move's own place in a stretch.
pub const CENTRE: usize = REACH as usize;

/// What a move does to the patterns along one of its lines.
#[derive(Default)]
pub struct Swaps {
    /// The places in the stretch that see the move: from the first, up to the second.
    seen: [u16; 2],
    pub old: Stretch<u16>,
    pub new: Stretch<u16>,
}

impl Swaps {
    #[inline(always)]
    pub fn places(&self) -> Range<usize> {
        // The remainder changes nothing, but spares the kernel its bounds checks.
        let [start, end] = self.seen.map(|place| usize::from(place) % self.old.len());
        start..end
    }
}

#[derive(Clone)]
pub struct Codes {
    /// The board as it first was, which tells where the walls are.
    walls: Lines,
    by_line: [[Code; Point::COUNT + GRID]; 4],
}

impl Codes {
    pub fn new(position: &Position) -> Self {
        let (lines, patterns) = (Lines::new(position), &*PATTERNS);
        let mut by_line = [[Code::default(); _]; 4];
        for point in position.size().points().filter(|&point| position.at(point) != Square::Wall) {
            for (direction, codes) in Direction::ALL.into_iter().zip(&mut by_line) {
                codes[place(point, direction)] = patterns.code(lines.strip(point, direction));
            }
        }
        Self { walls: lines, by_line }
    }

    /// The numbers of a point's four patterns.
    #[inline(always)]
    pub fn ids(&self, point: Point) -> [u16; 4] {
        Direction::ALL.map(|direction| {
            self.by_line[direction as usize][place(point, direction)].id(direction)
        })
    }

    #[inline(always)]
    pub fn stretch(&mut self, centre: Point, direction: Direction) -> &mut Stretch<Code> {
        let from_start = &mut self.by_line[direction as usize][place(centre, direction) - CENTRE..];
        from_start.first_chunk_mut().expect("the last line is padded")
    }

    /// Adds a stone to one of its lines.
    #[inline(always)]
    pub fn add(&mut self, centre: Point, color: Color, direction: Direction) -> Swaps {
        static STONES: [Stretch<Code>; 2] = [stone(Color::Black), stone(Color::White)];
        let [first, last] = self.walls.strip(centre, direction).ends(REACH);
        let mut swaps = Swaps {
            seen: [first + REACH, last + REACH + 1].map(|end| end as u16),
            ..Swaps::default()
        };
        let stretch = self.stretch(centre, direction);
        let (mut codes, stone) = (*stretch, STONES[color as usize]);
        for (place, code) in codes.iter_mut().enumerate() {
            let sees = (swaps.seen[0] <= place as u16) & ((place as u16) < swaps.seen[1]);
            swaps.old[place] = code.id(direction);
            *code = code.plus(if sees { stone[place] } else { Code::default() });
            swaps.new[place] = code.id(direction);
        }
        *stretch = codes;
        swaps
    }
}

#[inline(always)]
fn place(point: Point, direction: Direction) -> usize {
    point.wrapped_line(direction) * GRID + point.place_on_line(direction)
}

const fn stone(color: Color) -> Stretch<Code> {
    let (mut stretch, mut place) = ([Code::stone(color, 0); _], 0);
    while place < stretch.len() {
        stretch[place] = Code::stone(color, place as i32 - REACH);
        place += 1;
    }
    stretch
}
