//! The `tengen` command: its subcommands' flags and what they print.

mod analyze;
mod average;
mod balance;
mod bench;
mod common;
mod convert;
mod demo;
mod duel;
mod evolve;
mod explore;
mod fifths;
mod list;
mod match_file;
mod matches;
mod mine;
mod names;
mod openings;
mod play;
mod records;
mod report;
mod selfplay;
mod solve;
mod subject;
mod thinking;
mod train;
#[cfg(feature = "tune")]
mod tune;
mod yardstick;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Tengen's workbench. The engine that managers run is `pbrain-tengen`.
#[derive(Parser)]
#[command(name = "tengen", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play and study in the browser, against Tengen or a friend.
    Play(play::Args),
    /// Watch Tengen play itself.
    Demo(demo::Args),
    /// Find a position's best moves, or review games.
    Analyze(analyze::Args),
    /// Prove or refute a forced win.
    Solve(solve::Args),
    /// Rank a renju position's distinct fifth moves.
    Fifths(fifths::Args),
    /// Find the move, or the two, that bring a position nearest to even.
    Balance(balance::Args),
    /// List renju's 26 openings.
    Names(names::Args),
    /// Grow an opening tree, for as long as it is left running.
    Explore(explore::Args),
    /// Write records in another format, or merge them into one tree.
    Convert(convert::Args),
    /// List the games of a record.
    List(list::Args),
    /// Play a batch of games between Gomocup engines.
    Match(Box<matches::Args>),
    /// Play two nets, or two sets of tunables, against each other in every league.
    Duel(duel::Args),
    /// Print a match's tables again, and export its games.
    Report(report::Args),
    /// Generate a book of balanced openings.
    Openings(openings::Args),
    /// Print this build's search signature and node rate.
    Bench(bench::Args),
    /// Play games to train on.
    Selfplay(selfplay::Args),
    /// Train a net on self-play games.
    Train(train::Args),
    /// Average nets, to cancel the noise of their training.
    Average(average::Args),
    /// Improve a net by generations of self-play, training and a match.
    Evolve(evolve::Args),
    /// Count how often a net and its search find known good moves.
    Yardstick(yardstick::Args),
    /// Find positions in which a deep search overturns a shallow one, for `yardstick`.
    Mine(mine::Args),
    /// Fit the search's margins and reductions by SPSA.
    #[cfg(feature = "tune")]
    Tune(tune::Args),
}

pub fn main() -> ExitCode {
    let flags = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&flags).unwrap_or_else(|error| error.exit());
    let result = match cli.command {
        Command::Match(args) => {
            matches::run(*args, flags.subcommand_matches("match").unwrap_or(&flags))
        }
        Command::Analyze(args) => analyze::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Convert(args) => convert::run(args),
        Command::List(args) => list::run(args),
        Command::Fifths(args) => fifths::run(args),
        Command::Balance(args) => balance::run(args),
        Command::Names(args) => names::run(args),
        Command::Explore(args) => explore::run(args),
        Command::Play(args) => play::run(args),
        Command::Duel(args) => duel::run(args),
        Command::Report(args) => report::run(args),
        Command::Openings(args) => openings::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Selfplay(args) => selfplay::run(args),
        Command::Train(args) => train::run(args),
        Command::Average(args) => average::run(args),
        Command::Evolve(args) => evolve::run(args),
        Command::Yardstick(args) => yardstick::run(args),
        Command::Mine(args) => mine::run(args),
        #[cfg(feature = "tune")]
        Command::Tune(args) => tune::run(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if common::is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
