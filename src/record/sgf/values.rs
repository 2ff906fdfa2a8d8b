//! What stands between a property's brackets.

use anyhow::{Result, bail};

use crate::{
    game::{Color, Outcome, Point, Size},
    record::{NodeId, Note, Record},
};

pub const MARKS: [&str; 5] = ["CR", "MA", "SL", "SQ", "TR"];
/// Tengen's own property, for the milliseconds that a move took.
pub const TIME: &str = "MS";

impl Record {
    /// One of the root's properties, as a line of text.
    pub(crate) fn property(&self, name: &str) -> Option<String> {
        self.notes(self.root()).iter().find_map(|note| match note {
            Note::Property(property) if property.0 == name => Some(simple_text(&property.1)),
            _ => None,
        })
    }

    /// An empty text adds nothing.
    pub(crate) fn add_property(&mut self, node: NodeId, name: &str, text: &str) {
        if !text.is_empty() {
            self.note(node, Note::Property((name.to_owned(), escape(text)).into()));
        }
    }
}

pub fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

/// A backslash keeps the next character, unless that ends a line: then both vanish.
pub fn text(value: &str) -> String {
    let (mut text, mut characters) = (String::with_capacity(value.len()), value.chars().peekable());
    while let Some(first) = characters.next() {
        let is_escaped = first == '\\';
        match if is_escaped { characters.next() } else { Some(first) } {
            Some(end @ ('\r' | '\n')) => {
                characters.next_if_eq(&if end == '\r' { '\n' } else { '\r' });
                text.extend((!is_escaped).then_some('\n'));
            }
            Some('\t' | '\x0b' | '\x0c') => text.push(' '),
            other => text.extend(other),
        }
    }
    text
}

pub fn simple_text(value: &str) -> String {
    text(value).replace(char::is_control, " ").trim().to_owned()
}

pub fn point(value: &str, size: Size) -> Result<Point> {
    let Ok([x @ b'a'..=b'z', y @ b'a'..=b'z']) = <[u8; 2]>::try_from(value.trim().as_bytes())
        .map(|two| two.map(|letter| letter.to_ascii_lowercase()))
    else {
        bail!("a point is two letters");
    };
    Ok(size.point((x - b'a').into(), (y - b'a').into())?)
}

/// A point, or a rectangle by its top left and bottom right.
pub fn corners(value: &str, size: Size) -> Result<[Point; 2]> {
    let (from, to) = value.split_once(':').unwrap_or((value, value));
    let (from, to) = (point(from, size)?, point(to, size)?);
    Ok([usize::min, usize::max].map(|end| Point::new(end(from.x(), to.x()), end(from.y(), to.y()))))
}

pub fn letters(point: Point) -> String {
    [point.x(), point.y()].iter().map(|&number| char::from(b'a' + number as u8)).collect()
}

pub fn outcome(value: &str) -> Option<Outcome> {
    match value.trim().to_ascii_uppercase().as_bytes() {
        // The ORC server writes a draw as `B+Draw`.
        b"0" | b"JIGO" | [.., b'D', b'R', b'A', b'W'] => Some(Outcome::Draw),
        [b'B', b'+', ..] => Some(Outcome::Win(Color::Black)),
        [b'W', b'+', ..] => Some(Outcome::Win(Color::White)),
        _ => None,
    }
}

pub fn result(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(color) => ["B+", "W+"][color as usize],
        Outcome::Draw => "0",
    }
}
