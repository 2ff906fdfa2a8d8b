use std::path::PathBuf;

use anyhow::Result;

use super::common::say;
use crate::arena::{export::Exporter, standings::Standings, tables};

#[derive(clap::Args)]
pub struct Args {
    /// Match folders: the shards of one match, or several matches to pool by engine name.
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
    /// Write a .psq file for each game into this folder.
    #[arg(long, value_name = "DIR")]
    psq: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    args.outputs.report(&args.folders)
}

impl Outputs {
    pub fn report(&self, folders: &[PathBuf]) -> Result<()> {
        let mut exporter =
            Exporter::new(self.sgf.as_deref(), self.psq.as_deref(), self.html.as_deref())?;
        let standings = Standings::read(folders, |standings, header, game| {
            exporter.add(standings, header, &game)
        })?;
        exporter.finish(&standings)?;
        if self.json {
            say!("{:#}", tables::json(&standings));
        } else {
            say!("{}", tables::text(&standings).trim_end());
        }
        Ok(())
    }
}
