//! Reads each game's tree. A bad game is passed over, up to where the next begins.

use std::borrow::Cow;

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};

use super::{
    tokens::{Token, Tokens, find_root, find_start},
    values::{self, MARKS, TIME},
};
use crate::{
    game::{Color, Size, notation::excerpt},
    record::{Hints, Move, NodeId, Note, Record, read::Sink, rule_names, text},
};

/// How far into a game its `CA` is looked for.
const HEADING_BYTES: usize = 4096;

pub fn read(bytes: &[u8], hints: Hints, sink: Sink) -> Result<()> {
    let (mut next, mut line, mut counted) = (find_start(bytes), 1, 0);
    let (is_utf8, mut undeclared) = (text::likely_encoding(bytes) == UTF_8, None);
    while let Some(start) = next {
        // An editor that saves a file as UTF-8 leaves its old `CA` in place.
        let known =
            is_utf8.then_some(UTF_8).or(hints.encoding).or_else(|| declared(&bytes[start..]));
        let encoding = known.unwrap_or_else(|| {
            *undeclared.get_or_insert_with(|| text::likely_encoding(&bytes[start..]))
        });
        let mut tokens = Tokens::new(bytes, start, encoding);
        let mut scout = tokens.clone();
        let game = match stated_size(&mut scout) {
            Ok(size) => {
                next = find_start(&bytes[scout.at..]).map(|offset| scout.at + offset);
                build(&mut tokens, size, hints.size)
            }
            Err(fault) => {
                let resume = scout.at.max(start + 1);
                (tokens.at, next) =
                    (scout.at, find_root(&bytes[resume..]).map(|offset| resume + offset));
                Err(fault)
            }
        };
        sink(game.with_context(|| {
            let passed = bytes.get(counted..tokens.at).unwrap_or_default();
            (line, counted) =
                (line + passed.iter().filter(|&&byte| byte == b'\n').count(), tokens.at);
            format!("line {line}")
        }))?;
    }
    Ok(())
}

fn declared(game: &[u8]) -> Option<&'static Encoding> {
    let mut heading = game
        .windows(3)
        .take(HEADING_BYTES)
        .take_while(|three| !matches!(three, [b';', b'B' | b'W', b'[']));
    let label = game[heading.position(|three| three == b"CA[")? + 3..]
        .split(|&byte| byte == b']')
        .next()?;
    Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible())
}

/// Checks the whole game's syntax, and finds the `SZ` that its points are to be read by.
fn stated_size<'a>(tokens: &mut Tokens<'a>) -> Result<Option<&'a [u8]>> {
    let mut size = None;
    while let Some(token) = tokens.next()? {
        match token {
            Token::Value(name, value) if canonical(name) == "SZ" => size = size.or(Some(value)),
            _ => {}
        }
    }
    Ok(size)
}

/// Old files spell `SZ` as `SiZe`, and careless ones as `sz`.
fn canonical(name: &str) -> Cow<'_, str> {
    match name.contains(char::is_lowercase) {
        false => name.into(),
        true if name.len() <= 2 || !name.contains(char::is_uppercase) => {
            name.to_ascii_uppercase().into()
        }
        true => name.replace(char::is_lowercase, "").into(),
    }
}

fn build(tokens: &mut Tokens, size: Option<&[u8]>, hinted_size: Option<Size>) -> Result<Record> {
    let size =
        size.map(|size| String::from_utf8_lossy(size).replace(':', "x").parse()).transpose()?;
    let mut record = Record::assuming(size.or(hinted_size), Size::STANDARD);
    let (mut node, mut forks, mut is_root) = (record.root(), Vec::new(), true);
    // A node is made once its end shows what it holds, and an empty one never.
    let (mut played, mut notes, mut has_begun) = (None, Vec::new(), false);
    while let Some(token) = tokens.next()? {
        let value = match token {
            Token::Value(name, value) => {
                Some((canonical(name), tokens.encoding.decode_without_bom_handling(value).0))
            }
            _ => None,
        };
        let ends_node = value
            .as_ref()
            .map_or(has_begun, |(name, _)| played.is_some() && matches!(&**name, "B" | "W"));
        if ends_node {
            if played.is_some() || (!notes.is_empty() && !is_root) {
                let played = played.take();
                // The heading stays in the root, even if the first move shares its node.
                let is_heading = |note: &mut Note| {
                    is_root && matches!(note, Note::Property(_) | Note::Setup(..) | Note::Offer(_))
                };
                notes.extract_if(.., is_heading).for_each(|note| record.note(node, note));
                node = record.add(node, played)?;
            }
            notes.drain(..).for_each(|note| add_note(&mut record, node, note));
            is_root = false;
        }
        match (token, value) {
            (_, Some((name, value))) => {
                has_begun = true;
                match interpret(&mut record, &name, &value)
                    .with_context(|| format!("{name}[{}]", excerpt(&value)))?
                {
                    Meaning::Move(own) => played = Some(own),
                    Meaning::Notes(more) => notes.extend(more),
                }
                anyhow::ensure!(
                    notes.len() < crate::record::tree::MAX_ITEMS - record.items(),
                    "it passes the limit of {} moves and notes",
                    crate::record::tree::MAX_ITEMS
                );
            }
            (Token::Open, _) => forks.push(node),
            (Token::Close, _) => node = forks.pop().unwrap_or(node),
            _ => has_begun = true,
        }
    }
    Ok(record)
}

