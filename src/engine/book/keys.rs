//! A position's name in a book, which every orientation and order of moves shares.

use crate::game::{Color, Point, Position, Size, symmetry::image};

/// A hash of the position in each of the eight orientations. Books store these, so they never change.
#[derive(Clone, Copy)]
pub struct Keys {
    hashes: [u64; 8],
    size: Size,
    pub to_move: Color,
}

impl Keys {
    pub fn of(position: &Position) -> Self {
        let mut keys = Self { hashes: [0; 8], size: position.size(), to_move: position.to_move };
        for color in Color::BOTH {
            position.points_with(color.into()).for_each(|point| keys.add(point, color));
        }
        keys
    }

    pub fn after(mut self, point: Point) -> Self {
        self.add(point, self.to_move);
        Self { to_move: !self.to_move, ..self }
    }

    fn add(&mut self, point: Point, color: Color) {
        for (turn, hash) in (0..).zip(&mut self.hashes) {
            let seen = image(point, turn, self.size);
            *hash ^= scramble((seen.y() << 8 | seen.x() << 1 | color as usize) as u64);
        }
    }

    pub fn key(&self) -> u64 {
        self.hashes[self.turn() as usize] ^ self.to_move as u64
    }

    /// The orientation that the book stores the position's moves in.
    fn turn(&self) -> u64 {
        (0..8).min_by_key(|&turn| self.hashes[turn as usize]).unwrap_or(0)
    }

    pub fn as_stored(&self, point: Point) -> Point {
        image(point, self.turn(), self.size)
    }

    pub fn as_played(&self, stored: Point) -> Point {
        // Each undoes itself, except the two quarter turns, which undo each other.
        let turn = if self.size.is_square() {
            [0, 1, 2, 3, 4, 6, 5, 7][self.turn() as usize]
        } else {
            self.turn()
        };
        image(stored, turn, self.size)
    }
}

/// The finaliser of SplitMix64.
pub fn scramble(seed: u64) -> u64 {
    let bits = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
