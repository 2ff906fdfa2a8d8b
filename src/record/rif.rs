//! renju.net's database: one XML file, whose games name their players and tournaments by id.

use std::collections::HashMap;

use anyhow::{Context, Result};
use quick_xml::{Reader, events::Event};

use super::{Note, Record, moves, read::Sink, rule_names};
use crate::game::{Color, Outcome, Size, notation::Rows};

/// An element's attributes, and for a game the text of its children too.
type Fields = HashMap<String, String>;

pub fn read(text: &str, sink: Sink) -> Result<()> {
    let mut known: HashMap<(&str, String), Fields> = HashMap::new();
    // The games need not come last, so what they refer to is read first. A fault shows next time.
    let _ = each_element(text, &["player", "tournament", "rule"], &mut |kind, fields| {
        if let Some(id) = fields.get("id") {
            known.insert((kind, id.clone()), fields);
        }
        Ok(())
    });
    let mut is_refused = false;
    let read = each_element(text, &["game"], &mut |_, fields| {
        let game = game(&fields, &known)
            .with_context(|| format!("id {}", fields.get("id").map_or("?", |id| id)));
        sink(game).inspect_err(|_| is_refused = true)
    });
    read.or_else(|fault| if is_refused { Err(fault) } else { sink(Err(fault)) })
}

fn each_element(
    text: &str,
    kinds: &[&'static str],
    each: &mut dyn FnMut(&'static str, Fields) -> Result<()>,
) -> Result<()> {
    let (mut reader, mut open) = (Reader::from_str(text), None::<(&str, Fields)>);
    reader.config_mut().expand_empty_elements = true;
    // People type a bare ampersand into names.
    let plain = |raw: &str| quick_xml::escape::unescape(raw).map_or(raw.to_owned(), String::from);
    loop {
        let event = reader.read_event().map_err(anyhow::Error::from);
        match event.with_context(|| format!("byte {}", reader.error_position()))? {
            Event::Start(element) => {
                let name = element.name();
                if let Some((_, fields)) = &mut open {
                    let raw = reader.read_text(name)?;
                    fields.insert(name.as_ref().to_lowercase(), plain(raw.trim()));
                } else if let Some(kind) =
                    kinds.iter().find(|kind| kind.eq_ignore_ascii_case(name.as_ref()))
                {
                    let mut attributes = element.attributes();
                    let fields = attributes
                        .with_checks(false)
                        .flatten()
                        .map(|it| (it.key.as_ref().to_lowercase(), plain(&it.value)));
                    open = Some((kind, fields.collect()));
                }
            }
            Event::End(_) => open.take().map_or(Ok(()), |(kind, fields)| each(kind, fields))?,
            Event::Eof => return open.map_or(Ok(()), |_| Err(anyhow::anyhow!("it is cut short"))),
            _ => {}
        }
    }
}

fn game(fields: &Fields, known: &HashMap<(&str, String), Fields>) -> Result<Record> {
    let own = |name: &str| fields.get(name).map_or("", String::as_str);
    let linked = |kind, id: &str, name: &str| {
        known
            .get(&(kind, id.to_owned()))
            .and_then(|fields| fields.get(name))
            .map_or("", String::as_str)
    };
    let tournament = |name| linked("tournament", own("tournament"), name);
    let rule = linked(
        "rule",
        if own("rule").is_empty() { tournament("rule") } else { own("rule") },
        "name",
    );

    let mut record = Record::new(Size::STANDARD);
    let root = record.root();
    record.add_line(
        root,
        Color::Black,
        moves::parse(own("move"), Size::STANDARD, Rows::Bottom)?,
    )?;
    record.rule = rule_names::parse(rule);
    record.players = ["black", "white"].map(|color| {
        ["name", "surname"]
            .map(|part| linked("player", own(color), part))
            .join(" ")
            .trim()
            .to_owned()
    });
    record.outcome = match own("bresult") {
        "1" => Some(Outcome::Win(Color::Black)),
        "0" => Some(Outcome::Win(Color::White)),
        "0.5" => Some(Outcome::Draw),
        _ => None,
    };
    record.add_comment(root, own("info"));
    let properties = [
        ("RU", rule),
        ("EV", tournament("name")),
        ("DT", tournament("start")),
        ("RO", own("round")),
        ("SWAP", own("swap")),
    ];
    properties.into_iter().for_each(|(name, text)| record.add_property(root, name, text));
    match moves::parse(own("alt"), Size::STANDARD, Rows::Bottom) {
        Ok(offers) => {
            offers.into_iter().flatten().for_each(|point| record.note(root, Note::Offer(point)))
        }
        Err(_) => record.add_property(root, "ALT", own("alt")),
    }
    Ok(record)
}
