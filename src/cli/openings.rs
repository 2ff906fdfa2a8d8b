use std::path::PathBuf;

use anyhow::Result;

use super::common::{BoardArgs, NetArgs, all_cores, parse_threads, progress_bar, say};
use crate::{arena::book::Recipe, game::notation::format_pos, storage};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
    #[arg(long, default_value_t = 100)]
    count: usize,
    /// The nodes of the search that must find an opening balanced.
    #[arg(long, default_value_t = 100_000)]
    nodes: u64,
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
    let Args { board: BoardArgs { rule, size }, count, nodes, seed, threads, out, net } = args;
    let progress = progress_bar("openings");
    progress.set_length(count as u64);
    let book = Recipe { rule, size, count, nodes, seed, threads }
        .generate(net.load()?, || progress.inc(1))?;
    progress.finish_and_clear();
    let text = book.iter().map(|moves| format_pos(moves, "")).collect::<Vec<_>>().join("\n");
    match out {
        Some(path) => storage::write_whole(&path, (text + "\n").as_bytes())?,
        None => say!("{text}"),
    }
    Ok(())
}
