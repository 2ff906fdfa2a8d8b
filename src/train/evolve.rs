//! The loop that improves a net: self-play, training, and promotion if a match shows a gain.
//!
//! Every step stores its work as it goes, so the loop can be killed at any moment.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use indicatif::ProgressBar;

use super::{
    data,
    dataset::Dataset,
    folder::Folder,
    generation::Generation,
    selfplay::{Games, Job},
    starts::Starts,
    trainer::{Milestone, Schedule, Trainer},
};
use crate::{
    arena::{
        duel::{Allowance, Duel, Duellist, Results},
        sprt::{Hypothesis, Sprt},
    },
    game::League,
    jobs::shard::Shard,
    storage,
};

/// How much training a kill can lose.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);

pub struct Recipe {
    pub games: u64,
    pub nodes: u64,
    /// How many of the latest generations' games to train on.
    pub window: usize,
    /// Other games to train on.
    pub data: Vec<PathBuf>,
    pub passes: u32,
    pub rate: f32,
    /// The most in each league.
    pub match_games: u64,
    pub sprt: Sprt,
    pub threads: usize,
}

impl Recipe {
    /// Finds now what would otherwise stop the loop after an hour of self-play.
    pub fn check(&self) -> Result<()> {
        data::read_all(&self.data, |_| Ok(()))
    }

    /// Runs the next generation, or what is left of it. `bar` makes a progress bar for a unit.
    pub fn advance(
        &self,
        folder: &mut Folder,
        bar: impl Fn(&str) -> ProgressBar,
    ) -> Result<Generation> {
        let number = folder.generations().len() + 1;
        if !folder.path(number, "net").exists() {
            self.play(folder, number, &bar("games"))?;
            self.train(folder, number, &bar("positions"))?;
        }
        let gate = self.duel(folder, [number, folder.best()], self.match_games, Some(self.sprt))?;
        let results = gate.run(&folder.path(number, "gate"), &bar("match games"))?;
        let against_first = if folder.best() == 0 {
            results.pooled()
        } else {
            let duel = self.duel(folder, [number, 0], 2 * self.match_games.div_ceil(4), None)?;
            duel.run(&folder.path(number, "first"), &bar("games against the first net"))?.pooled()
        };
        let (tally, rating) = (results.pooled(), results.pooled().rating());
        let generation = Generation {
            number,
            games: self.games,
            nodes: self.nodes,
            losses_draws_wins: tally.games,
            elo: rating.elo,
            error: rating.error,
            promoted: earns_promotion(&results),
            against_first: Some(against_first.rating()),
        };
        folder.record(generation.clone())?;
        Ok(generation)
    }

    /// The best net plays, and branches from the generation before.
    fn play(&self, folder: &Folder, number: usize, progress: &ProgressBar) -> Result<()> {
        let starts = Starts::branching_from(&games_files(folder, number - 1, 1))?;
        let job = Job {
            nets: folder.net(folder.best())?.into(),
            games: Games {
                leagues: League::ALL.to_vec(),
                starts,
                nodes: self.nodes,
                seed: folder.seed(number),
            },
            count: self.games,
            out: folder.path(number, "games"),
            shard: Shard::WHOLE,
            threads: self.threads,
        };
        job.run(progress).map(drop)
    }

    fn train(&self, folder: &mut Folder, number: usize, progress: &ProgressBar) -> Result<()> {
        let files = [games_files(folder, number, self.window), self.data.clone()].concat();
        let (mut dataset, (mut weights, done)) = (Dataset::load(&files)?, folder.learner()?);
        let schedule =
            Schedule { passes: self.passes, rate: self.rate, seed: folder.seed(number), done };
        let (mut trainer, mut kept) =
            (Trainer::new(weights.shape(), None, self.threads)?, Instant::now());
        trainer.train(&mut weights, &mut dataset, &schedule, progress, |weights, milestone| {
            if let Milestone::Step(done) = milestone
                && kept.elapsed() >= CHECKPOINT_INTERVAL
            {
                folder.keep_learner(weights, done)?;
                kept = Instant::now();
            }
            Ok(())
        })?;
        storage::write_whole(&folder.path(number, "net"), &weights.to_bytes())
    }

    fn duel(
        &self,
        folder: &Folder,
        generations: [usize; 2],
        games: u64,
        sprt: Option<Sprt>,
    ) -> Result<Duel> {
        let [one, other] = generations.map(|number| {
            let (name, allowance) = (format!("generation {number}"), Allowance::Nodes(self.nodes));
            folder.net(number).map(|net| Duellist::new(&name, net.into(), allowance))
        });
        Ok(Duel {
            duellists: [one?, other?],
            leagues: League::ALL.to_vec(),
            games,
            sprt,
            threads: self.threads,
        })
    }
}

/// Those of the `count` generations up to `last` that have not been deleted.
fn games_files(folder: &Folder, last: usize, count: usize) -> Vec<PathBuf> {
    let files = (1..=last).rev().take(count).map(|number| folder.path(number, "games"));
    files.filter(|file| file.exists()).collect()
}

/// The test has passed, and no league's whole interval lies below zero.
fn earns_promotion(results: &Results) -> bool {
    let mut ratings = results.leagues.iter().map(|(_, tally)| tally.rating());
    results.accepted == Some(Hypothesis::H1)
        && ratings.all(|rating| rating.elo + rating.error >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::rating::tests::tally_of;

    #[test]
    fn promotion_needs_a_passed_test_and_no_league_clearly_worse() {
        let promotes = |accepted, last_league| {
            let pairs = [[30, 0, 100, 0, 70]; 4].into_iter().chain([last_league]);
            earns_promotion(&Results {
                leagues: League::ALL.into_iter().zip(pairs.map(tally_of)).collect(),
                accepted,
            })
        };
        let (a_little_worse, clearly_worse) = ([55, 0, 100, 0, 45], [70, 0, 100, 0, 30]);
        assert!(promotes(Some(Hypothesis::H1), a_little_worse));
        assert!(!promotes(Some(Hypothesis::H1), clearly_worse));
        assert!(!promotes(None, a_little_worse));
    }
}
