//! The flags of the commands that think about one position and write their answer as a record.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use serde_json::Value;

use super::{
    common::{NetArgs, all_cores, parse_threads, say},
    records::Input,
};
use crate::{
    arena::time_control::parse_seconds,
    engine::Engine,
    record::{Format, Record},
    search::{Budget, Limits, TranspositionTable},
    storage::{Guard, Output},
};

#[derive(clap::Args)]
pub struct ThinkArgs {
    /// Seconds a position. [default: 5, or 0.5 in a review or a tree]
    #[arg(long, value_parser = parse_seconds)]
    pub time: Option<Duration>,
    /// Nodes a position. With --threads 1 and no --time, the answer is the same on every machine.
    #[arg(long)]
    pub nodes: Option<u64>,
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
    /// Print JSON.
    #[arg(long)]
    pub json: bool,
    /// Write the answer as SGF. A review is added to all that its record held.
    #[arg(long, value_name = "FILE")]
    pub sgf: Option<PathBuf>,
    #[command(flatten)]
    net: NetArgs,
}

pub const POSITION_TIME: Duration = Duration::from_secs(5);
pub const REVIEW_TIME: Duration = Duration::from_millis(500);

impl ThinkArgs {
    pub fn engine(&self) -> Result<Engine> {
        let time = self.time.unwrap_or(POSITION_TIME / 2);
        let mut engine = Engine::new(
            self.net.load()?,
            TranspositionTable::useful_bytes(self.nodes, Some(time), self.threads) as usize,
        );
        engine.set_threads(self.threads)?;
        Ok(engine)
    }

    pub fn limits(&self, default_time: Duration) -> Limits {
        let time = self.time.or(self.nodes.is_none().then_some(default_time));
        Limits { time: time.map(Budget::exactly), nodes: self.nodes, ..Limits::default() }
    }

    pub fn guard(&self, inputs: &[Input]) -> Guard {
        self.net.guard().reading(inputs.iter().filter_map(Input::path))
    }

    /// The record is written even if nobody reads the rest.
    pub fn answer(
        &self,
        sgf: Option<Output>,
        record: &Record,
        json: Value,
        text: &str,
    ) -> Result<()> {
        sgf.map_or(Ok(()), |output| output.write(record.write(Format::Sgf)?.bytes))?;
        say!("{}", if self.json { json.to_string() } else { text.to_owned() });
        Ok(())
    }
}
