//! Games and openings in the files that people keep them in.

pub mod choices;
pub mod openings;
pub mod psq;
pub mod sgf;
mod text;

use std::path::Path;

use anyhow::{Context, Result};

use crate::game::{Color, Game, Outcome, Point, Position, Rule, Size, notation::excerpt};
pub use text::read_text;

/// A game as a file tells it. Its moves are on the board, but may not be legal.
#[derive(Clone, PartialEq, Debug)]
pub struct Record {
    pub size: Size,
    pub rule: Option<Rule>,
    /// Gomocup's records name no rule, but their tournament's name suggests one.
    pub league: Option<Rule>,
    /// Black's name and white's, or empty.
    pub players: [String; 2],
    pub outcome: Option<Outcome>,
    /// Stones set out before the first move, as in a composed problem.
    pub setup: Vec<(Point, Color)>,
    pub first_mover: Color,
    pub moves: Vec<Move>,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Move {
    pub point: Point,
    pub milliseconds: u64,
}

impl Record {
    pub fn new(size: Size) -> Self {
        let (players, setup, moves) = Default::default();
        Self {
            size,
            rule: None,
            league: None,
            players,
            outcome: None,
            setup,
            first_mover: Color::Black,
            moves,
        }
    }

    pub fn of_moves(rule: Rule, size: Size, points: &[Point]) -> Self {
        let moves = points.iter().map(|&point| Move { point, milliseconds: 0 }).collect();
        Self { rule: Some(rule), moves, ..Self::new(size) }
    }

    pub fn of_position(position: &Position) -> Self {
        let size = position.size();
        let setup =
            size.points().filter_map(|point| Some((point, position.at(point).color()?))).collect();
        Self { setup, first_mover: position.to_move, ..Self::of_moves(position.rule, size, &[]) }
    }

    /// A line to know the game by, in a list.
    pub fn title(&self) -> String {
        match &self.players {
            [black, white] if black.is_empty() && white.is_empty() => {
                format!("{} moves", self.moves.len())
            }
            [black, white] => {
                format!("{} – {}, {} moves", excerpt(black), excerpt(white), self.moves.len())
            }
        }
    }

    /// Decides the rule, and cuts the record short of its first illegal move. `chosen` overrules
    /// the record. `notes` is told what was done.
    pub fn settle(&mut self, chosen: Option<Rule>, notes: &mut Vec<String>) -> Result<Game> {
        let rule = chosen.or(self.rule).unwrap_or_else(|| {
            let (rule, ground) = self
                .league
                .map_or((Rule::Freestyle, ""), |rule| (rule, ", from its tournament's name"));
            notes.push(format!("the record names no rule, so {rule} is assumed{ground}"));
            rule
        });
        self.rule = Some(rule);
        let mut start = Position::new(rule, self.size);
        start.to_move = self.first_mover;
        for &(point, color) in &self.setup {
            start.put(point, color.into()).context("two stones are set on one point")?;
        }
        let mut game = Game::from_position(start);
        if let Some(illegal) = self.moves.iter().find_map(|step| game.play(step.point).err()) {
            let (legal, count) = (game.moves().len(), self.moves.len());
            notes.push(format!(
                "move {} of {count} is illegal, so the game stops before it: {illegal}",
                legal + 1
            ));
            self.moves.truncate(legal);
        }
        Ok(game)
    }
}

/// Reads every game of a .psq, .rec or SGF file. The contents tell which it is, not the name.
/// `size` is for the games that state none.
pub fn read(path: &Path, size: Option<Size>) -> Result<Vec<Record>> {
    text::read_bytes(path)
        .and_then(|bytes| parse(&bytes, size))
        .with_context(|| format!("cannot read {}", path.display()))
}

pub fn parse(bytes: &[u8], size: Option<Size>) -> Result<Vec<Record>> {
    let parse_text = |text: &str| match sgf::find_start(text) {
        Some(_) if !psq::has_header(text) => sgf::parse(text, size.unwrap_or(Size::STANDARD)),
        _ => psq::parse(text, size.unwrap_or(Size::LARGE)).map(|record| vec![record]),
    };
    let [likely, fallback] = text::readings(bytes)?;
    parse_text(&likely).or_else(|error| parse_text(&fallback).map_err(|_| error))
}
