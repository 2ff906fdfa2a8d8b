//! A game: legal moves in order, and its result.

use std::fmt;

use anyhow::{Context, Result};

use super::{Color, Illegal, Point, Position, Rule, Size, Square};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    Win(Color),
    Draw,
}

/// `draw`, or the winner's colour.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Win(winner) => winner.fmt(f),
            Self::Draw => f.pad("draw"),
        }
    }
}

impl Outcome {
    /// Self-play files store a result as its place in this list.
    pub const ALL: [Self; 3] = [Self::Draw, Self::Win(Color::Black), Self::Win(Color::White)];

    /// 1 for a win, ½ for a draw and 0 for a loss.
    pub fn points_for(self, color: Color) -> f32 {
        match self {
            Self::Win(winner) => f32::from(winner == color),
            Self::Draw => 0.5,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    moves: Vec<Point>,
    outcome: Option<Outcome>,
}

impl Game {
    pub fn new(rule: Rule, size: Size) -> Self {
        Self::from_position(Position::new(rule, size))
    }

    /// A game that starts from a composed position, which may already be decided.
    pub fn from_position(position: Position) -> Self {
        let winner = position.size().points().find_map(|point| {
            position.at(point).color().filter(|&color| position.would_win(point, color))
        });
        let mut game = Self { position, moves: Vec::new(), outcome: None };
        game.outcome = winner.map(Outcome::Win).or_else(|| game.stalemate());
        game
    }

    pub fn from_moves(rule: Rule, size: Size, moves: &[Point]) -> Result<Self> {
        let mut game = Self::new(rule, size);
        for (number, &point) in (1..).zip(moves) {
            game.play(point).with_context(|| format!("move {number}"))?;
        }
        Ok(game)
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    pub fn to_move(&self) -> Color {
        self.position.to_move
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Plays a legal move. An illegal one, a foul included, changes nothing.
    pub fn play(&mut self, point: Point) -> Result<(), Illegal> {
        if self.outcome.is_some() {
            return Err(Illegal::GameOver(point));
        }
        let mover = self.to_move();
        self.position.check_move(point)?;
        self.position.place(point)?;
        self.moves.push(point);
        self.outcome = if self.position.would_win(point, mover) {
            Some(Outcome::Win(mover))
        } else {
            self.stalemate()
        };
        Ok(())
    }

    /// With no legal move, a full board is a draw. Otherwise black would have to foul, as there is no passing.
    fn stalemate(&self) -> Option<Outcome> {
        self.position.legal_moves().next().is_none().then(|| {
            match self.position.points_with(Square::Empty).next() {
                Some(_) => Outcome::Win(Color::White),
                None => Outcome::Draw,
            }
        })
    }

    pub fn undo(&mut self) -> Option<Point> {
        let point = self.moves.pop()?;
        self.position.set(point, Square::Empty);
        self.position.to_move = !self.to_move();
        self.outcome = None;
        Some(point)
    }
}
