//! What an engine is asked, and what it answers.

use std::time::Duration;

use super::Stop;
use crate::{
    game::Point,
    search::{self, Budget, Report},
};

/// When a search ends: at the first of the limits that are set.
#[derive(Clone, Default, Debug)]
#[must_use]
pub struct Limits {
    pub(super) time: Option<Duration>,
    pub(super) stop: Stop,
    pub(super) search: search::Limits,
}

impl Limits {
    /// None at all, and one line.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counted from the call.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Moves tried, over all threads.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.search.nodes = Some(nodes);
        self
    }

    /// In plies, before extensions and reductions.
    pub fn depth(mut self, depth: u32) -> Self {
        self.search.depth = Some(depth);
        self
    }

    /// How many of the best moves to find.
    pub fn lines(mut self, lines: usize) -> Self {
        self.search.lines = lines;
        self
    }

    /// Also ends the search when this is set.
    pub fn stop(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    pub(super) fn for_search(&self) -> search::Limits {
        search::Limits { time: self.time.map(Budget::exactly), ..self.search.clone() }
    }
}

/// What a search has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    /// The last depth that was finished.
    pub depth: u32,
    /// Moves tried.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
}

/// A move, and the play that is expected to follow it.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Line {
    /// The move itself comes first.
    pub moves: Vec<Point>,
    /// For the side that makes the move.
    pub score: Score,
}

/// One side's prospects.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub enum Score {
    /// Proven: it makes five within this many plies.
    WinIn(usize),
    /// Proven: the other side does.
    LossIn(usize),
    /// Its expected result, from 0 to 1, with a draw as a half.
    WinRate(f32),
}

impl Analysis {
    /// The first move of the first line.
    pub fn best_move(&self) -> Point {
        self.lines[0].moves[0]
    }

    pub(super) fn of(report: &Report) -> Self {
        let line = |search::Line { score, moves }: &search::Line| Line {
            moves: moves.clone(),
            score: match score.plies_to_end() {
                Some(plies) if score.is_win() => Score::WinIn(plies),
                Some(plies) => Score::LossIn(plies),
                None => Score::WinRate(score.win_rate()),
            },
        };
        let Report { depth, nodes, elapsed: time, .. } = *report;
        Self { lines: report.lines.iter().map(line).collect(), depth, nodes, time }
    }
}
