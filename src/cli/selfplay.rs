use std::path::PathBuf;

use anyhow::Result;

use super::common::{NetArgs, all_cores, parse_threads, progress_bar, say};
use crate::{game::League, shard::Shard, train::selfplay::Job};

#[derive(clap::Args)]
pub struct Args {
    /// The .games file to add to. Running the same command again resumes.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games in the whole job, over all shards.
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// Nodes a move.
    #[arg(long, default_value_t = 1500)]
    nodes: u64,
    /// Such as `renju` or `freestyle:20`; may be repeated. [default: Gomocup's five]
    #[arg(long = "league", value_name = "RULE[:SIZE]")]
    leagues: Vec<League>,
    /// Jobs with different seeds play different games.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play only part I of N of the job.
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Games at a time.
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(args: Args) -> Result<()> {
    let Args { out, games, nodes, leagues, seed, shard, threads, net } = args;
    let leagues = if leagues.is_empty() { League::ALL.to_vec() } else { leagues };
    let job = Job { weights: net.load()?, out, leagues, games, nodes, seed, shard, threads };
    let progress = progress_bar("games");
    job.run(&progress)?;
    progress.finish_and_clear();
    say!("{} games are in {}", progress.position(), job.out.display());
    Ok(())
}
