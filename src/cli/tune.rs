use std::path::PathBuf;

use anyhow::Result;

use super::common::{all_cores, parse_threads, progress_bar, say};
use crate::{
    arena::{duel::Allowance, time_control::TimeControl},
    train::spsa::Spsa,
};

#[derive(clap::Args)]
pub struct Args {
    /// The file for the values so far. Running the same command again resumes.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[arg(long, default_value_t = 500)]
    steps: u64,
    /// Games in each step. The steps take the leagues in turn.
    #[arg(long, default_value_t = 20)]
    games: u64,
    /// Seconds, as in `tengen match`.
    #[arg(long, default_value = "0.5+0.005", conflicts_with = "nodes")]
    tc: TimeControl,
    /// Nodes a move instead, for a busy machine. This is blind to what a node costs.
    #[arg(long)]
    nodes: Option<u64>,
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    concurrency: usize,
}

pub fn run(args: Args) -> Result<()> {
    let Args { out, steps, games, tc, nodes, concurrency } = args;
    let allowance = nodes.map_or(Allowance::Time(tc), Allowance::Nodes);
    let tuning = Spsa { steps, games, allowance, concurrency };
    for (tunable, value) in tuning.run(&out, &progress_bar("steps"))? {
        say!("{} = {value:.0} (now {})", tunable.name, tunable.default);
    }
    Ok(())
}
