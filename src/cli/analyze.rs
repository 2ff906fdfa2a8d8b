use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{
    common::{is_broken_pipe, progress_bar, say},
    records::{Input, Which, extension, warn},
    subject::{Subject, SubjectArgs},
    thinking::{POSITION_TIME, REVIEW_TIME, ThinkArgs},
};
use crate::{
    engine::Engine,
    game::{opening::OpeningRule, symmetry::Symmetries},
    record::{Collection, Format, Record},
    search::{Limits, Observer, Report},
    storage::{Draft, Output},
    study::{
        self, Review,
        json::{AnalysisView, ReviewView},
        svg,
        words::Words,
    },
};

#[derive(clap::Args)]
pub struct Args {
    /// How many of a position's best moves to find.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u16).range(1..=500))]
    lines: u16,
    /// Review the moves that lead to the position, as is done for a file.
    #[arg(long)]
    review: bool,
    /// The record's, if it does not say. What that rule calls for is no mistake.
    #[arg(long, value_name = "NAME")]
    opening_rule: Option<OpeningRule>,
    /// Draw the numbered board and its win-rate graph.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    think: ThinkArgs,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub fn run(args: Args) -> Result<()> {
    let inputs = args.subject.inputs()?;
    let mut guard = args.think.guard(&inputs);
    let sgf = guard.optional(&args.think.sgf)?.map(|output| output.draft()).transpose()?;
    let is_batch =
        inputs.len() > 1 || args.subject.names_folder() || args.subject.game == Some(Which::All);
    ensure!(!is_batch || args.svg.is_none(), "--svg draws one game");
    let engine = args.think.engine()?;
    let (svg, progress) = (guard.optional(&args.svg)?, progress_bar("positions"));
    let mut run = Run { args: &args, engine, progress, is_batch, sgf, svg };

    let mut failures = 0;
    for (place, input) in inputs.iter().enumerate() {
        run.progress.set_message(if is_batch {
            format!("file {} of {}", place + 1, inputs.len())
        } else {
            String::new()
        });
        match args.subject.read(input, run.which(), run.keeps_every_game(input)) {
            Err(error) if is_batch => {
                run.progress.suspend(|| warn([format!("{error:#}")]));
                failures += 1;
            }
            found => run.take(input, found?)?,
        }
    }
    run.progress.finish_and_clear();
    ensure!(failures < inputs.len(), "none of the files could be reviewed");
    run.sgf.map_or(Ok(()), Draft::commit)
}

struct Run<'a> {
    args: &'a Args,
    engine: Engine,
    progress: ProgressBar,
    is_batch: bool,
    sgf: Option<Draft>,
    svg: Option<Output>,
}

impl Run<'_> {
    fn which(&self) -> Option<Which> {
        self.args.subject.game.or(self.is_batch.then_some(Which::All))
    }

    /// A database's other games are no part of the one that is reviewed.
    fn keeps_every_game(&self, input: &Input) -> bool {
        self.sgf.is_some()
            && input.path().is_none_or(|path| !extension(path).eq_ignore_ascii_case("rif"))
    }

    fn take(&mut self, input: &Input, mut found: Collection) -> Result<()> {
        let (args, which) = (&self.args.subject, self.which());
        let is_wanted = |number| {
            which.map_or(number == found.numbers[0], |which| {
                [Which::All, Which::Number(number)].contains(&which)
            })
        };
        let wanted =
            found.numbers.iter().zip(&found.games).filter(|(number, _)| is_wanted(**number));
        self.progress
            .inc_length(wanted.map(|(_, record)| record.main_line().count() as u64 - 1).sum());
        for (&number, record) in found.numbers.iter().zip(&mut found.games) {
            if is_wanted(number) {
                let name = format!("{}, game {number}", input.name());
                let subject = self
                    .progress
                    .suspend(|| args.subject(input, record, std::mem::take(&mut found.warnings)));
                match subject {
                    Err(error) if self.is_batch => {
                        self.progress.suspend(|| warn([format!("{name}: {error:#}")]))
                    }
                    subject => self.answer(&subject?, record, (input, number))?,
                }
            }
            if let Some(sgf) = &mut self.sgf {
                sgf.write_all(&record.write(Format::Sgf)?.bytes)
                    .context("cannot write the review")?;
            }
        }
        Ok(())
    }

    fn answer(
        &mut self,
        subject: &Subject,
        record: &mut Record,
        (input, number): (&Input, usize),
    ) -> Result<()> {
        let (args, has_moves) = (self.args, !subject.replay.steps.is_empty());
        let wants_review = args.review || self.sgf.is_some() || self.svg.is_some();
        ensure!(has_moves || !wants_review || self.is_batch, "there are no moves to review");
        let is_finished = subject.replay.game.outcome().is_some();
        let (mut fields, text) =
            match has_moves && (wants_review || subject.is_record || is_finished) {
                true => self.review(subject, record)?,
                false => self.progress.suspend(|| args.analyze(subject, &mut self.engine))?,
            };
        let mut title = String::new();
        if self.is_batch {
            (fields["file"], fields["game"]) =
                (json!(input.path().map(|path| path.to_string_lossy())), json!(number));
            title = format!("\n{}, game {number}: {}\n", input.name(), record.title());
        }
        let print = || {
            say!(
                "{}",
                if args.think.json { subject.describe(fields).to_string() } else { title + &text }
            );
            Ok(())
        };
        // The SGF is written even if nobody reads on.
        self.progress.suspend(print).or_else(|error| {
            if is_broken_pipe(&error) && self.sgf.is_some() { Ok(()) } else { Err(error) }
        })
    }

    fn review(
        &mut self,
        subject: &Subject,
        record: &mut Record,
    ) -> Result<(serde_json::Value, String)> {
        let limits = || {
            self.progress.inc(1);
            self.args.think.limits(REVIEW_TIME)
        };
        // Each game's review is then the same as if it had been asked for alone.
        self.engine.forget();
        let mut review = Review::default();
        review.complete(
            &subject.replay.steps,
            self.args.opening_rule.or(record.opening_rule()),
            &mut self.engine,
            limits,
            &(),
        )?;
        record.rule = Some(subject.replay.game.rule());
        if let Some(output) = &self.svg {
            output.write(svg::draw(
                record,
                subject.replay.game.position(),
                &review,
                subject.words,
            ))?;
        }
        if self.sgf.is_some() {
            Words { rows: self.args.subject.comment_rows(), ..subject.words }
                .annotate(record, &review)?;
        }
        let mut fields = json!(ReviewView::from(&review));
        fields["players"] = json!(record.players);
        Ok((fields, format!("{}\n{}", subject.diagram(), subject.words.table(&review))))
    }
}

impl Args {
    fn analyze(
        &self,
        subject: &Subject,
        engine: &mut Engine,
    ) -> Result<(serde_json::Value, String)> {
        let position = subject.open_position()?;
        let symmetries = Symmetries::of_board(position);
        let limits = Limits { lines: self.lines.into(), ..self.think.limits(POSITION_TIME) };
        let text = |report: &Report| {
            format!("{}\n{}", subject.diagram(), subject.words.best_moves(report, &symmetries))
        };
        let live = Live(
            ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?),
            &text,
        );
        let report = study::analyze(engine, position, &symmetries, &limits, &live)?;
        live.0.finish_and_clear();
        Ok((json!(AnalysisView::new(&report, &symmetries)), text(&report)))
    }
}

struct Live<'a>(ProgressBar, &'a (dyn Fn(&Report) -> String + Sync));

impl Observer for Live<'_> {
    fn progress(&self, report: &Report) {
        self.0.set_message(self.1(report));
    }
}
