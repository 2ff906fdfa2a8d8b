//! Writing records, and saying what a format has no place for.

use anyhow::{Result, bail, ensure};

use super::{
    Hints, Move, NodeId, Note, Record, RecordError, moves, psq, renlib, sav, sgf, tree::rectangle,
};
use crate::game::{Color, Point, Size};

/// A format that Tengen writes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Format {
    /// The only one that holds everything.
    Sgf,
    /// Piskvork's: one line, with names and times.
    Psq,
    /// RenLib's .lib: a tree with comments and labels, on 15x15.
    RenLib,
    /// RenLib's .pos: one line, on 15x15.
    Pos,
    /// Yixin-Board's .sav: one line.
    Sav,
    /// One line as text, such as `h8i9`, with rows counted from the bottom.
    Moves,
}

/// A record as the contents of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The contents.
    pub bytes: Vec<u8>,
    /// What the format could not hold.
    pub warnings: Vec<String>,
}

impl Format {
    const EXTENSIONS: [(Self, &str); 6] = [
        (Self::Sgf, "sgf"),
        (Self::Psq, "psq"),
        (Self::RenLib, "lib"),
        (Self::Pos, "pos"),
        (Self::Sav, "sav"),
        (Self::Moves, "txt"),
    ];

    /// From a file's extension, without the dot and in either case. A list of moves is `txt`.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::EXTENSIONS
            .into_iter()
            .find(|known| known.1.eq_ignore_ascii_case(extension))
            .map(|known| known.0)
    }

    /// The other way round.
    pub fn extension(self) -> &'static str {
        Self::EXTENSIONS[self as usize].1
    }

    fn holds(self, part: &str) -> bool {
        match self {
            Self::Sgf => true,
            Self::Psq => ["the players", "times", "the size"].contains(&part),
            Self::RenLib => ["variations", "comments", "labels", "marked moves"].contains(&part),
            Self::Sav => part == "the size",
            Self::Pos | Self::Moves => false,
        }
    }
}

impl Record {
    /// It fails only if the format has no such size of board, or no room for so long a line.
    pub fn write(&self, format: Format) -> Result<Written, RecordError> {
        Ok(write_all(std::slice::from_ref(self), format, Hints::default())?)
    }

