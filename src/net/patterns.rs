//! Numbers for the nine-square line patterns. A pattern and its mirror image share one, but a
//! diagonal pattern differs from a straight one.

use std::sync::LazyLock;

use crate::{
    game::{Color, Direction, Square},
    pattern::Strip,
};

pub const REACH: i32 = 4;
pub const SPAN: usize = 2 * REACH as usize + 1;
/// Runs of up to four squares, ended early by a wall.
const SIDES: usize = 1 + 3 + 9 + 27 + 81;
/// Unordered pairs of sides, around an empty point or a stone of either colour.
pub const SHAPES: usize = SIDES * (SIDES + 1) / 2 * 3;
/// Straight and diagonal. Diagonals cross each other only on every second point, so they play differently.
pub const SLANTS: usize = 2;
pub const COUNT: usize = SLANTS * SHAPES;

pub type Pattern = [Square; SPAN];

/// A pattern in a form that a new stone only adds to: the side behind and the side ahead in seven
/// bits each, and then the centre.
///
/// A side has a digit for each square before the wall, the nearest lowest. The digits are 1 to 3
/// in base 3, so sides of every length get a number of their own with no gaps.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Code(u16);

impl Code {
    const SIDE_BITS: u32 = 7;

    /// What a stone adds to the code of the point that lies `offset` steps from it.
    pub const fn stone(color: Color, offset: i32) -> Self {
        let unit = match offset {
            0 => 1 << (2 * Self::SIDE_BITS),
            1..=REACH => 3u16.pow(offset as u32 - 1),
            ..0 if offset >= -REACH => 3u16.pow(-offset as u32 - 1) << Self::SIDE_BITS,
            _ => 0,
        };
        Self(unit * (color as u16 + 1))
    }

    #[inline(always)]
    pub fn plus(self, stone: Self) -> Self {
        Self(self.0.wrapping_add(stone.0))
    }

    #[inline(always)]
    pub fn id(self, direction: Direction) -> u16 {
        self.shape() + direction as u16 / 2 * SHAPES as u16
    }

    #[inline(always)]
    pub fn shape(self) -> u16 {
        let side = |shift: u32| self.0 >> shift & ((1 << Self::SIDE_BITS) - 1);
        let (behind, ahead) = (side(0), side(Self::SIDE_BITS));
        let (low, high) = (behind.min(ahead), behind.max(ahead));
        3 * (high * (high + 1) / 2 + low) + (self.0 >> (2 * Self::SIDE_BITS))
    }
}

pub struct Patterns {
    /// By `Strip::key`: the code of the pattern with those sides and an empty centre.
    codes: Box<[Code; 1 << 16]>,
    shapes: Vec<Pattern>,
}

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);

impl Patterns {
    fn new() -> Self {
        let mut sides = [[Square::Wall; 4]; SIDES];
        let mut side_number = |key: usize, places: [usize; 4]| {
            let squares = places.map(|place| Square::from_bits(key >> (2 * place)));
            let seen = squares.split(|&square| square == Square::Wall).next().unwrap_or_default();
            let number = seen.iter().rfold(0, |number, &square| 3 * number + 1 + square as usize);
            sides[number][..seen.len()].copy_from_slice(seen);
            number as u16
        };
        let ahead: [u16; 256] = std::array::from_fn(|key| side_number(key, [0, 1, 2, 3]));
        let behind: [u16; 256] = std::array::from_fn(|key| side_number(key, [3, 2, 1, 0]));
        let code = |key: usize| Code(behind[key % 256] | ahead[key / 256] << Code::SIDE_BITS);
        let mut shapes = Vec::with_capacity(SHAPES);
        for (high, &[e, f, g, h]) in sides.iter().enumerate() {
            for &[d, c, b, a] in &sides[..=high] {
                let centres = [Square::Empty, Square::Black, Square::White];
                shapes.extend(centres.map(|centre| [a, b, c, d, centre, e, f, g, h]));
            }
        }
        Self { codes: Box::new(std::array::from_fn(code)), shapes }
    }

    /// The pattern at the centre of the strip, which must not be a wall.
    #[inline]
    pub fn code(&self, strip: Strip) -> Code {
        Code(self.codes[strip.key(0, REACH)].0 | (strip.at(0) as u16) << (2 * Code::SIDE_BITS))
    }

    /// Every shape, in order of number.
    pub fn shapes(&self) -> &[Pattern] {
        &self.shapes
    }
}
