//! The board packed along each direction, so that a line pattern is a shift and a mask.

use crate::game::{Color, Direction, GRID, Point, Position, Square};

/// Every line of the grid, at two bits a square.
///
/// Diagonals wrap round the grid, so two can share a word, but walls always lie between them.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Lines([[u64; GRID]; 4]);

impl Lines {
    pub fn new(position: &Position) -> Self {
        let mut lines = Self([[u64::MAX; GRID]; 4]);
        for point in position.size().points() {
            lines.flip(point, Square::Wall as u64 ^ position.at(point) as u64);
        }
        lines
    }

    /// Puts a stone on an empty point, or lifts it again.
    #[inline]
    pub fn toggle(&mut self, point: Point, color: Color) {
        self.flip(point, Square::from(color) as u64);
    }

    #[inline]
    fn flip(&mut self, point: Point, bits: u64) {
        Direction::unrolled(|direction| {
            let (line, place) = locate(point, direction);
            self.0[direction as usize][line] ^= bits << (2 * place);
        });
    }

    #[inline]
    pub fn strip(&self, centre: Point, direction: Direction) -> Strip {
        let (line, place) = locate(centre, direction);
        let turn = (Strip::CENTRE as u32).wrapping_sub(place as u32).wrapping_mul(2);
        Strip(self.0[direction as usize][line].rotate_left(turn))
    }

    /// The strip as it would be with more stones on empty points.
    #[inline]
    pub fn strip_with(
        &self,
        centre: Point,
        direction: Direction,
        extra: &[(Point, Color)],
    ) -> Strip {
        let (line, place) = locate(centre, direction);
        extra.iter().fold(self.strip(centre, direction), |strip, &(point, color)| {
            let (its_line, its_place) = locate(point, direction);
            let offset = its_place as i32 - place as i32;
            if its_line == line && offset.abs() < Strip::CENTRE {
                strip.with(offset, color)
            } else {
                strip
            }
        })
    }
}

/// Which line holds a point, and where along it.
#[inline]
fn locate(point: Point, direction: Direction) -> (usize, usize) {
    (point.wrapped_line(direction), point.place_on_line(direction))
}

/// The lower bit of each square, which is the one that a black stone sets.
const BLACK_BITS: u32 = 0x5555_5555;

/// One line, seen from a point on it. Offsets count steps from that point.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Strip(u64);

impl Strip {
    const CENTRE: i32 = GRID as i32 / 2;

    /// An odd number of squares, centred, with empty ones beyond them.
    pub fn from_squares(squares: &[Square]) -> Self {
        let packed = squares.iter().rev().fold(0, |packed, &square| packed << 2 | square as u64);
        Self(packed << (2 * (Self::CENTRE as usize - squares.len() / 2)))
    }

    #[inline]
    fn squares_from(self, offset: i32) -> usize {
        (self.0 >> (2 * (Self::CENTRE + offset))) as usize
    }

    #[inline]
    pub fn at(self, offset: i32) -> Square {
        Square::from_bits(self.squares_from(offset))
    }

    /// Adds a stone on an empty square.
    #[inline]
    pub fn with(self, offset: i32, color: Color) -> Self {
        Self(self.0 | (Square::from(color) as u64) << (2 * (Self::CENTRE + offset)))
    }

    /// The offsets of the last squares within `reach` and before any wall, backwards and forwards.
    #[inline]
    pub fn ends(self, reach: i32) -> [i32; 2] {
        let walls = |half: u32| half & half >> 1 & BLACK_BITS;
        let behind = walls(self.0 as u32).leading_zeros() as i32 / 2;
        let ahead = walls(self.squares_from(1) as u32).trailing_zeros() as i32 / 2;
        [-behind.min(reach), ahead.min(reach)]
    }

    /// The `reach` squares on each side of `offset`, without the square itself.
    #[inline]
    pub fn key(self, offset: i32, reach: i32) -> usize {
        let (window, side) = (self.squares_from(offset - reach), (1 << (2 * reach)) - 1);
        window & side | window >> 2 & side << (2 * reach)
    }

    /// The empty squares within `reach` of the centre, the centre aside, as every second bit.
    #[inline]
    fn empty_mask(self, reach: i32) -> u32 {
        empties(self.squares_from(-reach) as u32, reach)
    }

    /// For each strip, the part of `empty_mask` whose forcing classes the stone at the centre may
    /// have changed. Four at once fill a register.
    #[inline(always)]
    pub fn disturbed_masks(strips: &[Self; 4], reach: i32) -> [u32; 4] {
        let mut masks = strips.map(|strip| strip.squares_from(-reach) as u32);
        for mask in &mut masks {
            *mask = in_lively_fives(*mask, reach) & empties(*mask, reach);
        }
        // Without this the compiler splits the register up again.
        std::hint::black_box(masks)
    }

    #[inline]
    pub fn empty_offsets(self, reach: i32) -> impl Iterator<Item = i32> {
        set_bits(self.empty_mask(reach).into()).map(move |bit| bit as i32 / 2 - reach)
    }
}

/// The places of a word's ones, lowest first.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The empty squares of a window that reaches `reach` each way, the centre aside.
#[inline(always)]
fn empties(window: u32, reach: i32) -> u32 {
    !(window | window >> 1) & BLACK_BITS & ((4 << (4 * reach)) - 1) & !(1 << (2 * reach))
}

/// The squares of a window whose forcing classes can depend on the new stone at its centre.
///
/// A forcing class needs five squares in a row with two stones of one colour and none of the
/// other. The new stone matters only to such fives as hold it, or at a reach of 5 touch it.
#[inline(always)]
fn in_lively_fives(stones: u32, reach: i32) -> u32 {
    // Both colours are done at once, each in its own bit of a square. A wall has both bits.
    let earlier = stones & !(3 << (2 * reach));
    let blockers = (earlier & BLACK_BITS) << 1 | earlier >> 1 & BLACK_BITS;
    // Each five is marked at its first square.
    let (mut blocked, mut has_one, mut has_two) = (0, 0, 0);
    for shift in [0, 2, 4, 6, 8] {
        blocked |= blockers >> shift;
        has_two |= has_one & stones >> shift;
        has_one |= stones >> shift;
    }
    let fives = has_two & !blocked & ((1 << (4 * reach - 6)) - 1);
    let squares = fives | fives << 2 | fives << 4 | fives << 6 | fives << 8;
    squares | squares >> 1
}
