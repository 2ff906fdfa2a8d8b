//! Piskvork's records: .psq, and the older .rec.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};

use super::{Move, Record, text::numbered_lines};
use crate::game::{
    Rule, Size,
    notation::{excerpt, parse_numbers},
};

const HEADER_WORD: &str = "piskvorky";

fn after_header_word(line: &str) -> Option<&str> {
    line.split_at_checked(HEADER_WORD.len())
        .filter(|(word, _)| word.eq_ignore_ascii_case(HEADER_WORD))
        .map(|(_, rest)| rest)
}

pub(super) fn has_header(text: &str) -> bool {
    numbered_lines(text).next().is_some_and(|(_, line)| after_header_word(line).is_some())
}

/// `x,y` or `x,y,ms`.
fn move_fields(line: &str) -> Option<[i64; 3]> {
    let line = line.trim_end_matches([',', ' ', '\t']);
    parse_numbers(line).or_else(|| parse_numbers(line).map(|[x, y]| [x, y, 0]))
}

/// `rec_size` is the board of a .rec, which states none.
pub(super) fn parse(text: &str, rec_size: Size) -> Result<Record> {
    let mut lines = numbered_lines(text).peekable();
    let (number, first) = lines.next().context("it is empty")?;
    // A .psq counts points from 1. A .rec starts with two names, and counts from 0.
    let (mut record, origin) = if let Some(header) = after_header_word(first) {
        let size = header.split(',').next().unwrap_or(header).parse();
        (Record::new(size.with_context(|| format!("line {number}"))?), 1)
    } else {
        let second = lines.next().map_or("", |(_, line)| line);
        let is_move = |line| move_fields(line).is_some();
        ensure!(
            !is_move(first)
                && !is_move(second)
                && lines.peek().is_some_and(|(_, line)| is_move(line)),
            "line {number}: {:?} does not begin a .psq, .rec or SGF record",
            excerpt(first)
        );
        (Record { players: [first, second].map(str::to_owned), ..Record::new(rec_size) }, 0)
    };

    while let Some((number, [x, y, time])) =
        lines.peek().and_then(|&(number, line)| Some((number, move_fields(line)?)))
    {
        let point = record.size.point(x.saturating_sub(origin), y.saturating_sub(origin)).ok();
        let point = point
            .with_context(|| format!("line {number}: {x},{y} is off the {} board", record.size))?;
        ensure!(
            record.moves.len() <= record.size.area(),
            "line {number}: there are more moves than points"
        );
        record.moves.push(Move { point, milliseconds: time.max(0) as u64 });
        lines.next();
    }
    record.league = lines.clone().last().and_then(|(_, line)| league(line));
    // The trailer's names are in the order of the match, not of colour, so they say little.
    if let Some((number, line)) = lines.next() {
        let looks_like_move = |line: &str| {
            line.starts_with(|c: char| c.is_ascii_digit()) && line.contains([',', ';', '\t'])
        };
        if looks_like_move(line) || lines.any(|(_, later)| parse_numbers::<3>(later).is_some()) {
            bail!("line {number}: expected a move such as 8,8,0, found {:?}", excerpt(line));
        }
    }
    Ok(record)
}

/// Gomocup's judge ends a record with the result and the tournament: `2,Renju`, `1,Standard1`.
fn league(line: &str) -> Option<Rule> {
    let name = line.split_once(',')?.1.trim().split(|c: char| !c.is_ascii_alphabetic()).next()?;
    name.parse().ok().or(name.eq_ignore_ascii_case("fastgame").then_some(Rule::Freestyle))
}

/// A .psq has no place for the rule, the result or set-up stones.
pub fn write(record: &Record) -> String {
    let mut text = format!("Piskvorky {}, 11:11, 0\r\n", record.size);
    for Move { point, milliseconds } in &record.moves {
        let _ = write!(text, "{},{},{milliseconds}\r\n", point.x() + 1, point.y() + 1);
    }
    // A name must not be taken for a move, nor break its line.
    for name in record.players.iter().filter(|name| !name.is_empty()) {
        let _ = write!(
            text,
            "{}\r\n",
            name.replace(|c: char| c.is_control() || c == ',' || c == ';', " ")
        );
    }
    text + "-1\r\n"
}
