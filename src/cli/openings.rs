use std::path::PathBuf;

use anyhow::Result;

use super::common::{BoardArgs, NetArgs, all_cores, parse_threads, progress_bar, say};
use crate::{
    arena::balance::Recipe,
    game::{League, notation::format_pos},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
    #[arg(long, default_value_t = 100)]
    count: usize,
    /// The nodes of the search that must find an opening balanced.
    #[arg(long, default_value_t = 100_000)]
    nodes: u64,
    /// The quick games, at a 150th of those nodes a move, that must also come out even.
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(..=1000))]
    games: u32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
    /// Write the book here instead of printing it.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(args: Args) -> Result<()> {
    let Args { board: BoardArgs { rule, size }, count, nodes, games, seed, threads, out, net } =
        args;
    let out = net.guard().optional(&out)?;
    let progress = progress_bar("openings");
    let book = Recipe { league: League { rule, size }, count, nodes, games, seed, threads }
        .generate(&net.load()?, &progress)?;
    progress.finish_and_clear();
    let text = book.iter().map(|moves| format_pos(moves, "")).collect::<Vec<_>>().join("\n");
    match out {
        Some(out) => out.write(text + "\n")?,
        None => say!("{text}"),
    }
    Ok(())
}
