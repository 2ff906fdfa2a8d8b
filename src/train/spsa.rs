//! Fits the search's tunables by SPSA: every one is nudged at random, two engines play the
//! opposite nudges, and the values move towards the winner's.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use anyhow::Result;
use indicatif::ProgressBar;
use rand::{RngExt, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use super::league::League;
use crate::{
    arena::{
        plan::{Entrant, Plan},
        runner::Match,
        time_control::TimeControl,
    },
    search::tunables::{self, Tunable},
    shard::item_rng,
    storage,
};

const VERSION: u32 = 1;
/// A nudge, as a part of the tunable's range.
const NUDGE: f64 = 0.125;
/// The nudges that one more win than losses moves a value by, at first. It falls to zero.
const RATE: f64 = 0.012;

pub struct Tuning {
    pub steps: u64,
    pub games: u64,
    pub tc: TimeControl,
    pub nodes: Option<u64>,
    pub concurrency: usize,
    /// A `pbrain-tengen` built with the `tune` feature.
    pub engine: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    steps_done: u64,
    values: BTreeMap<String, f64>,
}

impl State {
    fn value(&self, tunable: &Tunable) -> f64 {
        self.values.get(tunable.name).copied().unwrap_or(tunable.default.into())
    }
}

impl Tuning {
    /// Goes on from the file, if there is one, and returns each tunable's fitted value.
    pub fn run(&self, file: &Path, progress: &ProgressBar) -> Result<Vec<(&'static Tunable, f64)>> {
        let fresh = || State { version: VERSION, steps_done: 0, values: BTreeMap::new() };
        let mut state = storage::read_versioned(file, VERSION)?.unwrap_or_else(fresh);
        progress.set_length(self.steps);
        while state.steps_done < self.steps {
            progress.set_position(state.steps_done);
            self.step(&mut state)?;
            state.steps_done += 1;
            storage::write_whole(file, &serde_json::to_vec_pretty(&state)?)?;
        }
        Ok(tunables::ALL.iter().map(|tunable| (tunable, state.value(tunable))).collect())
    }

    fn step(&self, state: &mut State) -> Result<()> {
        let rng = &mut item_rng(0, state.steps_done);
        let nudge = |tunable: &Tunable| match rng.random() {
            // With no clock, these would only drift.
            _ if self.nodes.is_some() && tunable.name.starts_with("clock_") => 0.0,
            true => NUDGE,
            false => -NUDGE,
        };
        let nudges: Vec<f64> = tunables::ALL.iter().map(nudge).collect();
        let moved = |scale: f64| -> BTreeMap<String, f64> {
            let value = |(tunable, nudge): (&Tunable, &f64)| {
                let [low, high] =
                    [tunable.range.start(), tunable.range.end()].map(|&end| f64::from(end));
                let value = state.value(tunable);
                (tunable.name.to_owned(), (value + scale * nudge * (high - low)).clamp(low, high))
            };
            tunables::ALL.iter().zip(&nudges).map(value).collect()
        };
        let engines = vec![self.entrant("plus", moved(1.0)), self.entrant("minus", moved(-1.0))];
        let League { rule, size } = League::ALL[state.steps_done as usize % League::ALL.len()];
        let mut plan = Plan::with_builtin_book(engines, self.games, rule, size)?;
        plan.openings.shuffle(rng);

        let folder = tempfile::tempdir()?;
        let game = Match::new(plan, folder.path().to_owned(), self.concurrency);
        let [losses, _, wins] =
            game.run(&ProgressBar::hidden(), &AtomicBool::new(false))?.tally(0, 1).games;
        let rate = RATE * (1.0 - state.steps_done as f64 / self.steps as f64);
        state.values = moved(rate * (wins as f64 - losses as f64));
        Ok(())
    }

    fn entrant(&self, name: &str, values: BTreeMap<String, f64>) -> Entrant {
        let info =
            values.into_iter().map(|(name, value)| (format!("tune_{name}"), format!("{value:.0}")));
        let command = shell_words::quote(&self.engine.to_string_lossy()).into_owned();
        Entrant {
            tc: self.tc,
            nodes: self.nodes,
            info: info.collect(),
            ..Entrant::at_nodes(command, name, 0)
        }
    }
}
