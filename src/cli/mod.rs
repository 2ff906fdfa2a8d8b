//! The `tengen` command: its subcommands' flags and what they print.

mod bench;
mod common;
mod demo;
mod selfplay;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tengen's workbench. The engine that managers run is `pbrain-tengen`.
#[derive(Parser)]
#[command(name = "tengen", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Watch Tengen play itself.
    Demo(demo::Args),
    /// Print this build's search signature and node rate.
    Bench(bench::Args),
    /// Play games to train on.
    Selfplay(selfplay::Args),
    /// Train a net on self-play games.
    Train(train::Args),
}

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Demo(args) => demo::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Selfplay(args) => selfplay::run(args),
        Command::Train(args) => train::run(args),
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
