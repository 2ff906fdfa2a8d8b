//! Play rounds each pattern to fixed point. Nearly every point has the empty line's, so its error
//! adds up over the board, where the others' errors mostly cancel.

use std::collections::BTreeSet;

use crate::{
    game::{Direction, League, Square},
    net::{
        Shape, Weights,
        patterns::{PATTERNS, SPAN},
        simd::POINT_ONE,
        weights::{Row, recipes_of},
    },
    pattern::Strip,
};

/// The part of a schedule after which the empty line is kept exact. The other weights have the
/// rest in which to make up for it.
pub const SNAP_FROM: f32 = 0.5;

/// The rows that add up to a line with nothing on it, under any rule.
pub struct EmptyLine(BTreeSet<usize>);

impl EmptyLine {
    pub fn new(shape: Shape) -> Self {
        let code = PATTERNS.code(Strip::from_squares(&[Square::Empty; SPAN]));
        let ids = Direction::ALL.map(|direction| usize::from(code.id(direction)));
        let empty_under = |league: League| ids.map(|id| recipes_of(id, league.rule, shape));
        let recipes = League::ALL.into_iter().flat_map(empty_under).flatten();
        let first_rows = recipes.flat_map(|recipe| recipe.rows).map(|row| row as usize);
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