fn add_note(record: &mut Record, node: NodeId, note: Note) {
    match note {
        Note::Comment(text) => record.add_comment(node, &text),
        // Some programs put the heading in the second node.
        Note::Property(property)
            if matches!(&*property.0, "RU" | "RE") && record.depth(node) <= 1 =>
        {
            record.note(record.root(), Note::Property(property))
        }
        other => record.note(node, other),
    }
}

enum Meaning {
    Move(Move),
    Notes(Vec<Note>),
}

/// A move or a set-up must make sense. Anything else that does not is kept as it stands.
fn interpret(record: &mut Record, name: &str, value: &str) -> Result<Meaning> {
    let (size, color) =
        (record.size(), if name.ends_with('B') { Color::Black } else { Color::White });
    let notes = match name {
        "B" | "W" => {
            let is_pass = value.trim().is_empty()
                || (value.eq_ignore_ascii_case("tt") && size.width().min(size.height()) < 20);
            let point = (!is_pass).then(|| values::point(value, size)).transpose()?;
            return Ok(Meaning::Move(Move::new(color, point)));
        }
        "FF" | "GM" | "CA" | "SZ" => Some(Vec::new()),
        "AB" | "AW" | "AE" if value.is_empty() => Some(Vec::new()),
        "AB" | "AW" | "AE" => {
            Some(vec![Note::Setup((name != "AE").then_some(color), values::corners(value, size)?)])
        }
        "PL" => {
            Some(vec![Note::Turn(Color::of_move(value.trim().starts_with(['W', 'w', '2']).into()))])
        }
        "C" => Some(vec![Note::Comment(values::text(value))]),
        "AP" => (value == "Tengen").then(Vec::new),
        "PB" | "PW" if record.players[color as usize].is_empty() => {
            record.players[color as usize] = values::simple_text(value);
            Some(Vec::new())
        }
        // Their own words are kept too, unless they are those that would be written anyway.
        "RU" if record.rule.is_none() => {
            record.rule = rule_names::parse(&values::simple_text(value));
            record.rule.filter(|rule| rule.code().to_string() == value).map(|_| Vec::new())
        }
        "RE" if record.outcome.is_none() => {
            record.outcome = values::outcome(value);
            record.outcome.filter(|&outcome| values::result(outcome) == value).map(|_| Vec::new())
        }
        "LB" => value.split_once(':').and_then(|(point, text)| {
            Some(vec![Note::Label(values::point(point, size).ok()?, values::simple_text(text))])
        }),
        "5A" => {
            let letters: Vec<u8> = value.bytes().filter(|byte| !b" ,;".contains(byte)).collect();
            let offer =
                |two| Some(Note::Offer(values::point(str::from_utf8(two).ok()?, size).ok()?));
            letters.chunks(2).map(offer).collect()
        }
        TIME => value.parse().ok().map(|time| vec![Note::Milliseconds(time)]),
        _ => MARKS
            .iter()
            .find(|&&mark| mark == name)
            .and_then(|mark| Some(vec![Note::Mark(mark, values::corners(value, size).ok()?)])),
    };
    Ok(Meaning::Notes(
        notes.unwrap_or_else(|| vec![Note::Property((name.to_owned(), value.to_owned()).into())]),
    ))
}
