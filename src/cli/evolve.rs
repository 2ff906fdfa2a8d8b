use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use super::{
    common::{NetArgs, all_cores, parse_threads, progress_bar, say},
    train::LearningArgs,
};
use crate::{
    arena::sprt::Sprt,
    train::{
        evolve::Recipe,
        folder::{BEST_NET, Folder},
        generation::Generation,
        priority,
    },
};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the games, nets and matches. Running the same command again resumes.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Stop once the folder holds this many generations.
    #[arg(long, default_value_t = 1)]
    generations: usize,
    /// Go on until stopped.
    #[arg(long, conflicts_with = "generations")]
    forever: bool,
    /// Self-play games in each generation, over all leagues.
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// Nodes a move, in self-play and in the match.
    #[arg(long, default_value_t = 1500, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Train on the games of this many generations.
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u16).range(1..))]
    window: u16,
    /// Train on these .games files or folders too, such as a GPU's.
    #[arg(long, value_name = "PATH")]
    data: Vec<PathBuf>,
    #[command(flatten)]
    learning: LearningArgs,
    /// The most games in each league between the new net and the best so far.
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(2..=1_000_000))]
    match_games: u64,
    /// The test, over all leagues, that promotes the new net.
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", default_value = "0,10")]
    sprt: Sprt,
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
    /// The net that a new folder starts from.
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(args: Args) -> Result<()> {
    priority::lower();
    let Args { games, nodes, window, data, match_games, sprt, threads, .. } = args;
    let LearningArgs { passes, rate } = args.learning;
    let recipe = Recipe {
        games,
        nodes,
        window: window.into(),
        data,
        passes,
        rate,
        match_games,
        sprt,
        threads,
    };
    recipe.check()?;
    let mut folder = Folder::open(&args.out, &args.net.load()?.general())?;
    folder.generations().iter().try_for_each(describe)?;
    while args.forever || folder.generations().len() < args.generations {
        describe(&recipe.advance(&mut folder, progress_bar)?)?;
    }
    say!("the best net is {}", args.out.join(BEST_NET).display());
    Ok(())
}

fn describe(generation: &Generation) -> Result<()> {
    let Generation { number, losses_draws_wins: [losses, draws, wins], elo, error, .. } =
        generation;
    let fate = if generation.promoted { "promoted" } else { "not promoted" };
    let lead = generation.against_first.map(|lead| format!("; {lead} against the first net"));
    say!(
        "generation {number}: {wins}-{losses}-{draws}, Elo {elo:+.0} ± {error:.0}, {fate}{}",
        lead.unwrap_or_default()
    );
    Ok(())
}
