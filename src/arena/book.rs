//! Balanced openings of our own: the built-in books, and how such books are made.

use std::{collections::HashSet, sync::Arc};

use anyhow::{Result, bail};
use rand::RngExt;
use rayon::prelude::*;

use crate::{
    engine::{self, Engine},
    game::{Point, Rule, Size},
    net::{VALUE_UNIT, Weights},
    record::openings,
    search::{Limits, Score},
    shard::item_rng,
};

/// A win rate between 45% and 55%.
const TOLERANCE: i32 = VALUE_UNIT / 5;
const BATCH: u64 = 16;
/// Candidates in a row that may fail before the board is taken to have no more.
const PATIENCE: u64 = 4000;

pub struct Recipe {
    pub rule: Rule,
    pub size: Size,
    pub count: usize,
    pub nodes: u64,
    pub seed: u64,
    pub threads: usize,
}

/// Gomocup's leagues have books made with care. Any other gets a quick one, always the same.
pub fn builtin(rule: Rule, size: Size) -> Result<Vec<Vec<Point>>> {
    let text = match (rule, size) {
        (Rule::Freestyle, Size::STANDARD) => include_str!("../../openings/freestyle15.txt"),
        (Rule::Freestyle, Size::LARGE) => include_str!("../../openings/freestyle20.txt"),
        (Rule::Standard, Size::STANDARD) => include_str!("../../openings/standard15.txt"),
        (Rule::Renju, Size::STANDARD) => include_str!("../../openings/renju15.txt"),
        (Rule::Caro | Rule::CaroOverline, Size::STANDARD) => {
            include_str!("../../openings/caro15.txt")
        }
        _ => {
            return Recipe { rule, size, count: 48, nodes: 4000, seed: 1, threads: 1 }
                .generate(Weights::embedded(), || {});
        }
    };
    openings::parse(text, rule, size)
}

impl Recipe {
    /// The same book for any number of threads. `found` is called for each opening.
    pub fn generate(&self, weights: Arc<Weights>, found: impl Fn()) -> Result<Vec<Vec<Point>>> {
        let pool = engine::thread_pool(self.threads)?;
        let mut engines: Vec<Engine> =
            (0..self.threads).map(|_| Engine::new(weights.clone(), 4 << 20)).collect();
        let (mut book, mut seen, mut next, mut last_found) = (Vec::new(), HashSet::new(), 0, 0);
        while book.len() < self.count {
            if next - last_found > PATIENCE {
                bail!("found only {} balanced openings on a {} board", book.len(), self.size);
            }
            let batch = BATCH * self.threads as u64;
            let share = |(engine, first): (&mut Engine, u64)| -> Vec<_> {
                (first..first + BATCH).filter_map(|number| self.candidate(engine, number)).collect()
            };
            let firsts: Vec<u64> = (next..next + batch).step_by(BATCH as usize).collect();
            let passed: Vec<_> =
                pool.install(|| engines.par_iter_mut().zip(firsts).flat_map(share).collect());
            for opening in passed {
                if book.len() < self.count && seen.insert(opening.clone()) {
                    book.push(opening);
                    last_found = next;
                    found();
                }
            }
            next += batch;
        }
        Ok(book)
    }

    /// A random opening, if a short search and then a full one both find it balanced.
    fn candidate(&self, engine: &mut Engine, number: u64) -> Option<Vec<Point>> {
        let mut rng = item_rng(self.seed, number);
        let stones = rng.random_range(3..=8u32) as usize;
        let game = engine.plausible_opening(self.rule, self.size, stones, TOLERANCE, &mut rng);
        engine.forget();
        let is_balanced = |nodes| {
            let report = engine.think(game.position(), &Limits::nodes(nodes), &());
            report.is_ok_and(|report| (report.score() - Score::EVEN).abs() <= TOLERANCE)
        };
        [self.nodes / 10, self.nodes].into_iter().all(is_balanced).then(|| game.moves().to_vec())
    }
}
