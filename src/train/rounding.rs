//! Play rounds each pattern to fixed point. Nearly every point has the empty line's, so its error
//! adds up over the board, and would move a value several times as far as all the others do.

use crate::{
    game::{Direction, League, Square},
    net::{
        Shape, Weights,
        patterns::{PATTERNS, SPAN},
        simd::POINT_ONE,
        weights::{Row, recipes},
    },
    pattern::Strip,
};

/// The part of a schedule after which the empty line is kept exact. The other weights have the
/// rest in which to make up for it.
pub const SNAP_FROM: f32 = 0.5;

/// The rows that add up to a line with nothing on it, under any rule.
pub struct EmptyLine(Vec<usize>);

impl EmptyLine {
    pub fn new(shape: Shape) -> Self {
        let code = PATTERNS.code(Strip::from_squares(&[Square::Empty; SPAN]));
        let ids = Direction::ALL.map(|direction| usize::from(code.id(direction)));
        let empty_under = |league: League| {
            recipes(league.rule, shape).enumerate().filter(move |(id, _)| ids.contains(id))
        };
        let views = League::ALL.into_iter().flat_map(empty_under).flat_map(|(_, views)| views);
        let first_rows = views.flat_map(|recipe| recipe.rows).map(|row| row as usize);
        Self(first_rows.flat_map(|row| row..row + shape.trunks()).collect())
    }

    /// After each step, this also undoes any change of less than half a unit.
    pub fn snap(&self, weights: &mut Weights) {
        self.0.iter().for_each(|&row| snap(&mut weights.rows[row]));
    }
}

/// Makes a row exact in play's fixed point, and so any sum of such rows.
pub fn snap(row: &mut Row) {
    let one = POINT_ONE as f32;
    *row = row.map(|value| (value * one).round() / one);
}
