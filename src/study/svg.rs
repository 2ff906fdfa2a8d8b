//! A reviewed game as one picture: the numbered board above black's win rate.

use super::{Review, words::Words};
use crate::{
    game::{Color, Point, Position},
    record::Record,
};

/// Pixels between two lines of the board, and round it.
const CELL: usize = 36;
const MARGIN: usize = 48;
const TITLE_HEIGHT: usize = 36;
const GRAPH_HEIGHT: usize = 120;

const STYLE: &str = "text{font:14px sans-serif;text-anchor:middle;dominant-baseline:central;fill:#333}\
    .black circle{fill:#1d1d1f}.black text{fill:#fff}.white circle{fill:#fbfaf6;stroke:#8a7b5e}\
    .mistake circle,circle.mistake{stroke:#e0341f;stroke-width:3}";

pub fn draw(record: &Record, end: &Position, review: &Review, words: Words) -> String {
    let size = record.size();
    // Wide enough for the caption, however small the board.
    let width = span(size.width().max(13));
    let graph_top = TITLE_HEIGHT + span(size.height()) + 16;
    let height = graph_top + GRAPH_HEIGHT + 72;
    let [black, white] = Color::BOTH.map(|color| match record.players[color as usize].as_str() {
        "" => color.to_string(),
        name => format!("{name} ({color})"),
    });
    [
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#),
        format!(r##"<style>{STYLE}</style><rect width="100%" height="100%" fill="#fff"/>"##),
        text(width / 2, TITLE_HEIGHT / 2, &format!("{black} – {white}")),
        group((width - span(size.width())) / 2, TITLE_HEIGHT, "", &(grid(words) + &stones(end, review))),
        group(MARGIN, graph_top, "", &graph(review, width - 2 * MARGIN)),
        text(width / 2, height - 20, &words.conclusion(review)),
        "</svg>\n".to_owned(),
    ]
    .join("\n")
}

fn span(lines: usize) -> usize {
    2 * MARGIN + (lines - 1) * CELL
}

fn place(line: usize) -> usize {
    MARGIN + line * CELL
}

fn grid(Words { rows, size }: Words) -> String {
    let (width, height) = (span(size.width()), span(size.height()));
    let line = |path: String| format!(r##"<path d="{path}" stroke="#6b4f23"/>"##);
    let column = |(x, letter): (usize, char)| {
        line(format!("M{} {MARGIN}V{}", place(x), height - MARGIN))
            + &text(place(x), 16, &letter.to_string())
    };
    let row = |y: usize| {
        line(format!("M{MARGIN} {}H{}", place(y), width - MARGIN))
            + &text(16, place(y), &(rows.name(Point::new(0, y), size).y() + 1).to_string())
    };
    let lines = (0..size.width()).zip('a'..).map(column).chain((0..size.height()).map(row));
    format!(
        r##"<rect width="{width}" height="{height}" fill="#e3bd78"/>{}"##,
        lines.collect::<String>()
    )
}

fn stones(end: &Position, review: &Review) -> String {
    let stone = |point: Point| {
        let color = end.at(point).color()?;
        let index =
            review.moves.iter().rposition(|step| (step.point, step.color) == (Some(point), color));
        let class = if index.is_some_and(|index| review.moves[index].is_mistake()) {
            " mistake"
        } else {
            ""
        };
        let label = text(0, 0, &index.map_or(String::new(), |index| (index + 1).to_string()));
        Some(group(
            place(point.x()),
            place(point.y()),
            &format!("{color}{class}"),
            &format!(r#"<circle r="16"/>{label}"#),
        ))
    };
    end.size().points().filter_map(stone).collect()
}

fn graph(review: &Review, width: usize) -> String {
    let count = review.moves.len();
    let x = |index: usize| index * width / count.saturating_sub(1).max(1);
    let y = |index: usize| {
        ((1.0 - review.moves[index].black_win_rate()) * GRAPH_HEIGHT as f32) as usize
    };
    let curve: String = (0..count).map(|index| format!("{},{} ", x(index), y(index))).collect();
    let mistakes = (0..count).filter(|&index| review.moves[index].is_mistake());
    let marks = mistakes.map(|index| {
        format!(
            r##"<circle class="mistake" cx="{}" cy="{}" r="4" fill="#fff"/>"##,
            x(index),
            y(index)
        )
    });
    let ticks = (0..count).filter(|index| (index + 1) % (5 * (1 + count / 60)) == 0);
    let ticks = ticks.map(|index| text(x(index), GRAPH_HEIGHT + 16, &(index + 1).to_string()));
    format!(
        r##"<rect width="{width}" height="{GRAPH_HEIGHT}" fill="#f3f0e8"/>
<polygon points="0,{GRAPH_HEIGHT} {curve}{width},{GRAPH_HEIGHT}" fill="#3a3a3e"/>
<path d="M0 {}H{width}" stroke="#999" stroke-dasharray="4"/>
<text transform="translate(-16 {0}) rotate(-90)">black's win rate</text>{}"##,
        GRAPH_HEIGHT / 2,
        marks.chain(ticks).collect::<String>()
    )
}

fn group(x: usize, y: usize, class: &str, contents: &str) -> String {
    format!(r#"<g transform="translate({x} {y})" class="{class}">{contents}</g>"#)
}

fn text(x: usize, y: usize, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let is_barred_by_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    format!(r#"<text x="{x}" y="{y}">{}</text>"#, words.replace(is_barred_by_xml, " "))
}
