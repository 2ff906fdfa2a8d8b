//! A game: legal moves in order, black first, and its result.

use anyhow::{Context, Result};

use super::{Color, Illegal, Point, Position, Rule, Size, Square};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    Win(Color),
    Draw,
}

impl Outcome {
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
        Self { position: Position::new(rule, size), moves: Vec::new(), outcome: None }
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
        if self.position.would_win(point, mover) {
            self.outcome = Some(Outcome::Win(mover));
        } else if self.moves.len() == self.position.size().area() {
            self.outcome = Some(Outcome::Draw);
        } else if self.position.rule.has_fouls(!mover)
            && self.position.legal_moves().next().is_none()
        {
            // There is no passing, so black would have to foul.
            self.outcome = Some(Outcome::Win(mover));
        }
        Ok(())
    }

    pub fn undo(&mut self) -> Option<Point> {
        let point = self.moves.pop()?;
        self.position.set(point, Square::Empty);
        self.position.to_move = !self.to_move();
        self.outcome = None;
        Some(point)
    }
}
