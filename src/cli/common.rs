//! Flags and output that several subcommands share.

use std::{io, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    engine::MAX_THREADS,
    game::{Rule, Size},
    net::Weights,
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
pub struct NetArgs {
    /// A net file to use instead of the embedded one.
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Use the hand-set threat scores that the first net grew from.
    #[arg(long, conflicts_with = "net")]
    bootstrap: bool,
}

impl NetArgs {
    pub fn load(&self) -> Result<Arc<Weights>> {
        Ok(match &self.net {
            Some(path) => Arc::new(Weights::load(path)?),
            None if self.bootstrap => Arc::new(bootstrap::hand_set_weights()),
            None => Weights::embedded(),
        })
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

pub fn parse_threads(text: &str) -> Result<usize> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.with_context(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

/// The `pbrain-tengen` that was built or installed with this program.
pub fn engine_beside_us() -> Result<PathBuf> {
    let name = format!("pbrain-tengen{}", std::env::consts::EXE_SUFFIX);
    let engine = std::env::current_exe()?.with_file_name(name);
    ensure!(engine.is_file(), "{} is missing: build both programs", engine.display());
    Ok(engine)
}

/// A bar on stderr, which is drawn only on a terminal.
pub fn progress_bar(unit: &str) -> ProgressBar {
    let template =
        format!("{{bar:24}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}");
    ProgressBar::new(0)
        .with_style(ProgressStyle::with_template(&template).expect("the template is valid"))
}
