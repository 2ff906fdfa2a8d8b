use std::path::PathBuf;

use anyhow::Result;

use super::common::{LeagueArgs, NetArgs, all_cores, parse_threads, progress_bar, say};
use crate::train::mine::Mine;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, with a position and its move on each line.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[arg(long, default_value_t = 300)]
    count: usize,
    /// The nodes of the deep search. The games are played at a hundredth of them.
    #[arg(long, default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(100..))]
    nodes: u64,
    #[command(flatten)]
    leagues: LeagueArgs,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(Args { out, count, nodes, leagues, seed, threads, net }: Args) -> Result<()> {
    let output = net.guard().output(&out)?;
    let progress = progress_bar("positions");
    let choices = Mine { leagues: leagues.list(), count, nodes, seed, threads }
        .run(&net.load()?, &progress)?;
    progress.finish_and_clear();
    let text: String = choices.iter().map(|choice| format!("{choice}\n")).collect();
    output.write(text)?;
    say!("{} positions are in {}", choices.len(), out.display());
    Ok(())
}
