//! A position's best moves, without repeating those that its symmetry makes equal.

use anyhow::Result;

use crate::{
    engine::Engine,
    game::{Position, Square, symmetry::Symmetries},
    search::{Limits, Observer, Report},
};

/// Each line's move stands for its twins too.
pub fn analyze(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    observer: &dyn Observer,
) -> Result<Report> {
    let (symmetries, mut limits) = (Symmetries::of_board(position), limits.clone());
    limits
        .excluded
        .extend(position.points_with(Square::Empty).filter(|&point| !symmetries.is_first(point)));
    engine.think(position, &limits, observer)
}
