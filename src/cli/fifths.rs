use anyhow::{Result, ensure};
use clap::value_parser;
use serde_json::{Value, json};

use super::{
    subject::SubjectArgs,
    thinking::{POSITION_TIME, ThinkArgs},
};
use crate::{
    game::{Color, Rule, symmetry::Symmetries},
    record::Record,
    search::Limits,
    study::{self, PLAYABLE, json::AnalysisView, words::Words},
};

#[derive(clap::Args)]
pub struct Args {
    /// How many to rank.
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(1..=500))]
    lines: u16,
    #[command(flatten)]
    think: ThinkArgs,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub fn run(Args { lines, think, mut subject }: Args) -> Result<()> {
    subject.usual_rule = Some(Rule::Renju);
    let (inputs, rows) = (subject.inputs()?, subject.comment_rows());
    let sgf = think.guard(&inputs).optional(&think.sgf)?;
    let (subject, _) = subject.only(&inputs)?;
    let position = subject.open_position()?;
    let stones = position.stone_count();
    ensure!(
        (stones, position.to_move) == (4, Color::Black),
        "fifth moves follow four stones, and there are {stones}; --move 4 takes a game's first four"
    );

    let (symmetries, mut engine) = (Symmetries::of_stones(position), think.engine()?);
    let limits = Limits { lines: lines.into(), ..think.limits(POSITION_TIME) };
    let report = study::analyze(&mut engine, position, &symmetries, &limits, &())?;
    let playable = study::playable_fifths(&report);
    let at_least = if playable == report.lines.len() { "At least " } else { "" };
    let conclusion = format!(
        "{at_least}{playable} playable, with a win rate of {:.0}% or more.",
        100.0 * PLAYABLE
    );

    let mut record = Record::from(&subject.replay.game);
    Words { rows, ..subject.words }.add_lines(&mut record, &report.lines, position, &conclusion)?;
    let mut fields: Value = subject.describe(json!(AnalysisView::new(&report, &symmetries)));
    fields["playable"] = json!(playable);
    let text = format!(
        "{}\n{}\n{conclusion}",
        subject.diagram(),
        subject.words.best_moves(&report, &symmetries)
    );
    think.answer(sgf, &record, fields, &text)
}
