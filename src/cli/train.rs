use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result};

use super::common::{NetArgs, progress_bar, say};
use crate::{
    storage,
    train::{
        samples::{self, Dataset},
        trainer::{self, Schedule},
    },
};

#[derive(clap::Args)]
pub struct Args {
    /// .games files, or folders of them.
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The net to write, after every pass.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    learning: LearningArgs,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The net to start from.
    #[command(flatten)]
    net: NetArgs,
}

// The defaults suit a net that is already trained: more passes or a higher rate overfit it.
#[derive(clap::Args)]
pub struct LearningArgs {
    /// Passes over the games.
    #[arg(long, default_value_t = 1)]
    pub passes: u32,
    /// The peak learning rate. A net that starts from --bootstrap needs about 0.002.
    #[arg(long, default_value_t = 0.0002, value_parser = parse_rate)]
    pub rate: f32,
}

fn parse_rate(text: &str) -> Result<f32> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate <= 0.1);
    rate.context("expected a number above 0 and at most 0.1")
}

pub fn run(args: Args) -> Result<()> {
    let mut weights = Arc::unwrap_or_clone(args.net.load()?);
    let dataset = Dataset::load(&args.data)?;
    let [training, validation] = [&dataset.training, &dataset.validation].map(samples::count);
    say!("{training} positions to train on, and {validation} to validate on");
    say!("at the start: {}", trainer::validate(&weights, &dataset.validation));
    let progress = progress_bar("positions");
    let LearningArgs { passes, rate } = args.learning;
    let schedule = Schedule { passes, rate, seed: args.seed };
    trainer::train(&mut weights, &dataset, &schedule, &progress, |pass, weights, loss| {
        storage::write_whole(&args.out, &weights.to_bytes())?;
        progress.suspend(|| {
            say!("after pass {pass}: {loss}");
            Ok(())
        })
    })?;
    progress.finish_and_clear();
    Ok(())
}
