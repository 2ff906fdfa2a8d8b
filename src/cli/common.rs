//! Flags and output that several subcommands share.

use std::{io, path::PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    engine::MAX_THREADS,
    game::{League, Rule, Size},
    net::Nets,
    storage::Guard,
    train::bootstrap,
};

/// `println!`, except that a closed pipe is an error to return rather than a panic.
macro_rules! say {
    ($($arguments:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($arguments)*)?
    }};
}
pub(super) use say;

pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[derive(clap::Args)]
pub struct BoardArgs {
    /// freestyle, standard, renju, caro or caro8.
    #[arg(long, default_value = "freestyle")]
    pub rule: Rule,
    #[arg(long, default_value = "15")]
    pub size: Size,
}

#[derive(clap::Args)]
pub struct LeagueArgs {
    /// Such as `renju` or `freestyle:20`; may be repeated. [default: Gomocup's five]
    #[arg(long = "league", value_name = "RULE[:SIZE]")]
    leagues: Vec<League>,
}

impl LeagueArgs {
    pub fn list(self) -> Vec<League> {
        if self.leagues.is_empty() { League::ALL.to_vec() } else { self.leagues }
    }
}

#[derive(clap::Args)]
pub struct NetArgs {
    /// A net file to use under every rule, instead of the embedded nets.
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Use the hand-set threat scores that the first net grew from.
    #[arg(long, conflicts_with = "net")]
    bootstrap: bool,
}

impl NetArgs {
    /// A guard that knows of the net's file.
    pub fn guard(&self) -> Guard {
        Guard::default().reading(&self.net)
    }

    pub fn load(&self) -> Result<Nets> {
        match self.bootstrap {
            true => Ok(bootstrap::hand_set_weights().into()),
            false => Nets::load(self.net.as_deref()),
        }
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

pub fn parse_threads(text: &str) -> Result<usize> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.with_context(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

/// A bar on stderr, which is drawn only on a terminal.
pub fn progress_bar(unit: &str) -> ProgressBar {
    let template =
        format!("{{bar:24}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}");
    ProgressBar::new(0)
        .with_style(ProgressStyle::with_template(&template).expect("the template is valid"))
}
