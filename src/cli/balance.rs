use anyhow::Result;
use clap::value_parser;
use serde_json::json;

use super::{
    subject::SubjectArgs,
    thinking::{POSITION_TIME, ThinkArgs},
};
use crate::{
    engine::{Balance, Purse},
    game::opening::Area,
    jobs::shard::item_rng,
    record::Record,
    search::Score,
    study::{json::rounded, words::chances},
};

#[derive(clap::Args)]
pub struct Args {
    /// One move, or one by each side.
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=2))]
    moves: u8,
    /// To aim at, for the side to move now: 200 times the logit of its win rate, as `ev` is.
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    score: i32,
    /// Another seed finds other moves.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    think: ThinkArgs,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub fn run(Args { moves, score, seed, think, subject }: Args) -> Result<()> {
    let inputs = subject.inputs()?;
    let sgf = think.guard(&inputs).optional(&think.sgf)?;
    let ((subject, _), mut engine) = (subject.only(&inputs)?, think.engine()?);
    let (position, areas) = (subject.open_position()?, vec![Area::Anywhere; moves.into()]);
    let Balance { stones, score } = Purse::new(&mut engine, &think.limits(POSITION_TIME), &())
        .balance(position, &areas, Score::estimate(score), &mut item_rng(seed, 0))?;

    let (mut record, verdict) =
        (Record::from(&subject.replay.game), format!("{}: {}", position.to_move, chances(score)));
    let end = record.add_line(record.end(), position.to_move, stones.iter().copied().map(Some))?;
    record.add_comment(end, &verdict);
    let fields = json!({ "moves": stones, "win_rate": rounded(score.win_rate()), "score": score.to_string() });
    let text = format!("{}\nAfter {}, {verdict}", subject.diagram(), subject.words.line(&stones));
    think.answer(sgf, &record, subject.describe(fields), &text)
}
