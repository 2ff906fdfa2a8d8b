//! Reads each game's main line, without recursion.

use anyhow::{Context, Result, bail, ensure};

use crate::{
    game::{Color, Outcome, Point, Rule, Size, notation::excerpt},
    record::{Move, Record},
};

/// A tree cannot usefully nest deeper than a board has points.
const MAX_NESTING: usize = 2000;
/// Properties kept from one main line.
const MAX_PROPERTIES: usize = 10_000;

/// Where the first game begins. Mail headers and the like may come before it.
pub fn find_start(text: &str) -> Option<usize> {
    text.match_indices('(').map(|(at, _)| at).find(|&at| {
        let rest = text[at + 1..].trim_start();
        rest.starts_with([';', '('])
            || rest.trim_start_matches(|c: char| c.is_ascii_uppercase()).starts_with('[')
    })
}

pub fn parse(text: &str, default_size: Size) -> Result<Vec<Record>> {
    let (mut reader, mut records) = (Reader { text, at: 0 }, Vec::new());
    while let Some(start) = find_start(&text[reader.at..]) {
        reader.at += start;
        let record =
            reader.main_line().and_then(|properties| reader.interpret(&properties, default_size));
        let line = || 1 + text[..reader.at].matches('\n').count();
        records.push(record.with_context(|| format!("line {}", line()))?);
    }
    Ok(records)
}

struct Property<'a> {
    at: usize,
    name: String,
    value: &'a str,
}

/// On an error, `at` is where it is.
struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    /// Reads one game tree. Its main line is all that comes before its first `)`.
    fn main_line(&mut self) -> Result<Vec<Property<'a>>> {
        let (mut properties, mut depth, mut on_main_line, mut name) = (Vec::new(), 0, true, "");
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            let mut length = 1;
            match rest
                .chars()
                .next()
                .context("the file ends before the game's closing parenthesis")?
            {
                '(' => {
                    depth += 1;
                    ensure!(
                        depth <= MAX_NESTING,
                        "variations nest deeper than the limit of {MAX_NESTING}"
                    );
                }
                ')' if depth == 1 => return Ok(properties),
                ')' => (depth, on_main_line) = (depth - 1, false),
                ';' => name = "",
                '[' => {
                    ensure!(!name.is_empty(), "a value has no property before it");
                    let value = bracketed(rest)
                        .with_context(|| format!("{}[ is never closed", excerpt(name)))?;
                    length = value.len() + 2;
                    if on_main_line {
                        ensure!(
                            properties.len() < MAX_PROPERTIES,
                            "a game may have at most {MAX_PROPERTIES} properties"
                        );
                        properties.push(Property {
                            at: self.at,
                            name: canonical(excerpt(name)),
                            value,
                        });
                    }
                }
                letter if letter.is_ascii_alphabetic() => {
                    length = rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len());
                    name = &rest[..length];
                    ensure!(
                        rest[length..].trim_start().starts_with('['),
                        "{:?} has no value in brackets",
                        excerpt(name)
                    );
                }
                other => bail!("unexpected {other:?}"),
            }
            self.at += length;
        }
    }

    fn interpret(&mut self, properties: &[Property], default_size: Size) -> Result<Record> {
        let end = self.at;
        let mut record = Record::new(default_size);
        let (sizes, others): (Vec<_>, Vec<_>) =
            properties.iter().partition(|property| property.name == "SZ");
        for Property { at, name, value } in sizes.into_iter().chain(others) {
            self.at = *at;
            apply(&mut record, name, value.trim())
                .with_context(|| format!("{name}[{}]", excerpt(value)))?;
        }
        self.at = end;
        Ok(record)
    }
}

/// The text between the opening bracket and the first unescaped closing one.
fn bracketed(text: &str) -> Option<&str> {
    let mut escaped = false;
    let end = text.bytes().position(|byte| {
        let closes = byte == b']' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })?;
    Some(&text[1..end])
}

/// Old files spell `SZ` as `SiZe`, and careless ones as `sz`.
fn canonical(name: &str) -> String {
    let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
    if capitals.is_empty() || name.len() <= 2 { name.to_ascii_uppercase() } else { capitals }
}

fn apply(record: &mut Record, name: &str, value: &str) -> Result<()> {
    let color = if name.ends_with('B') { Color::Black } else { Color::White };
    match name {
        "SZ" => record.size = value.replace(':', "x").parse()?,
        "RU" => record.rule = rule_named(value),
        "PB" | "PW" => record.players[color as usize] = unescape(value),
        "RE" => {
            record.outcome = match value.to_ascii_uppercase().as_bytes() {
                [b'B', b'+', ..] => Some(Outcome::Win(Color::Black)),
                [b'W', b'+', ..] => Some(Outcome::Win(Color::White)),
                b"0" | b"DRAW" => Some(Outcome::Draw),
                _ => None,
            }
        }
        "PL" if record.moves.is_empty() => {
            record.first_mover = Color::of_move(value.starts_with(['W', 'w', '2']).into())
        }
        "AB" | "AW" => {
            ensure!(record.moves.is_empty(), "stones cannot be added after the first move");
            let (from, to) = value.split_once(':').unwrap_or((value, value));
            let (from, to) = (point(from, record.size)?, point(to, record.size)?);
            let is_inside = |p: &Point| {
                (from.x()..=to.x()).contains(&p.x()) && (from.y()..=to.y()).contains(&p.y())
            };
            record.setup.extend(record.size.points().filter(is_inside).map(|point| (point, color)));
        }
        "AE" => bail!("removing stones is not supported"),
        // A pass is skipped: if play goes on after it, the colours will not alternate.
        "B" | "W" if value.is_empty() || (value == "tt" && record.size.width() < 20) => {}
        "B" | "W" => {
            if record.moves.is_empty() {
                record.first_mover = color;
            }
            ensure!(
                color == Color::of_move(record.first_mover as usize + record.moves.len()),
                "{color} moves twice in a row"
            );
            record.moves.push(Move { point: point(value, record.size)?, milliseconds: 0 });
        }
        _ => {}
    }
    Ok(())
}

/// Go editors write `RU[Japanese]` into everything, so an unknown name is no rule at all.
fn rule_named(value: &str) -> Option<Rule> {
    let is_renju = ["renju", "rif", "soosorv", "taraguchi", "yamaguchi"]
        .iter()
        .any(|name| value.to_lowercase().contains(name));
    value.parse().ok().or(is_renju.then_some(Rule::Renju))
}

fn point(value: &str, size: Size) -> Result<Point> {
    let &[x @ b'a'..=b'z', y @ b'a'..=b'z'] = value.to_ascii_lowercase().as_bytes() else {
        bail!("a point is two letters");
    };
    size.point((x - b'a').into(), (y - b'a').into())
}

fn unescape(value: &str) -> String {
    let mut characters = value.chars();
    let unescaped = std::iter::from_fn(|| {
        characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) })
    });
    unescaped.map(|c| if c.is_control() { ' ' } else { c }).collect()
}
