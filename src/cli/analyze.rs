use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{
    common::{NetArgs, all_cores, parse_threads, progress_bar, say},
    subject::{Subject, SubjectArgs},
};
use crate::{
    arena::time_control::parse_seconds,
    engine::Engine,
    search::{Budget, Limits, Observer, Report, Table},
    storage::Output,
    study::{Review, json, svg, words},
};

const POSITION_TIME: Duration = Duration::from_secs(5);
const REVIEW_TIME: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// Seconds a position. [default: 5, or 0.5 in a review]
    #[arg(long, value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Nodes a position. With --threads 1 and no --time, the answer is the same on every machine.
    #[arg(long)]
    nodes: Option<u64>,
    /// How many of a position's best moves to find.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u16).range(1..=500))]
    lines: u16,
    /// Review the moves that lead to the position, as is done for a file.
    #[arg(long)]
    review: bool,
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
    /// Print JSON.
    #[arg(long)]
    json: bool,
    /// Write the review as an annotated SGF.
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Draw the numbered board and its win-rate graph.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    net: NetArgs,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub fn run(args: Args) -> Result<()> {
    let subject = args.subject.load()?;
    let mut engine = Engine::new(args.net.load()?, args.table_bytes());
    engine.set_threads(args.threads)?;
    let wants_review = args.review || args.sgf.is_some() || args.svg.is_some();
    let has_moves = !subject.game.moves().is_empty();
    ensure!(has_moves || !wants_review, "there are no moves to review");
    if has_moves && (wants_review || subject.is_record || subject.game.outcome().is_some()) {
        args.review(&subject, &mut engine)
    } else {
        args.analyze(&subject, &mut engine)
    }
}

impl Args {
    fn table_bytes(&self) -> usize {
        let time = self.time.unwrap_or(POSITION_TIME / 2);
        Table::useful_bytes(self.nodes, Some(time), self.threads) as usize
    }

    fn limits(&self, default_time: Duration) -> Limits {
        let time = self.time.or(self.nodes.is_none().then_some(default_time));
        Limits { time: time.map(Budget::exactly), nodes: self.nodes, ..Limits::default() }
    }

    fn analyze(&self, subject: &Subject, engine: &mut Engine) -> Result<()> {
        let position = subject.open_position()?;
        if !self.json {
            say!("{}", subject.diagram());
        }
        let limits = Limits { lines: self.lines.into(), ..self.limits(POSITION_TIME) };
        let live =
            Live(ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?));
        let report = engine.think(position, &limits, &live)?;
        live.0.finish_and_clear();
        if self.json {
            say!("{}", subject.describe(json::analysis(&report)));
        } else {
            say!("{}", words::best_moves(&report));
        }
        Ok(())
    }

    fn review(&self, subject: &Subject, engine: &mut Engine) -> Result<()> {
        let mut guard = self.net.guard().reading(self.subject.file());
        let (sgf, svg) = (guard.optional(&self.sgf)?, guard.optional(&self.svg)?);
        let progress = progress_bar("positions");
        progress.set_length(
            (subject.game.moves().len() + usize::from(subject.game.outcome().is_none())) as u64,
        );
        let limits = || {
            progress.inc(1);
            self.limits(REVIEW_TIME)
        };
        let review = Review::of(&subject.game, engine, limits, &())?;
        progress.finish_and_clear();
        // The review is printed even if a file cannot be written, and written even if nobody reads on.
        let save = |output: Option<Output>, render: fn(&_, &_) -> String| {
            output.map_or(Ok(()), |output| output.write(render(&subject.record, &review)))
        };
        let saved = [save(sgf, words::annotated_sgf), save(svg, svg::draw)];
        if self.json {
            let mut answer = subject.describe(json::review(&review));
            answer["players"] = json!(subject.record.players);
            say!("{answer}");
        } else {
            say!("{}\n{}", subject.diagram(), words::table(&review));
        }
        saved.into_iter().collect()
    }
}

struct Live(ProgressBar);

impl Observer for Live {
    fn progress(&self, report: &Report) {
        self.0.set_message(words::best_moves(report));
    }
}
