use anyhow::Result;
use serde_json::json;

use super::{
    common::progress_bar,
    thinking::{POSITION_TIME, ThinkArgs},
};
use crate::{
    game::{Color, Game, Rule, Size, notation::Rows, opening::names::Named},
    record::Record,
    study::{json::rounded, words::chances},
};

#[derive(clap::Args)]
pub struct Args {
    /// Search each opening under renju with free play, and put black's best first.
    #[arg(long)]
    rank: bool,
    #[command(flatten)]
    think: ThinkArgs,
}

pub fn run(Args { rank, think }: Args) -> Result<()> {
    const SIZE: Size = Size::STANDARD;
    let sgf = think.guard(&[]).optional(&think.sgf)?;
    let mut openings: Vec<_> = Named::all().map(|named| (named, None)).collect();
    if rank {
        let (mut engine, progress) = (think.engine()?, progress_bar("openings"));
        progress.set_length(openings.len() as u64);
        for (named, score) in progress.wrap_iter(openings.iter_mut()) {
            let game = Game::from_moves(Rule::Renju, SIZE, &named.moves(SIZE))?;
            *score =
                Some(-engine.think(game.position(), &think.limits(POSITION_TIME), &())?.score());
        }
        progress.finish_and_clear();
        openings.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
    }
    let (mut record, mut fields, mut rows) =
        (Record::from(&Game::new(Rule::Renju, SIZE)), Vec::new(), Vec::new());
    for (named, score) in openings {
        let (moves, verdict) = (
            named.moves(SIZE),
            score.map_or(String::new(), |score| format!("  black: {}", chances(score))),
        );
        let end = record.add_line(record.root(), Color::Black, moves.iter().copied().map(Some))?;
        record.add_comment(end, &format!("{named}{verdict}"));
        let (number, name, characters) = (named.number(), named.name(), named.characters());
        rows.push(
            format!(
                "{number:4}{name:10}{characters}  {:10}{verdict}",
                Rows::Bottom.line(&moves, SIZE)
            )
            .trim_end()
            .to_owned(),
        );
        let win_rate = score.map(|score| rounded(score.win_rate()));
        fields.push(json!({ "number": number, "name": name, "characters": characters, "moves": moves, "black_win_rate": win_rate }));
    }
    think.answer(sgf, &record, json!({ "openings": fields }), &rows.join("\n"))
}
