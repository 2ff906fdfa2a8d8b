//! The loop that improves a net: self-play, training, a match, and promotion if the match is won.
//!
//! Every step leaves its result in the folder and is skipped once it has, so the loop can be
//! stopped at any moment.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

use super::{
    samples::Dataset,
    selfplay::Job,
    trainer::{self, Schedule},
};
use crate::{
    arena::{
        duel::{Allowance, Duel, Duellist},
        rating::Tally,
    },
    game::League,
    net::Weights,
    shard::Shard,
    storage,
};

const VERSION: u32 = 1;
const LEDGER_FILE: &str = "evolve.json";
pub const BEST_NET: &str = "best.net";

pub struct Recipe {
    pub games: u64,
    pub nodes: u64,
    /// How many of the latest generations' games to train on.
    pub window: usize,
    pub passes: u32,
    pub rate: f32,
    /// In each league.
    pub match_games: u64,
    pub threads: usize,
}

#[derive(Serialize, Deserialize)]
struct Ledger {
    version: u32,
    /// Random, so that a loop begun afresh from a net does not replay that net's openings.
    seed: u32,
    generations: Vec<Generation>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Generation {
    pub number: usize,
    pub games: u64,
    pub nodes: u64,
    /// The candidate's, against the best net before it.
    pub losses_draws_wins: [u64; 3],
    pub elo: f64,
    pub error: f64,
    pub promoted: bool,
}

pub struct Nursery {
    folder: PathBuf,
    ledger: Ledger,
    _lock: fs::File,
}

impl Nursery {
    /// Reopens a folder, or begins one with `founder` as generation 0.
    pub fn open(folder: &Path, founder: &Weights) -> Result<Self> {
        let lock = storage::open_exclusive(&folder.join("lock"))?;
        let stored = storage::read_versioned(&folder.join(LEDGER_FILE), VERSION)?;
        let is_new = stored.is_none();
        let ledger = stored.unwrap_or_else(|| Ledger {
            version: VERSION,
            seed: rand::random(),
            generations: Vec::new(),
        });
        let nursery = Self { folder: folder.to_owned(), ledger, _lock: lock };
        if is_new {
            storage::write_whole(&nursery.path(0, "net"), &founder.to_bytes())?;
        }
        nursery.save()?;
        Ok(nursery)
    }

    pub fn generations(&self) -> &[Generation] {
        &self.ledger.generations
    }

    /// Runs the next generation, or what is left of it. `bar` makes a progress bar for a unit.
    pub fn advance(
        &mut self,
        recipe: &Recipe,
        bar: impl Fn(&str) -> ProgressBar,
    ) -> Result<Generation> {
        let number = self.generations().len() + 1;
        let seed = u64::from(self.ledger.seed) << 16 | number as u64;
        if !self.path(number, "net").exists() {
            let weights = Arc::new(Weights::load(&self.best())?);
            let Recipe { games, nodes, threads, passes, rate, .. } = *recipe;
            let (out, leagues) = (self.path(number, "games"), League::ALL.to_vec());
            let job =
                Job { weights, out, leagues, games, nodes, seed, shard: Shard::WHOLE, threads };
            job.run(&bar("games"))?;

            let window = (1..=number).rev().take(recipe.window);
            let files: Vec<_> =
                window.map(|n| self.path(n, "games")).filter(|file| file.exists()).collect();
            let (dataset, schedule) = (Dataset::load(&files)?, Schedule { passes, rate, seed });
            let mut weights = Arc::unwrap_or_clone(job.weights);
            trainer::train(&mut weights, &dataset, &schedule, &bar("positions"), |_, _, _| Ok(()))?;
            storage::write_whole(&self.path(number, "net"), &weights.to_bytes())?;
        }
        let tally = self.challenge(number, recipe, bar)?;
        let rating = tally.rating();
        let generation = Generation {
            number,
            games: recipe.games,
            nodes: recipe.nodes,
            losses_draws_wins: tally.games,
            elo: rating.elo,
            error: rating.error,
            promoted: tally.games[2] > tally.games[0],
        };
        self.ledger.generations.push(generation.clone());
        self.save()?;
        Ok(generation)
    }

    /// The candidate against the best net, pooled over the leagues.
    fn challenge(
        &self,
        number: usize,
        recipe: &Recipe,
        bar: impl Fn(&str) -> ProgressBar,
    ) -> Result<Tally> {
        let duellist = |name, net: PathBuf| {
            anyhow::Ok(Duellist::new(
                name,
                Arc::new(Weights::load(&net)?),
                Allowance::Nodes(recipe.nodes),
            ))
        };
        let duellists =
            [duellist("candidate", self.path(number, "net"))?, duellist("best", self.best())?];
        let Recipe { match_games: games, threads, .. } = *recipe;
        let duel = Duel { duellists, leagues: League::ALL.to_vec(), games, sprt: None, threads };
        Ok(duel.run(&self.path(number, "gate"), &bar("match games"))?.pooled())
    }

    fn best(&self) -> PathBuf {
        let champion = self.generations().iter().rfind(|generation| generation.promoted);
        self.path(champion.map_or(0, |generation| generation.number), "net")
    }

    fn path(&self, generation: usize, extension: &str) -> PathBuf {
        self.folder.join(format!("{generation:03}.{extension}"))
    }

    /// The ledger is the truth; `best.net` is a copy for the user's convenience.
    fn save(&self) -> Result<()> {
        let ledger = serde_json::to_vec_pretty(&self.ledger)?;
        storage::write_whole(&self.folder.join(LEDGER_FILE), &ledger)?;
        let best = self.best();
        let bytes = fs::read(&best).with_context(|| format!("cannot read {}", best.display()))?;
        storage::write_whole(&self.folder.join(BEST_NET), &bytes)
    }
}
