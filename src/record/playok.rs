//! PlayOK's text: tags, then the turns of two seats, which may exchange their colours on the way.

use anyhow::{Context, Result};

use super::{Note, Record, moves, read::Sink, text::numbered_lines, tree::MAX_DEPTH};
use crate::game::{Color, Outcome, Rule, Size, notation::Rows};

const PROPERTIES: [(&str, &str); 6] = [
    ("event", "EV"),
    ("site", "PC"),
    ("date", "DT"),
    ("round", "RO"),
    ("blackelo", "BR"),
    ("whiteelo", "WR"),
];

fn tag(line: &str) -> Option<(String, &str)> {
    let (name, value) =
        line.strip_prefix('[')?.strip_suffix(']')?.split_once(char::is_whitespace)?;
    Some((name.to_lowercase(), value.trim().strip_prefix('"')?.strip_suffix('"')?))
}

pub fn has_tags(text: &str) -> bool {
    numbered_lines(text).take(5).any(|(_, line)| tag(line).is_some())
}

pub fn read(text: &str, size: Option<Size>, sink: Sink) -> Result<()> {
    let mut lines = numbered_lines(text).skip_while(|(_, line)| tag(line).is_none()).peekable();
    while let Some(&(number, _)) = lines.peek() {
        let tags: Vec<_> =
            std::iter::from_fn(|| tag(lines.next_if(|(_, line)| tag(line).is_some())?.1))
                .take(100)
                .collect();
        let turns = std::iter::from_fn(|| lines.next_if(|(_, line)| tag(line).is_none()));
        let mut words = turns
            .flat_map(|(_, line)| line.split([' ', '\t', '.']))
            .filter(|word| !moves::is_filler(word));
        let game = game(&tags, words.by_ref().take(2 * MAX_DEPTH), size);
        words.for_each(drop);
        sink(game.with_context(|| format!("line {number}")))?;
    }
    Ok(())
}

fn game<'a>(
    tags: &[(String, &str)],
    words: impl Iterator<Item = &'a str>,
    size: Option<Size>,
) -> Result<Record> {
    let tag = |name| tags.iter().find(|tag| tag.0 == name).map_or("", |tag| tag.1);
    let stated = tag("gametype").split(',').nth(1).map(str::parse).transpose()?;
    let mut record = Record::assuming(stated.or(size), Size::STANDARD);
    let (root, mut stones, mut last_seat) = (record.root(), Vec::new(), 0);
    for (turn, word) in words.enumerate() {
        if !["--", "black", "white", "swap"].iter().any(|choice| choice.eq_ignore_ascii_case(word))
        {
            stones.extend(moves::parse(word, record.size(), Rows::Bottom)?);
            last_seat = turn % 2;
        }
    }
    // In old renju records two fifth moves are offered, and white repeats the one that it keeps.
    let mut last_mover = Color::of_move(stones.len() + 1);
    if let [_, _, _, _, one, other, kept, ref later @ ..] = stones[..]
        && (kept == one || kept == other)
    {
        (if kept == one { other } else { one })
            .inspect(|&point| record.note(root, Note::Offer(point)));
        last_mover = if later.is_empty() { Color::White } else { last_mover };
        record.rule = Some(Rule::Renju);
        stones.drain(4..6);
    }
    let first_seat = if stones.is_empty() {
        Color::Black
    } else {
        Color::of_move(last_mover as usize + last_seat)
    };
    record.add_line(root, Color::Black, stones)?;
    record.players = ["black", "white"].map(|seat| tag(seat).to_owned());
    record.players.rotate_left(first_seat as usize);
    record.outcome = match tag("result") {
        "1-0" => Some(Outcome::Win(first_seat)),
        "0-1" => Some(Outcome::Win(!first_seat)),
        "1/2-1/2" => Some(Outcome::Draw),
        _ => None,
    };
    for (name, value) in
        tags.iter().filter(|(name, _)| !["black", "white", "result", "gametype"].contains(&&**name))
    {
        match PROPERTIES.iter().find(|known| known.0 == name) {
            Some((_, "DT")) => record.add_property(root, "DT", &value.replace('.', "-")),
            Some((_, property)) => record.add_property(root, property, value),
            None => record.add_comment(root, &format!("{name}: {value}")),
        }
    }
    Ok(record)
}
