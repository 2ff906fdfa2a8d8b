//! The training loop.

use std::f32::consts::PI;

use anyhow::Result;
use indicatif::ProgressBar;
use rand::{Rng, seq::SliceRandom};

use super::{
    adam::Adam,
    backprop::{Backprop, Loss},
    samples::{self, Dataset, Sample, Samples},
};
use crate::{game::League, net::Weights, shard::item_rng};

/// With little data the number of steps limits the net, and with more their noise does. So a batch
/// is as large as leaves a pass this many steps, within these sizes.
const STEPS_WANTED: usize = 2500;
const SMALLEST_BATCH: usize = 256;
const LARGEST_BATCH: usize = 2048;
/// Steps over which the rate rises, so that a trained net survives Adam's first guesses.
const WARM_UP: f32 = 100.0;

pub struct Schedule {
    pub passes: u32,
    /// The learning rate at its peak. It falls to zero along a cosine.
    pub rate: f32,
    pub seed: u64,
}

/// Trains in place. `checkpoint` is given the weights and the validation loss after each pass.
pub fn train(
    weights: &mut Weights,
    dataset: &Dataset,
    schedule: &Schedule,
    progress: &ProgressBar,
    mut checkpoint: impl FnMut(u32, &Weights, Loss) -> Result<()>,
) -> Result<()> {
    let (mut backprop, mut adam, mut gradient) = (Backprop::new(), Adam::new(), Weights::zeroed());
    let count = samples::count(&dataset.training);
    let batch_size = (count / STEPS_WANTED).clamp(SMALLEST_BATCH, LARGEST_BATCH);
    let total = count as u64 * u64::from(schedule.passes);
    progress.set_length(total);
    let mut seen = 0;
    for pass in 1..=schedule.passes {
        let mut loss = Loss::default();
        let rng = &mut item_rng(schedule.seed, pass.into());
        for (league, batch) in batches(&dataset.training, batch_size, rng) {
            loss += backprop.run(weights, league, &batch, Some(&mut gradient));
            seen += batch.len() as u64;
            let warmth = (seen as f32 / batch_size as f32 / WARM_UP).min(1.0);
            let cosine = (1.0 + (PI * seen as f32 / total as f32).cos()) / 2.0;
            adam.step(weights, &mut gradient, schedule.rate * warmth * cosine);
            progress.set_position(seen);
            progress.set_message(loss.to_string());
        }
        checkpoint(pass, weights, validate(weights, &dataset.validation))?;
    }
    Ok(())
}

pub fn validate(weights: &Weights, samples: &Samples) -> Loss {
    let (mut backprop, mut loss) = (Backprop::new(), Loss::default());
    for (&league, samples) in samples {
        for batch in samples.chunks(LARGEST_BATCH) {
            loss += backprop.run(weights, league, &batch.iter().collect::<Vec<_>>(), None);
        }
    }
    loss
}

/// Every sample once, in shuffled batches of one league each.
fn batches<'a>(
    samples: &'a Samples,
    size: usize,
    rng: &mut impl Rng,
) -> Vec<(League, Vec<&'a Sample>)> {
    let mut batches = Vec::new();
    for (&league, samples) in samples {
        let mut shuffled: Vec<_> = samples.iter().collect();
        shuffled.shuffle(rng);
        batches.extend(shuffled.chunks(size).map(|batch| (league, batch.to_vec())));
    }
    batches.shuffle(rng);
    batches
}
