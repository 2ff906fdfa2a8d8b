use std::path::PathBuf;

use anyhow::{Context, Result};

use super::common::{NetArgs, all_cores, parse_threads, progress_bar, say};
use crate::{
    net::{Shape, Weights},
    train::{
        backprop::Teacher,
        dataset::{self, Dataset},
        reshape::reshaped,
        trainer::{Milestone, Schedule, Trainer},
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
    /// Give the net this shape first: the values in a point, and in each hidden layer.
    #[arg(long, value_name = "64x64x32")]
    shape: Option<Shape>,
    /// Learn this net's value and policy in the games' positions, instead of the games' own.
    #[arg(long, value_name = "FILE")]
    teacher: Option<PathBuf>,
    /// Learn only the teacher's policy, and the value from the games.
    #[arg(long, requires = "teacher")]
    policy_only: bool,
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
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
    let out = args.net.guard().reading(args.data.iter().chain(&args.teacher)).output(&args.out)?;
    let start = args.net.load()?.general();
    let mut weights = reshaped(&start, args.shape.unwrap_or(start.shape()), args.seed);
    let teacher = args.teacher.as_deref().map(Weights::load).transpose()?;
    let teacher =
        teacher.as_ref().map(|weights| Teacher { weights, gives_value: !args.policy_only });
    let mut trainer = Trainer::new(weights.shape(), teacher, args.threads)?;
    let mut dataset = Dataset::load(&args.data)?;
    let [training, validation] = [&dataset.training, &dataset.validation].map(dataset::count);
    say!("{training} positions to train on, and {validation} to validate on");
    say!("at the start: {}", trainer.validate(&weights, &dataset.validation));
    let progress = progress_bar("positions");
    let LearningArgs { passes, rate } = args.learning;
    if passes == 0 {
        out.write(weights.to_bytes())?;
    }
    let schedule = Schedule { passes, rate, seed: args.seed, done: 0 };
    trainer.train(&mut weights, &mut dataset, &schedule, &progress, |weights, milestone| {
        let Milestone::Pass(pass, loss) = milestone else { return Ok(()) };
        out.write(weights.to_bytes())?;
        progress.suspend(|| {
            say!("after pass {pass}: {loss}");
            Ok(())
        })
    })?;
    progress.finish_and_clear();
    Ok(())
}
