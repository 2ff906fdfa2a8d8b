//! Several records as one tree, in which equal lines are joined.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::{NodeId, Note, Record};

/// What the root says of one game, rather than of the tree.
const GAME_PROPERTIES: [&str; 14] =
    ["EV", "DT", "RO", "GN", "PC", "RE", "RU", "BR", "WR", "BT", "WT", "TE", "TM", "AP"];

impl Record {
    /// Each game's players, event and result become a comment at the end of its main line.
    pub(crate) fn merged(records: Vec<Self>) -> Result<Self> {
        let [first, _, ..] = &records[..] else {
            return Ok(records
                .into_iter()
                .next()
                .unwrap_or_else(|| Self::new(crate::game::Size::STANDARD)));
        };
        let (mut tree, mut notes) = (Self::new(first.size()), HashSet::new());
        tree.rule = records.iter().find_map(|record| record.rule);
        tree.is_size_assumed = records.iter().all(|record| record.is_size_assumed);
        // Were the roots joined, one game's set-up stones would be in every other.
        let shares_root =
            records.iter().all(|record| record.setup(record.root()).eq(first.setup(first.root())));
        for record in &records {
            ensure!(
                record.size() == tree.size(),
                "a {} board cannot be merged with a {} one",
                record.size(),
                tree.size()
            );
            if let (Some(one), Some(other)) = (record.rule, tree.rule) {
                ensure!(one == other, "a game of {one} cannot be merged with one of {other}");
            }
            let mut places: Vec<NodeId> = Vec::new();
            for node in record.nodes() {
                let place = match record.parent(node) {
                    Some(parent) => tree.join(places[parent.0 as usize], record, node)?,
                    None if shares_root || record.setup(node).next().is_none() => tree.root(),
                    None => tree.join(tree.root(), record, node)?,
                };
                for note in record.notes(node) {
                    match note {
                        Note::Property(property)
                            if node == record.root() && GAME_PROPERTIES.contains(&&*property.0) => {
                        }
                        _ if !notes.insert((place, note)) => {}
                        Note::Comment(text) => tree.add_comment(place, text),
                        _ => tree.note(place, note.clone()),
                    }
                }
                places.push(place);
            }
            tree.add_comment(places[record.end().0 as usize], &record.heading());
        }
        Ok(tree)
    }

    fn setup(&self, node: NodeId) -> impl Iterator<Item = &Note> {
        self.notes(node).iter().filter(|note| matches!(note, Note::Setup(..) | Note::Turn(_)))
    }

    /// The child that is the same as another record's node, added if there is none.
    fn join(&mut self, parent: NodeId, other: &Self, node: NodeId) -> Result<NodeId> {
        // No more are compared than a board has moves, or a crowd of set-ups would take for ever.
        let mut children = self.children(parent).take(1000);
        let known = children.find(|&child| {
            self.move_at(child) == other.move_at(node) && self.setup(child).eq(other.setup(node))
        });
        drop(children);
        Ok(known.map_or_else(|| self.add(parent, other.move_at(node)), Ok)?)
    }

    fn heading(&self) -> String {
        let players =
            self.players.iter().any(|name| !name.is_empty()).then(|| self.players.join(" – "));
        let result = self
            .outcome
            .filter(|_| self.property("RE").is_none())
            .map(|outcome| format!("result: {outcome}"));
        let properties = GAME_PROPERTIES
            .iter()
            .filter(|&&name| name != "AP")
            .filter_map(|name| self.property(name));
        players
            .into_iter()
            .chain(properties)
            .chain(result)
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(", ")
    }
}
