//! Writes games and trees, in UTF-8.

use crate::{
    game::{Color, Outcome, Point},
    record::Record,
};

/// A move, and the moves that can follow it, the main line first.
#[derive(Clone, PartialEq, Debug)]
pub struct Node {
    pub point: Point,
    pub comment: String,
    pub children: Vec<Node>,
}

impl Node {
    /// Moves that follow one another, as a list of no or one node.
    pub fn chain(moves: impl DoubleEndedIterator<Item = (Point, String)>) -> Vec<Self> {
        moves
            .rev()
            .fold(Vec::new(), |children, (point, comment)| vec![Self { point, comment, children }])
    }
}

/// The record's own moves, each with its time as a comment.
pub fn write_game(record: &Record, comment: &str) -> String {
    let time =
        |milliseconds| if milliseconds > 0 { format!("{milliseconds}ms") } else { String::new() };
    write_tree(
        record,
        comment,
        &Node::chain(record.moves.iter().map(|step| (step.point, time(step.milliseconds)))),
    )
}

/// The record's heading and set-up, followed by a tree in place of its moves.
pub fn write_tree(record: &Record, comment: &str, tree: &[Node]) -> String {
    let mut text = String::from("(;FF[4]GM[4]CA[UTF-8]AP[Tengen]");
    let (width, height) = (record.size.width(), record.size.height());
    property(
        &mut text,
        "SZ",
        &if width == height { width.to_string() } else { format!("{width}:{height}") },
    );
    property(&mut text, "RU", &record.rule.map_or(String::new(), |rule| rule.code().to_string()));
    property(&mut text, "PB", &record.players[0]);
    property(&mut text, "PW", &record.players[1]);
    let result = |outcome| match outcome {
        Outcome::Win(color) => format!("{}+", letter(color)),
        Outcome::Draw => "0".to_owned(),
    };
    property(&mut text, "RE", &record.outcome.map_or(String::new(), result));
    for color in Color::BOTH {
        let stones = record.setup.iter().filter(|stone| stone.1 == color);
        let values: String = stones.map(|stone| format!("[{}]", coordinates(stone.0))).collect();
        if !values.is_empty() {
            text += &format!("A{}{values}", letter(color));
        }
    }
    if !record.setup.is_empty() {
        property(&mut text, "PL", letter(record.first_mover));
    }
    property(&mut text, "C", comment);
    write_nodes(&mut text, tree, record.first_mover);
    text + ")\n"
}

fn write_nodes(text: &mut String, nodes: &[Node], mover: Color) {
    for node in nodes {
        *text += if nodes.len() > 1 { "\n(;" } else { ";" };
        property(text, letter(mover), &coordinates(node.point));
        property(text, "C", &node.comment);
        write_nodes(text, &node.children, !mover);
        if nodes.len() > 1 {
            text.push(')');
        }
    }
}

/// Writes nothing for an empty value.
fn property(text: &mut String, name: &str, value: &str) {
    if !value.is_empty() {
        *text += &format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]"));
    }
}

fn letter(color: Color) -> &'static str {
    ["B", "W"][color as usize]
}

fn coordinates(point: Point) -> String {
    [point.x(), point.y()].iter().map(|&number| char::from(b'a' + number as u8)).collect()
}
