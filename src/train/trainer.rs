//! The training loop. Each batch is split among the threads.

use std::{f32::consts::PI, ops::Range};

use anyhow::Result;
use indicatif::ProgressBar;
use rand::{Rng, seq::SliceRandom};
use rayon::{ThreadPool, prelude::*};

use super::{
    backprop::{Backprop, Teacher},
    dataset::{self, ByLeague, Dataset, Samples},
    loss::Loss,
    optimiser::Optimiser,
    rounding::{EmptyLine, SNAP_FROM},
};
use crate::{
    engine::thread_pool,
    game::League,
    jobs::shard::item_rng,
    net::{Shape, Weights},
};

/// With little data the number of steps limits the net, and with more their noise does. So a batch
/// is as large as leaves a pass this many steps, within these sizes.
const STEPS_WANTED: usize = 2500;
const SMALLEST_BATCH: usize = 256;
const LARGEST_BATCH: usize = 2048;
/// Steps over which the rate rises, so that a trained net survives the optimiser's first guesses.
const WARM_UP: f32 = 100.0;

pub struct Schedule {
    pub passes: u32,
    /// The learning rate at its peak. It falls to zero along a cosine.
    pub rate: f32,
    pub seed: u64,
    /// The samples that an interrupted run had already learned from.
    pub done: u64,
}

pub enum Milestone {
    /// With the samples done so far.
    Step(u64),
    /// With its number, and the validation loss after it.
    Pass(u32, Loss),
}

pub struct Trainer<'a> {
    pool: ThreadPool,
    /// For each thread.
    workers: Vec<Backprop<'a>>,
    gradients: Vec<Weights>,
}

impl<'a> Trainer<'a> {
    pub fn new(shape: Shape, teacher: Option<Teacher<'a>>, threads: usize) -> Result<Self> {
        Ok(Self {
            pool: thread_pool(threads)?,
            workers: (0..threads).map(|_| Backprop::new(shape, teacher)).collect(),
            gradients: vec![Weights::zeroed(shape); threads],
        })
    }

    /// Trains in place, and shows `checkpoint` the weights at each milestone.
    pub fn train(
        &mut self,
        weights: &mut Weights,
        dataset: &mut Dataset,
        schedule: &Schedule,
        progress: &ProgressBar,
        mut checkpoint: impl FnMut(&Weights, Milestone) -> Result<()>,
    ) -> Result<()> {
        let count = dataset::count(&dataset.training);
        // Every thread composes the patterns for its own share, which must be worth that.
        let largest = LARGEST_BATCH.max(SMALLEST_BATCH * self.workers.len());
        let batch_size = (count / STEPS_WANTED).clamp(SMALLEST_BATCH, largest);
        let (total, mut seen) = (count as u64 * u64::from(schedule.passes), 0);
        let mut optimiser = Optimiser::new(weights.shape());
        let empty_line = EmptyLine::new(weights.shape());
        progress.set_length(total);
        for pass in 1..=schedule.passes {
            let (rng, mut loss) = (&mut item_rng(schedule.seed, pass.into()), Loss::default());
            for (league, batch) in shuffled_batches(&mut dataset.training, batch_size, rng) {
                seen += batch.len() as u64;
                if seen <= schedule.done {
                    continue;
                }
                let latest = self.run(weights, league, &dataset.training[&league], batch, true);
                loss = [loss, latest].into_iter().sum();
                let warmth = ((seen - schedule.done) as f32 / batch_size as f32 / WARM_UP).min(1.0);
                let done = seen as f32 / total as f32;
                let rate = schedule.rate * warmth * (1.0 + (PI * done).cos()) / 2.0;
                self.pool.install(|| optimiser.step(weights, &mut self.gradients, rate));
                if done > SNAP_FROM {
                    empty_line.snap(weights);
                }
                progress.set_position(seen);
                progress.set_message(loss.to_string());
                checkpoint(weights, Milestone::Step(seen))?;
            }
            checkpoint(
                weights,
                Milestone::Pass(pass, self.validate(weights, &dataset.validation)),
            )?;
        }
        Ok(())
    }

    pub fn validate(&mut self, weights: &Weights, samples: &ByLeague) -> Loss {
        let batches = batches(samples, LARGEST_BATCH * self.workers.len());
        batches
            .map(|(league, batch)| self.run(weights, league, &samples[&league], batch, false))
            .sum()
    }

    fn run(
        &mut self,
        weights: &Weights,
        league: League,
        samples: &Samples,
        batch: Range<usize>,
        learns: bool,
    ) -> Loss {
        let shares = ranges(batch.clone(), batch.len().div_ceil(self.workers.len()));
        let jobs = (&mut self.workers, &mut self.gradients, shares.collect::<Vec<_>>());
        let work = |(worker, gradient, share): (&mut Backprop, &mut Weights, Range<usize>)| {
            let share: Vec<_> = share.map(|index| samples.get(index)).collect();
            worker.run(weights, league, &share, learns.then_some(gradient))
        };
        self.pool.install(|| jobs.into_par_iter().map(work).sum())
    }
}

fn ranges(whole: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(size).map(move |start| start..whole.end.min(start + size))
}

/// Every sample once, in batches of one league each.
fn batches(samples: &ByLeague, size: usize) -> impl Iterator<Item = (League, Range<usize>)> {
    samples.iter().flat_map(move |(&league, samples)| {
        ranges(0..samples.len(), size).map(move |batch| (league, batch))
    })
}

fn shuffled_batches(
    samples: &mut ByLeague,
    size: usize,
    rng: &mut impl Rng,
) -> Vec<(League, Range<usize>)> {
    samples.values_mut().for_each(|samples| samples.shuffle(rng));
    let mut batches: Vec<_> = batches(samples, size).collect();
    batches.shuffle(rng);
    batches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{net::Nets, train::dataset::tests::one_game};

    #[test]
    fn the_threads_shares_add_up_to_one_threads_gradient() {
        let ((league, game), weights) = (one_game(), Nets::Embedded.general());
        let [alone, shared] = [1, 4].map(|threads| {
            let mut trainer = Trainer::new(weights.shape(), None, threads).unwrap();
            trainer.run(&weights, league, &game, 0..game.len(), true);
            trainer.gradients
        });
        let whole = alone[0].rows.as_flattened();
        assert!(whole.iter().any(|slope| slope.abs() > 0.1));
        for (index, slope) in whole.iter().enumerate() {
            let total: f32 = shared.iter().map(|share| share.rows.as_flattened()[index]).sum();
            assert!((total - slope).abs() < 1e-3, "{index}: {total} against {slope}");
        }
    }
}
