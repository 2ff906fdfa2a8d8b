use std::{path::PathBuf, sync::Arc};

use anyhow::Result;

use super::common::{NetArgs, parse_rate, progress_bar, say};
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
    /// Passes over the data.
    #[arg(long, default_value_t = 3)]
    passes: u32,
    /// The peak learning rate.
    #[arg(long, default_value_t = 0.001, value_parser = parse_rate)]
    rate: f32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The net to start from.
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut weights = Arc::unwrap_or_clone(args.net.load()?);
    let dataset = Dataset::load(&args.data)?;
    let [training, validation] = [&dataset.training, &dataset.validation].map(samples::count);
    say!("{training} positions to train on, and {validation} to validate on");
    say!("at the start: {}", trainer::validate(&weights, &dataset.validation));
    let progress = progress_bar("positions");
    let schedule = Schedule { passes: args.passes, rate: args.rate, seed: args.seed };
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
