//! Moves as people type and paste them: `h8i9`, `1. h8 2. i9`, `h8+i9`, or at the end of a link.

use anyhow::{Context, Result, bail, ensure};
use base64::{
    Engine,
    alphabet::STANDARD,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use percent_encoding::percent_decode_str;

use super::{Hints, Record, playok, read::Sink, text, tree::MAX_DEPTH};
use crate::game::{
    Color, Point, Size,
    notation::{Rows, excerpt},
};

const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;+.:()\"，、".contains(c)
}

/// A move's number, or a result.
pub fn is_filler(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit()) || RESULTS.contains(&word)
}

/// The first move of a word: its column and its row's number unless it is a pass, and the rest.
fn first_move(word: &str) -> Option<(Option<[i64; 2]>, &str)> {
    if let Some((_, rest)) =
        word.split_at_checked(4).filter(|(start, _)| start.eq_ignore_ascii_case("pass"))
    {
        return Some((None, rest));
    }
    let letter = word.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
    let rest = word[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    let row: u8 = word[1..word.len() - rest.len()].parse().ok()?;
    Some((Some([(letter - b'a').into(), row.into()]), rest))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator)
        .filter(|word| !is_filler(word))
        .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// `None` is a pass.
pub fn parse(text: &str, size: Size, rows: Rows) -> Result<Vec<Option<Point>>> {
    let mut moves = Vec::new();
    for mut word in words(text) {
        while !word.is_empty() {
            let number = moves.len() + 1;
            ensure!(number <= MAX_DEPTH, "a line is longer than the limit of {MAX_DEPTH} moves");
            let (name, rest) = first_move(word).with_context(|| {
                format!("move {number}: expected a point such as h8, found {:?}", excerpt(word))
            })?;
            let off_board = || {
                format!(
                    "move {number}: {} is off the {size} board",
                    &word[..word.len() - rest.len()]
                )
            };
            let point = name
                .map(|[x, row]| size.point(x, row - 1).ok().with_context(off_board))
                .transpose()?;
            moves.push(point.map(|point| rows.name(point, size)));
            word = rest;
        }
    }
    Ok(moves)
}

fn begins_with_move(line: &str) -> bool {
    words(line).next().is_some_and(|word| {
        first_move(word).is_some_and(|(_, rest)| rest.is_empty() || first_move(rest).is_some())
    })
}

fn link_in(line: &str) -> Option<&str> {
    line.split_whitespace()
        .find(|word| word.contains("://") || word.starts_with("www.") || word.contains("/#/"))
}

pub fn holds_moves(text: &str) -> bool {
    text::numbered_lines(text)
        .take(40)
        .any(|(_, line)| link_in(line).is_some() || begins_with_move(line))
}

/// Whether a word with a dot or a slash in it is a link or a list of moves, rather than a path.
pub fn is_pasted(text: &str) -> bool {
    let is_moves = || {
        begins_with_move(text)
            && parse(text, Size::new(Size::MAX, Size::MAX).unwrap_or(Size::LARGE), Rows::Top)
                .is_ok()
    };
    link_in(text).is_some() || text.contains('\n') || text.starts_with("(;") || is_moves()
}

/// Whether it is neither a link nor a numbered list.
pub fn is_bare(text: &str) -> bool {
    link_in(text).is_none()
        && !text.contains('[')
        && !text.split(is_separator).any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}

/// A title or a diagram may come first. Links, or lines of moves with nothing between them, are a
/// game each. Any other lines make one game.
pub fn read(text: &str, hints: Hints, sink: Sink) -> Result<()> {
    let lines = text::numbered_lines(text)
        .filter(|(_, line)| !line.starts_with('#') && line.contains(|c| !is_separator(c)));
    let mut lines =
        lines.skip_while(|(_, line)| link_in(line).is_none() && !begins_with_move(line));
    let is_whole = |line: &str| {
        let line = line.trim_matches(is_separator);
        link_in(line).is_some() || (!line.contains(is_separator) && first_move(line).is_some())
    };
    let is_long = |line: &str| {
        first_move(line.trim_matches(is_separator)).is_none_or(|(_, rest)| !rest.is_empty())
    };
    if lines.clone().all(|(_, line)| is_whole(line)) && lines.clone().any(|(_, line)| is_long(line))
    {
        return lines.try_for_each(|(number, line)| match link_in(line) {
            Some(link) => read_link(link, hints.size, sink),
            None => {
                sink(record(line, hints.size, hints.rows).with_context(|| format!("line {number}")))
            }
        });
    }
    let joined: Vec<_> = lines.map(|(_, line)| line).take(2 * MAX_DEPTH).collect();
    sink(record(&joined.join(" "), hints.size, hints.rows))
}

pub fn record(text: &str, size: Option<Size>, rows: Rows) -> Result<Record> {
    let mut record = Record::assuming(size, Size::STANDARD);
    record.add_line(record.root(), Color::Black, parse(text, record.size(), rows)?)?;
    Ok(record)
}

/// Nothing is fetched. Every site that puts moves in its links counts rows from the bottom.
fn read_link(link: &str, size: Option<Size>, sink: Sink) -> Result<()> {
    // PlayOK's fragment is the number of the move that is shown.
    let link = link
        .rsplit_once('#')
        .filter(|(_, fragment)| is_filler(fragment))
        .map_or(link, |(rest, _)| rest);
    let link = percent_decode_str(link).decode_utf8_lossy();
    let config =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    if let Some((_, coded)) = link.split_once("g=gm.")
        && let Ok(bytes) =
            GeneralPurpose::new(&STANDARD, config).decode(coded.replace('-', "+").replace('_', "/"))
        && let text = text::decode(&bytes, None)
        && playok::has_tags(&text)
    {
        return playok::read(&text, size, sink);
    }
    let end =
        link.trim_end_matches('/').rsplit(['/', '#', '=', '?', '&']).next().unwrap_or_default();
    let end = end.strip_prefix("gm+").or(end.strip_prefix("gm ")).unwrap_or(end);
    let game = || {
        if !begins_with_move(end) || end.starts_with(|c: char| c.is_ascii_digit()) {
            bail!("the link holds no moves: open it, and copy the moves or download the game");
        }
        record(end, size, Rows::Bottom)
    };
    sink(game())
}

pub fn write(line: &[Option<Point>], size: Size, rows: Rows) -> String {
    let name = |point: &Option<Point>| {
        point.map_or("pass".to_owned(), |point| rows.name(point, size).to_string())
    };
    line.iter().map(name).collect::<String>() + "\n"
}
