//! Books of openings, one a line, in pos notation (`h8i9`) or as offsets from the centre (`0,0, 1,1`).

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::text::{numbered_lines, read_text};
use crate::game::{
    Game, Point, Rule, Size,
    notation::{excerpt, parse_pos},
};

pub fn read(path: &Path, rule: Rule, size: Size) -> Result<Vec<Vec<Point>>> {
    let book = read_text(path).and_then(|text| parse(&text, rule, size));
    book.with_context(|| format!("cannot read the openings in {}", path.display()))
}

/// `#` begins a comment.
pub fn parse(text: &str, rule: Rule, size: Size) -> Result<Vec<Vec<Point>>> {
    let mut book = Vec::new();
    for (number, line) in numbered_lines(text) {
        // Spreadsheets quote cells, and pad short rows with separators.
        let line =
            line.split('#').next().unwrap_or(line).replace('"', " ").replace('\u{2212}', "-");
        if line.contains(|c| !is_separator(c)) {
            book.push(parse_line(&line, rule, size).with_context(|| format!("line {number}"))?);
        }
    }
    ensure!(!book.is_empty(), "there are none");
    Ok(book)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

fn parse_line(line: &str, rule: Rule, size: Size) -> Result<Vec<Point>> {
    let is_pos = line.trim_start_matches(is_separator).starts_with(char::is_alphabetic);
    let moves = if is_pos { parse_pos(line, size)? } else { parse_offsets(line, size)? };
    ensure!(Game::from_moves(rule, size, &moves)?.outcome().is_none(), "the game is already over");
    Ok(moves)
}

fn parse_offsets(line: &str, size: Size) -> Result<Vec<Point>> {
    let number = |field: &str| {
        field.parse().ok().with_context(|| format!("{:?} is not a whole number", excerpt(field)))
    };
    let numbers: Vec<i16> = line
        .split(is_separator)
        .filter(|field| !field.is_empty())
        .map(number)
        .collect::<Result<_>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        bail!("its {} numbers do not make x,y pairs", numbers.len())
    };
    let centre = size.centre();
    let point = |&[x, y]: &[i16; 2]| {
        let point = size.point(centre.x() as i64 + i64::from(x), centre.y() as i64 + i64::from(y));
        point.ok().with_context(|| format!("{x},{y} from the centre is off the {size} board"))
    };
    pairs.iter().map(point).collect()
}
