//! Numbers for the nine-square line patterns. A pattern and its mirror image share one.

use std::sync::LazyLock;

use crate::{game::Square, pattern::Strip};

pub const REACH: i32 = 4;
/// Runs of up to four squares, ended early by a wall.
const SIDES: usize = 1 + 3 + 9 + 27 + 81;
/// Unordered pairs of sides, around an empty point or a stone of either colour.
pub const COUNT: usize = SIDES * (SIDES + 1) / 2 * 3;

pub type Pattern = [Square; 2 * REACH as usize + 1];

pub struct Patterns {
    /// By `Strip::key`: the number of the pattern with those sides and an empty centre.
    first_id: Box<[u16; 1 << 16]>,
    by_id: Vec<Pattern>,
}

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);

impl Patterns {
    fn new() -> Self {
        let mut sides: Vec<[Square; 4]> = Vec::new();
        let mut side_id = |key: usize, places: [usize; 4]| {
            let mut side = places.map(|place| Square::from_bits(key >> (2 * place)));
            if let Some(wall) = side.iter().position(|&square| square == Square::Wall) {
                side[wall..].fill(Square::Wall);
            }
            sides.iter().position(|known| *known == side).unwrap_or_else(|| {
                sides.push(side);
                sides.len() - 1
            })
        };
        let after: [usize; 256] = std::array::from_fn(|key| side_id(key, [0, 1, 2, 3]));
        let before: [usize; 256] = std::array::from_fn(|key| side_id(key, [3, 2, 1, 0]));
        let first_id = Box::new(std::array::from_fn(|key| {
            let (one, other) = (before[key % 256], after[key / 256]);
            let (low, high) = (one.min(other), one.max(other));
            (3 * (high * (high + 1) / 2 + low)) as u16
        }));
        let mut by_id = Vec::with_capacity(COUNT);
        for (high, &[e, f, g, h]) in sides.iter().enumerate() {
            for &[d, c, b, a] in &sides[..=high] {
                let centres = [Square::Empty, Square::Black, Square::White];
                by_id.extend(centres.map(|centre| [a, b, c, d, centre, e, f, g, h]));
            }
        }
        Self { first_id, by_id }
    }

    /// The number of the pattern around a square of the strip, which must not be a wall.
    #[inline]
    pub fn id(&self, strip: Strip, offset: i32) -> u16 {
        self.first_id[strip.key(offset, REACH)] + strip.at(offset) as u16
    }

    /// Every pattern, in order of number.
    pub fn all(&self) -> &[Pattern] {
        &self.by_id
    }
}
