//! Writes a record's whole tree, in UTF-8.

use super::{
    tokens::find_root,
    values::{self, TIME, escape, letters},
};
use crate::{
    game::{Color, Point},
    record::{NodeId, Note, Record, rule_names},
};

pub fn write(record: &Record) -> String {
    let mut text = String::new();
    // The depth of each variation that is open.
    let mut open = Vec::new();
    for node in record.walk() {
        let depth = record.depth(node);
        while open.pop_if(|start| *start >= depth).is_some() {
            text.push(')');
        }
        match record.parent(node) {
            None => text += "(;FF[4]GM[4]CA[UTF-8]",
            Some(parent) if record.children(parent).nth(1).is_some() => {
                open.push(depth);
                text += "\n(;";
            }
            Some(_) => text.push(';'),
        }
        let mut last_name = "";
        for (name, mut value) in properties(record, node) {
            // A value that ends as a game begins would be taken for one that is cut short.
            if find_root(value.rsplit('\\').next().unwrap_or_default().as_bytes()).is_some() {
                value.insert(value.rfind('[').unwrap_or(0), '\\');
            }
            text.extend([if name == last_name { "" } else { name }, "[", &value, "]"]);
            last_name = name;
        }
    }
    text + &")".repeat(open.len() + 1) + "\n"
}

/// A node may name a property only once, so those of one name come together.
fn properties(record: &Record, node: NodeId) -> Vec<(&str, String)> {
    let mut notes: Vec<_> = record.notes(node).iter().map(property).collect();
    notes.sort_by_key(|&(name, _)| (name == "C", name));
    let played = record
        .move_at(node)
        .map(|played| (letter(played.color()), played.point().map_or(String::new(), letters)));
    if node != record.root() {
        return played.into_iter().chain(notes).collect();
    }
    // The file's own words for the rule and the result stand, unless those have been changed.
    let keeps_rule = record
        .property("RU")
        .is_some_and(|name| record.rule.is_none() || rule_names::parse(&name) == record.rule);
    let keeps_result =
        record.property("RE").is_some_and(|text| values::outcome(&text) == record.outcome);
    notes.retain(|&(name, _)| (name != "RU" || keeps_rule) && (name != "RE" || keeps_result));
    let (width, height) = (record.size().width(), record.size().height());
    let heading = [
        ("AP", record.property("AP").map_or("Tengen", |_| "").to_owned()),
        ("SZ", if width == height { width.to_string() } else { format!("{width}:{height}") }),
        (
            "RU",
            record
                .rule
                .filter(|_| !keeps_rule)
                .map_or(String::new(), |rule| rule.code().to_string()),
        ),
        ("PB", escape(&record.players[0])),
        ("PW", escape(&record.players[1])),
        ("RE", record.outcome.filter(|_| !keeps_result).map_or("", values::result).to_owned()),
    ];
    heading.into_iter().filter(|(_, value)| !value.is_empty()).chain(notes).collect()
}

fn property(note: &Note) -> (&str, String) {
    let area = |&[from, to]: &[Point; 2]| {
        if from == to { letters(from) } else { format!("{}:{}", letters(from), letters(to)) }
    };
    match note {
        Note::Comment(text) => ("C", escape(text)),
        Note::Label(point, text) => {
            ("LB", format!("{}:{}", letters(*point), escape(text).replace(':', "\\:")))
        }
        Note::Mark(name, corners) => (name, area(corners)),
        Note::Setup(color, corners) => {
            (color.map_or("AE", |color| ["AB", "AW"][color as usize]), area(corners))
        }
        Note::Turn(color) => ("PL", letter(*color).to_owned()),
        Note::Offer(point) => ("5A", letters(*point)),
        Note::Milliseconds(time) => (TIME, time.to_string()),
        Note::Property(property) => (&property.0, property.1.clone()),
    }
}

fn letter(color: Color) -> &'static str {
    ["B", "W"][color as usize]
}
