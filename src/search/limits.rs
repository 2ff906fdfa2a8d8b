//! What a search is asked, and what it answers.

use std::time::Duration;

use super::{Budget, Contempt, Score};
use crate::game::Point;

/// With no limit set, a search runs until it has a proof or its observer stops it.
#[derive(Clone, Debug)]
pub struct Limits {
    pub time: Option<Budget>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// How many of the best moves to find.
    pub lines: usize,
    /// Moves not to play, unless there is no other.
    pub excluded: Vec<Point>,
    /// The number of stones at which the game is drawn, if short of a full board.
    pub draw_at: Option<usize>,
    pub contempt: Contempt,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: None,
            nodes: None,
            depth: None,
            lines: 1,
            excluded: Vec::new(),
            draw_at: None,
            contempt: Contempt::default(),
        }
    }
}

impl Limits {
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }
}

/// A move, the play expected to follow it, and its score for the mover.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Line {
    pub score: Score,
    /// Never empty.
    pub moves: Vec<Point>,
}

#[derive(Clone, Debug)]
pub struct Report {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    /// The last iteration completed.
    pub depth: u32,
    /// The furthest ply reached.
    pub reach: usize,
    /// Moves made, the VCF's included.
    pub nodes: u64,
    pub elapsed: Duration,
}

impl Report {
    pub fn unsearched(line: Line) -> Self {
        Self { lines: vec![line], depth: 0, reach: 0, nodes: 0, elapsed: Duration::ZERO }
    }

    pub fn best_move(&self) -> Point {
        self.lines[0].moves[0]
    }

    pub fn score(&self) -> Score {
        self.lines[0].score
    }
}

/// Watches a search from its threads.
pub trait Observer: Sync {
    /// Asked many times a millisecond.
    fn should_stop(&self) -> bool {
        false
    }

    /// Told of each completed iteration.
    fn progress(&self, _report: &Report) {}
}

impl Observer for () {}
