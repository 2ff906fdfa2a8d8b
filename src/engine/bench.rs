//! Fixed positions under every rule. On one thread their node count is the build's signature.

use std::time::Duration;

use anyhow::Result;

use super::Engine;
use crate::{
    game::{Game, Position, Rule, Size, notation::parse_pos},
    search::{Limits, Memory, Report},
};

pub const DEFAULT_DEPTH: u32 = 15;

const POSITIONS: [(Rule, Size, &str); 12] = [
    (Rule::Freestyle, Size::STANDARD, "j13g12e13g14"),
    (Rule::Freestyle, Size::STANDARD, "l3k6k2j6j4l4k5"),
    (Rule::Freestyle, Size::STANDARD, "m8m11l10i10h10l13l5m10"),
    (Rule::Freestyle, Size::LARGE, "h13l17k17j16"),
    (Rule::Freestyle, Size::LARGE, "c8e11c12f10c6f3g10"),
    (Rule::Standard, Size::STANDARD, "e11c10g8e8h12k13i13"),
    (Rule::Standard, Size::STANDARD, "j3e7j7e8e6i8e10d8"),
    (Rule::Renju, Size::STANDARD, "c5d8h6h9i4"),
    (Rule::Renju, Size::STANDARD, "i10g8h9j7j4d5h7"),
    (Rule::Renju, Size::STANDARD, "g8g10k7l10e13f10"),
    (Rule::CaroOverline, Size::STANDARD, "f7i5l8k2e6i6"),
    (Rule::Caro, Size::STANDARD, "c9d7h10g10g8g5f13"),
];

pub fn positions() -> impl Iterator<Item = Position> {
    POSITIONS.into_iter().map(|(rule, size, moves)| {
        let game =
            parse_pos(moves, size).and_then(|moves| Ok(Game::from_moves(rule, size, &moves)?));
        game.expect("the bench positions are legal").position().clone()
    })
}

/// Searches each position from an empty table, and returns the total nodes and time.
pub fn run(
    engine: &mut Engine,
    depth: u32,
    mut each: impl FnMut(&Position, &Report),
) -> Result<(u64, Duration)> {
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    positions().try_fold((0, Duration::ZERO), |(nodes, time), position| {
        // Wiped rather than made anew, so that the system's page faults are not timed.
        engine.memory.get_or_insert_with(|| Memory::new(engine.table_bytes)).wipe();
        let report = engine.think(&position, &limits, &())?;
        each(&position, &report);
        Ok((nodes + report.nodes, time + report.elapsed))
    })
}
