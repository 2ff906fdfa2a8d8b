//! Yixin-Board's .sav: the height, the width, the count of moves, then each move's row and column.

use anyhow::{Context, Result, ensure};

use super::{
    Record,
    text::{numbered_lines, numbers},
};
use crate::game::{Color, Point, Size, notation::excerpt};

fn rows(text: &str) -> impl Iterator<Item = (usize, &str, Option<Vec<i64>>)> {
    let rows = numbered_lines(text).map(|(number, line)| (number, line, numbers(line)));
    rows.filter(|row| row.2.as_ref().is_none_or(|numbers| !numbers.is_empty()))
        .skip_while(|row| row.2.is_none() && row.0 < 5)
}

fn heading(text: &str) -> Option<[usize; 3]> {
    let single = |(.., numbers): (_, _, Option<Vec<i64>>)| {
        <[i64; 1]>::try_from(numbers?).ok()?[0].try_into().ok()
    };
    rows(text).take(3).map(single).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn is_sav(text: &str) -> bool {
    heading(text).is_some()
}

pub fn read(text: &str) -> Result<Record> {
    let [height, width, count] = heading(text).context("it has no heading")?;
    let mut record = Record::new(Size::new(width, height)?);
    let mut node = record.root();
    for (number, line, numbers) in rows(text).skip(3) {
        let pair = numbers.and_then(|numbers| numbers.try_into().ok());
        let [y, x] = pair.with_context(|| {
            format!("line {number}: expected a row and a column, found {:?}", excerpt(line))
        })?;
        let point = record.size().point(x, y).with_context(|| format!("line {number}"))?;
        node = record.add_line(node, Color::of_move(record.depth(node)), [Some(point)])?;
    }
    ensure!(
        record.depth(node) == count,
        "it should have {count} moves, and has {}",
        record.depth(node)
    );
    Ok(record)
}

pub fn write(size: Size, stones: &[Point]) -> String {
    let moves: String =
        stones.iter().map(|point| format!("{} {}\n", point.y(), point.x())).collect();
    format!("{}\n{}\n{}\n{moves}", size.height(), size.width(), stones.len())
}
