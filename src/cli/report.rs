use std::path::{Path, PathBuf};

use anyhow::Result;

use super::common::say;
use crate::{
    arena::{
        export::Exports,
        folder::{GAMES_FILE, HEADER_FILE},
        tables,
    },
    storage::Guard,
};

#[derive(clap::Args)]
pub struct Args {
    /// Match folders: the shards of one match, or several matches to pool.
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Outputs {
    /// Print JSON instead of the tables.
    #[arg(long)]
    json: bool,
    /// Write a self-contained page with the crosstable, a plot and the games.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write all the games into one SGF file.
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Write the results as PGN, for Ordo or BayesElo.
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write a .psq file for each game into this folder.
    #[arg(long, value_name = "DIR")]
    psq: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    args.outputs.report(&args.folders, Guard::default())
}

impl Outputs {
    fn exports(&self) -> Exports {
        let [html, sgf, pgn, psq] = [&self.html, &self.sgf, &self.pgn, &self.psq].map(Clone::clone);
        Exports { html, sgf, pgn, psq }
    }

    /// Refuses an output that would destroy something, before the games are played.
    pub fn check(&self, folder: &Path, guard: Guard) -> Result<Guard> {
        let guard = guard.reading(own_files(folder));
        self.exports()
            .files()
            .into_iter()
            .flatten()
            .try_for_each(|path| guard.allow(path).map(drop))?;
        Ok(guard)
    }

    pub fn report(&self, folders: &[PathBuf], guard: Guard) -> Result<()> {
        let guard = guard.reading(folders.iter().flat_map(|folder| own_files(folder)));
        let standings = self.exports().write(folders, guard)?;
        if self.json {
            say!("{:#}", tables::json(&standings));
        } else {
            say!("{}", tables::text(&standings).trim_end());
        }
        Ok(())
    }
}

fn own_files(folder: &Path) -> [PathBuf; 2] {
    [HEADER_FILE, GAMES_FILE].map(|name| folder.join(name))
}
