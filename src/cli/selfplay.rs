use std::path::PathBuf;

use anyhow::Result;

use super::common::{LeagueArgs, NetArgs, all_cores, parse_threads, progress_bar, say};
use crate::{
    jobs::shard::Shard,
    train::{
        selfplay::{Games, Job},
        starts::Starts,
    },
};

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
    #[command(flatten)]
    leagues: LeagueArgs,
    /// Start some games from the turning points of these .games files or folders.
    #[arg(long, value_name = "PATH")]
    branch_from: Vec<PathBuf>,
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
    let Args { out, games: count, nodes, leagues, branch_from, seed, shard, threads, net } = args;
    let games = Games {
        leagues: leagues.list(),
        starts: Starts::branching_from(&branch_from)?,
        nodes,
        seed,
    };
    let job = Job { nets: net.load()?, games, count, out, shard, threads };
    let progress = progress_bar("games");
    let played = job.run(&progress)?;
    progress.finish_and_clear();
    say!("{} games are in {}", progress.position(), job.out.display());
    if played < progress.position() {
        eprintln!(
            "note: {played} were played now. The file already held the others of seed {seed}, \
             whatever net or nodes played them; for new games, give another --seed"
        );
    }
    Ok(())
}
