//! Playing below full strength, with a person's kind of mistakes: looking less far ahead, taking
//! a move that is nearly as good, and overlooking a stone.

use std::str::FromStr;

use anyhow::{Context, Result};
use rand::{Rng, RngExt, seq::IndexedRandom};

use super::Engine;
use crate::{
    game::{Position, Square},
    search::{Limits, Line, Observer, Report},
};

/// From 1, which a beginner beats, to full strength.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Level(u8);

struct Handicap {
    depth: u32,
    /// How many moves are weighed, and the loss of score that makes one e times less likely.
    candidates: usize,
    temperature: f64,
    /// The chance of overlooking each enemy stone.
    blindness: f64,
}

const HANDICAPS: [Handicap; 5] = [
    Handicap { depth: 0, candidates: 1, temperature: 1.0, blindness: 0.2 },
    Handicap { depth: 1, candidates: 4, temperature: 160.0, blindness: 0.07 },
    Handicap { depth: 2, candidates: 4, temperature: 80.0, blindness: 0.02 },
    Handicap { depth: 4, candidates: 3, temperature: 40.0, blindness: 0.0 },
    Handicap { depth: 8, candidates: 2, temperature: 15.0, blindness: 0.0 },
];

impl Level {
    pub const FULL: Self = Self(HANDICAPS.len() as u8 + 1);

    pub fn new(number: u8) -> Result<Self> {
        let level = (1..=Self::FULL.0).contains(&number).then_some(Self(number));
        level.with_context(|| format!("levels run from 1 to {}", Self::FULL.0))
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// From the 0 to 100 of `INFO strength`.
    pub fn from_percent(percent: i64) -> Self {
        Self(1 + (percent.clamp(0, 100) * HANDICAPS.len() as i64 / 100) as u8)
    }

    fn handicap(self) -> Option<&'static Handicap> {
        HANDICAPS.get(usize::from(self.0) - 1)
    }
}

impl FromStr for Level {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text.parse().unwrap_or(0))
    }
}

impl Engine {
    /// Chooses a move as a player of this level would. It is always legal, if any is.
    pub fn play(
        &mut self,
        position: &Position,
        limits: &Limits,
        level: Level,
        rng: &mut impl Rng,
        observer: &dyn Observer,
    ) -> Result<Report> {
        let Some(handicap) = level.handicap() else {
            return self.think(position, limits, observer);
        };
        let mut seen = position.clone();
        for stone in position.points_with((!position.to_move).into()) {
            if rng.random_bool(handicap.blindness) {
                seen.set(stone, Square::Empty);
            }
        }
        let mut limits = limits.clone();
        limits.depth = Some(limits.depth.map_or(handicap.depth, |depth| depth.min(handicap.depth)));
        limits.lines = handicap.candidates;
        limits.excluded.extend(
            seen.points_with(Square::Empty).filter(|&point| position.check_move(point).is_err()),
        );

        // What deeper searches left in the table would be more than this player can see.
        self.forget();
        let report = self.think(&seen, &limits, &())?;
        let liking = |line: &Line| {
            (f64::from(line.score - report.score()) / handicap.temperature).min(0.0).exp()
        };
        let mut line = report.lines.choose_weighted(rng, liking)?.clone();
        if position.check_move(line.moves[0]).is_err() {
            return self.think(position, &limits, &());
        }
        if seen != *position {
            // The score and the line were of a board that is not there.
            line = Line { score: self.evaluate(position), moves: vec![line.moves[0]] };
        }
        Ok(Report { lines: vec![line], ..report })
    }
}