    /// The kinds of thing that it holds, beyond one line of moves on 15x15.
    fn parts(&self) -> impl Iterator<Item = &'static str> {
        let heading = [
            (self.players.iter().any(|name| !name.is_empty()), "the players"),
            (self.outcome.is_some(), "the result"),
            (self.rule.is_some(), "the rule"),
            (self.size() != Size::STANDARD, "the size"),
            (self.nodes().any(|node| self.next_sibling(node).is_some()), "variations"),
        ];
        let notes = self.nodes().flat_map(|node| self.notes(node)).filter_map(|note| {
            Some(match note {
                Note::Comment(_) => "comments",
                Note::Label(..) => "labels",
                Note::Mark(..) => "marks",
                Note::Offer(_) => "offered fifth moves",
                Note::Milliseconds(_) => "times",
                Note::Setup(..) | Note::Turn(_) => return None,
                Note::Property(property) => match property.0.as_str() {
                    "EV" => "the event",
                    "DT" => "the date",
                    "RU" => "the rule",
                    "RE" => "the result",
                    renlib::MARKED | renlib::START => "marked moves",
                    _ => "other SGF properties",
                },
            })
        });
        heading.into_iter().filter_map(|(is_held, part)| is_held.then_some(part)).chain(notes)
    }

    /// The same tree as every format but SGF needs it: nothing but moves, by each side in turn.
    fn alternating(&self, warn: &mut impl FnMut(&str)) -> Result<Self> {
        let mut plain = Self::new(self.size());
        plain.players = self.players.clone();
        let mut places: Vec<Option<NodeId>> = Vec::with_capacity(self.nodes().len());
        for node in self.nodes() {
            let mut place =
                self.parent(node).map_or(Some(plain.root()), |parent| places[parent.0 as usize]);
            if self.notes(node).iter().any(|note| matches!(note, Note::Setup(..))) {
                if place == Some(plain.root())
                    && self.depth(node) <= 1
                    && self.parent(node).is_none_or(|root| self.children(root).count() == 1)
                {
                    warn("the set-up stones are written as moves");
                    place = Some(self.set_out(node, &mut plain)?);
                } else if place.take().is_some() {
                    warn("each line is cut where stones are added or removed");
                }
            }
            if let Some(place) = &mut place {
                if let Some(played) = self.move_at(node) {
                    *place = plain
                        .turn_to(*place, played.color())
                        .and_then(|at| plain.add_move(at, played))?;
                }
                for note in self.notes(node) {
                    match note {
                        Note::Comment(text) => plain.add_comment(*place, text),
                        Note::Turn(color) if self.move_at(node).is_none() => {
                            *place = plain.turn_to(*place, *color)?
                        }
                        other => plain.note(*place, other.clone()),
                    }
                }
            }
            places.push(place);
        }
        Ok(plain)
    }

    /// Plays the stones that a node sets up on an empty board.
    fn set_out(&self, node: NodeId, plain: &mut Self) -> Result<NodeId> {
        let mut stones = std::collections::BTreeMap::new();
        for note in self.notes(node) {
            if let &Note::Setup(color, corners) = note {
                stones.extend(rectangle(corners).map(|point| (point, color)));
            }
        }
        let [black, white] = Color::BOTH.map(|color| -> Vec<Point> {
            stones.iter().filter(|stone| *stone.1 == Some(color)).map(|stone| *stone.0).collect()
        });
        let plies = (2 * black.len()).saturating_sub(1).max(2 * white.len());
        let points = (0..plies).map(|ply| [&black, &white][ply % 2].get(ply / 2).copied());
        Ok(plain.add_line(plain.root(), Color::Black, points)?)
    }

    /// In an alternating tree, adds a pass if that is what it takes to give a side the move.
    fn turn_to(&mut self, node: NodeId, color: Color) -> Result<NodeId, crate::game::InvalidInput> {
        if Color::of_move(self.depth(node)) == color {
            Ok(node)
        } else {
            self.add_move(node, Move::Pass(!color))
        }
    }
}

/// Only SGF and lists of moves take more than one record.
pub(crate) fn write_all(records: &[Record], format: Format, hints: Hints) -> Result<Written> {
    let (mut bytes, mut lost, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let mut warn = |warning: &str| {
        if !warnings.iter().any(|known| known == warning) {
            warnings.push(warning.to_owned());
        }
    };
    let name = format.extension();
    if records.len() > 1 && !matches!(format, Format::Sgf | Format::Moves) {
        bail!("a .{name} holds one game, and there are {}", records.len());
    }
    for record in records {
        if format == Format::Sgf {
            bytes.extend(sgf::write(record).into_bytes());
            continue;
        }
        let size = record.size();
        ensure!(
            size == Size::STANDARD || !matches!(format, Format::RenLib | Format::Pos),
            "a .{name} is always 15x15, and this board is {size}"
        );
        for part in record.parts() {
            if !format.holds(part) && !lost.contains(&part) {
                lost.push(part);
            }
        }
        let plain = record.alternating(&mut warn)?;
        let line: Vec<_> =
            plain.main_line().filter_map(|node| plain.move_at(node)).map(Move::point).collect();
        let stones: Vec<Point> = line.iter().map_while(|&point| point).collect();
        if stones.len() < line.len() && matches!(format, Format::Psq | Format::Sav) {
            warn(&format!("a .{name} has no pass, so the game is cut at its first"));
        }
        bytes.extend(match format {
            Format::Psq => psq::write(&plain).into_bytes(),
            Format::RenLib => renlib::write_library(&plain, hints.encoding, &mut warn)?,
            Format::Pos => renlib::write_pos(&line)?,
            Format::Sav => sav::write(size, &stones).into_bytes(),
            Format::Moves | Format::Sgf => moves::write(&line, size, hints.rows).into_bytes(),
        });
    }
    if !lost.is_empty() {
        warn(&format!("a .{name} has no place for: {}", lost.join(", ")));
    }
    Ok(Written { bytes, warnings })
}
