//! Fits the search's tunables by SPSA: every one is nudged at random, two engines play the
//! opposite nudges, and the values move towards the winner's.

use std::{collections::BTreeMap, path::Path, sync::Mutex};

use anyhow::Result;
use indicatif::ProgressBar;
use rand::{RngExt, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use crate::{
    arena::duel::{Allowance, Duel, Duellist},
    game::{Color, League, Outcome},
    jobs::shard::item_rng,
    jobs::{self, lock},
    net::Nets,
    search::tunables::{self, Tunable, Tuning},
    storage,
};

const VERSION: u32 = 1;
/// A nudge, as a part of the tunable's range.
const NUDGE: f64 = 0.125;
/// The nudges that one more win than losses moves a value by, at first. It falls to zero.
const RATE: f64 = 0.012;

pub struct Spsa {
    pub steps: u64,
    pub games: u64,
    pub allowance: Allowance,
    pub concurrency: usize,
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

impl Spsa {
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
            _ if matches!(self.allowance, Allowance::Nodes(_))
                && tunable.name.starts_with("clock_") =>
            {
                0.0
            }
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
        let duellists = [self.duellist("plus", moved(1.0))?, self.duellist("minus", moved(-1.0))?];
        let league = League::ALL[state.steps_done as usize % League::ALL.len()];
        let (games, threads) = (self.games, self.concurrency);
        let duel = Duel { duellists, leagues: vec![league], games, sprt: None, threads };
        let mut plan = duel.plan(league)?;
        plan.openings.shuffle(rng);

        let lead = Mutex::new(0.0);
        jobs::share_out(
            threads,
            plan.fixtures(),
            || duel.engine_sets(),
            |engine_sets, fixture| {
                let game = duel.play(engine_sets, &plan, fixture)?;
                let plus = if game.black == 0 { Color::Black } else { Color::White };
                *lock(&lead) += 2.0 * f64::from(Outcome::from(game.winner).points_for(plus)) - 1.0;
                Ok(())
            },
        )?;
        let rate = RATE * (1.0 - state.steps_done as f64 / self.steps as f64);
        state.values = moved(rate * *lock(&lead));
        Ok(())
    }

    fn duellist(&self, name: &str, values: BTreeMap<String, f64>) -> Result<Duellist> {
        let set = |tuning: Tuning, (name, value): (&String, &f64)| {
            tuning.with(name, value.round() as i64)
        };
        let tuning = values.iter().try_fold(Tuning::DEFAULT, set)?;
        Ok(Duellist { tuning, ..Duellist::new(name, Nets::Embedded, self.allowance) })
    }
}
