//! Points as text: `h8i9` (pos notation) and `7,7 8,8` (zero-based pairs).

use anyhow::{Context, Result, bail};

use super::{Illegal, Point, Size};

/// The edge that row 1 lies on. Gomocup's tools count from the top, and players from the bottom.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "workbench", derive(clap::ValueEnum))]
pub enum Rows {
    Top,
    #[default]
    Bottom,
}

impl Rows {
    /// The point whose pos notation is this one's name, and the other way round.
    pub fn name(self, point: Point, size: Size) -> Point {
        match self {
            Self::Bottom if size.contains(point) => {
                Point::new(point.x(), size.height() - 1 - point.y())
            }
            _ => point,
        }
    }

    pub fn illegal(self, illegal: Illegal, size: Size) -> String {
        let point = illegal.point();
        format!("{} ({},{}) {}", self.name(point, size), point.x(), point.y(), illegal.cause())
    }

    pub fn line(self, points: &[Point], size: Size) -> String {
        format_pos(&points.iter().map(|&point| self.name(point, size)).collect::<Vec<_>>(), " ")
    }
}

/// Reads pos notation in either case. Spaces, commas and semicolons may separate the moves.
pub fn parse_pos(text: &str, size: Size) -> Result<Vec<Point>> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut moves = Vec::new();
    let mut rest = text.trim_start_matches(is_separator);
    while let Some(letter) = rest.chars().next() {
        let number = moves.len() + 1;
        let tail = &rest[letter.len_utf8()..];
        let (digits, tail) =
            tail.split_at(tail.find(|c: char| !c.is_ascii_digit()).unwrap_or(tail.len()));
        let (true, Ok(row)) = (letter.is_ascii_alphabetic(), digits.parse::<u8>()) else {
            bail!("move {number}: expected a point such as h8, found {:?}", excerpt(rest));
        };
        let column = letter.to_ascii_lowercase() as i64 - 'a' as i64;
        let point = size.point(column, i64::from(row) - 1).ok();
        moves
            .push(point.with_context(|| {
                format!("move {number}: {letter}{row} is off the {size} board")
            })?);
        rest = tail.trim_start_matches(is_separator);
    }
    Ok(moves)
}

pub fn format_pos(moves: &[Point], separator: &str) -> String {
    moves.iter().map(Point::to_string).collect::<Vec<_>>().join(separator)
}

/// Reads exactly `N` integers separated by commas.
pub fn parse_numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let mut fields = text.split(',');
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = fields.next()?.trim().parse().ok()?;
    }
    fields.next().is_none().then_some(numbers)
}

/// Reads `x,y`.
pub fn parse_pair(text: &str, size: Size) -> Result<Point> {
    let [x, y] = parse_numbers(text)
        .with_context(|| format!("expected a point such as 7,7, found {:?}", excerpt(text)))?;
    Ok(size.point(x, y)?)
}

/// Reads `x,y x,y ...`.
pub fn parse_pairs(text: &str, size: Size) -> Result<Vec<Point>> {
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    tight.split_whitespace().map(|pair| parse_pair(pair, size)).collect()
}

pub fn format_pairs(points: &[Point]) -> String {
    let pairs = points.iter().map(|point| format!("{},{}", point.x(), point.y()));
    pairs.collect::<Vec<_>>().join(" ")
}

/// The start of some input, short enough to quote in a message.
pub fn excerpt(text: &str) -> &str {
    text.char_indices().nth(40).map_or(text, |(end, _)| &text[..end])
}
