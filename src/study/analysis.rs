//! A position's best moves, without repeating those that a symmetry makes equal.

use anyhow::Result;

use crate::{
    engine::Engine,
    game::{Position, Square, symmetry::Symmetries},
    search::{Limits, Observer, Report},
};

/// The least win rate of a fifth move that black can be content with.
pub const PLAYABLE: f32 = 0.35;

pub fn playable_fifths(report: &Report) -> usize {
    report.lines.iter().filter(|line| line.score.win_rate() >= PLAYABLE).count()
}

/// Each line's move stands for its twins too.
pub fn analyze(
    engine: &mut Engine,
    position: &Position,
    symmetries: &Symmetries,
    limits: &Limits,
    observer: &dyn Observer,
) -> Result<Report> {
    let mut limits = limits.clone();
    limits
        .excluded
        .extend(position.points_with(Square::Empty).filter(|&point| !symmetries.is_first(point)));
    engine.think(position, &limits, observer)
}
