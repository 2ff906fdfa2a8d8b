//! Piskvork's records: .psq, and the older .rec.

use std::iter::Peekable;

use anyhow::{Context, Result, bail};

use super::{
    Move, Note, Record,
    text::{cells, numbered_lines, numbers},
};
use crate::game::{Color, Outcome, Size, notation::excerpt};

/// The lines of a title that may stand above the header.
const TITLE_LINES: usize = 5;
const NO_NAME: &str = "?";

fn is_header(line: &str) -> bool {
    cells(line).next().is_some_and(|word| word.eq_ignore_ascii_case("piskvorky"))
        && line.contains(['x', 'X'])
}

pub fn has_header(text: &str) -> bool {
    rows(text).take(TITLE_LINES).any(|(_, line)| is_header(line))
}

/// A .rec begins with two names.
pub fn is_rec(text: &str) -> bool {
    rows(text).take(3).map(|(_, line)| move_fields(line).is_some()).eq([false, false, true])
}

/// Without those that a spreadsheet has left as mere separators.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    numbered_lines(text).filter(|(_, line)| cells(line).next().is_some())
}

/// `x,y` or `x,y,ms`.
fn move_fields(line: &str) -> Option<[i64; 3]> {
    match numbers(line)?[..] {
        [x, y] => Some([x, y, 0]),
        [x, y, time] => Some([x, y, time]),
        _ => None,
    }
}

pub fn read(text: &str) -> Result<Record> {
    let mut lines = rows(text).skip_while(|(_, line)| !is_header(line)).peekable();
    let (number, header) = lines.next().context("it has no header")?;
    let header: Vec<_> = cells(header).take(4).collect();
    let mut record = Record::new(
        header.get(1).unwrap_or(&"").parse().with_context(|| format!("line {number}"))?,
    );
    read_moves(&mut record, &mut lines, 1)?;

    // Two names, if it is a tournament's, then an error code, and from Gomocup's judge the result.
    let footer: Vec<_> = lines.map(|(_, line)| line).take(5).collect();
    if let [first, second, _, ..] = footer[..] {
        record.players = [first, second].map(name);
        record.players.rotate_left(usize::from(header.get(3) == Some(&"1")));
    }
    if let Some([result, event]) =
        footer.last().and_then(|line| line.split_once([',', ';', '\t'])).map(<[_; 2]>::from)
        && let Some([result]) = numbers(result).as_deref()
        && cells(event).next().is_some()
    {
        // The other results number the engines, not the colours.
        record.outcome = (*result == 0).then_some(Outcome::Draw);
        record.add_property(record.root(), "EV", &name(event));
    }
    Ok(record)
}

pub fn read_rec(text: &str, size: Option<Size>) -> Result<Record> {
    let (mut record, mut lines) = (Record::assuming(size, Size::LARGE), rows(text).peekable());
    record.players = [(); 2].map(|()| lines.next().map_or(String::new(), |(_, line)| name(line)));
    read_moves(&mut record, &mut lines, 0)?;
    Ok(record)
}

/// Managers name an engine by its file.
fn name(line: &str) -> String {
    let name = line.trim_matches([',', ';', '\t', ' ', '"']);
    let is_program = |(_, extension): &(_, &str)| {
        ["exe", "zip"].iter().any(|known| known.eq_ignore_ascii_case(extension))
    };
    let name = name.rsplit_once('.').filter(is_program).map_or(name, |(stem, _)| stem);
    if name == NO_NAME { String::new() } else { name.replace(char::is_control, " ") }
}

fn read_moves<'a>(
    record: &mut Record,
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)> + Clone>,
    origin: i64,
) -> Result<()> {
    let (mut node, size) = (record.root(), record.size());
    while let Some((number, [x, y, time])) =
        lines.peek().and_then(|&(number, line)| Some((number, move_fields(line)?)))
    {
        let point = size.point(x.saturating_sub(origin), y.saturating_sub(origin)).ok();
        let point =
            point.with_context(|| format!("line {number}: {x},{y} is off the {size} board"))?;
        node = record.add(node, Some(Move::Stone(Color::of_move(record.depth(node)), point)))?;
        if time > 0 {
            record.note(node, Note::Milliseconds(time as u64));
        }
        lines.next();
    }
    let mut rest = lines.clone();
    if let Some((number, line)) = rest.next() {
        let looks_like_move = line.starts_with(|c: char| c.is_ascii_digit())
            && line.split([',', ';', '\t']).filter(|cell| !cell.trim().is_empty()).count() > 1;
        if looks_like_move
            || rest.any(|(_, later)| numbers(later).is_some_and(|numbers| numbers.len() == 3))
        {
            bail!("line {number}: expected a move such as 8,8,0, found {:?}", excerpt(line));
        }
    }
    Ok(())
}

/// The main line, up to any pass.
pub fn write(record: &Record) -> String {
    let mut text = format!("Piskvorky {}, 11:11, 0\r\n", record.size());
    for (node, point) in
        record.main_line().skip(1).map_while(|node| Some((node, record.move_at(node)?.point()?)))
    {
        let time = record.notes(node).iter().find_map(|note| match note {
            Note::Milliseconds(time) => Some(*time),
            _ => None,
        });
        text += &format!("{},{},{}\r\n", point.x() + 1, point.y() + 1, time.unwrap_or(0));
    }
    if record.players.iter().any(|name| !name.is_empty()) {
        for name in &record.players {
            // A name must not be taken for a move, nor break its line.
            let name = name.replace(|c: char| c.is_control() || c == ',' || c == ';', " ");
            let name = if move_fields(&name).is_some() { name.replace(' ', "_") } else { name };
            text += &format!("{}\r\n", if cells(&name).next().is_some() { &name } else { NO_NAME });
        }
    }
    text + "-1\r\n"
}
