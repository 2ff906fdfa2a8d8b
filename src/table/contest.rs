//! A game of either kind behind one face, so that the rest of the server need not care which.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::connect4::{self, Allowance, Cell, Frame};
use crate::{
    engine::{Engine, Level},
    game::{Color, Game, Illegal, Outcome, Point, Rule, Size},
    net::Weights,
    search::{Budget, Limits, Observer},
};

const TABLE_BYTES: usize = 32 << 20;
const THINKING_TIME: Duration = Duration::from_secs(1);
/// Connect Four's playouts at each level.
const PLAYOUTS: [u32; 6] = [1, 12, 60, 400, 4000, 200_000];

/// What is played, and on what. This is stored as JSON.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(tag = "game", rename_all = "lowercase")]
pub enum Setup {
    Gomoku {
        rule: Rule,
        size: Size,
    },
    /// `blocked` is `[x, y]`, from the top left like any point.
    Connect4 {
        size: Size,
        blocked: Option<[usize; 2]>,
    },
}

impl Setup {
    pub fn size(self) -> Size {
        let (Self::Gomoku { size, .. } | Self::Connect4 { size, .. }) = self;
        size
    }

    /// Draws the blocked cell for a new game, if it has one.
    pub fn dealt(self) -> Self {
        let Self::Connect4 { size, .. } = self else { return self };
        let sides = [size.width(), size.height()];
        let blocked = (!Frame::is_classic(sides[0], sides[1]))
            .then(|| sides.map(|side| rand::random_range(0..side)));
        Self::Connect4 { size, blocked }
    }
}

#[derive(Clone)]
pub enum Contest {
    Gomoku(Box<Game>),
    Connect4 { frame: Box<Frame>, size: Size, moves: Vec<Point> },
}

impl Contest {
    pub fn new(setup: Setup, moves: &[Point]) -> Result<Self> {
        let mut contest = match setup {
            Setup::Gomoku { rule, size } => Self::Gomoku(Game::new(rule, size).into()),
            Setup::Connect4 { size, blocked } => {
                let blocked = blocked.map(|[x, y]| (x, (size.height() - 1).wrapping_sub(y)));
                Self::Connect4 {
                    frame: Frame::new(size.width(), size.height(), blocked)?.into(),
                    size,
                    moves: Vec::new(),
                }
            }
        };
        moves.iter().try_for_each(|&point| contest.play(point))?;
        Ok(contest)
    }

    /// In Connect Four, any point stands for its column.
    pub fn play(&mut self, point: Point) -> Result<()> {
        match self {
            Self::Gomoku(game) => game.play(point)?,
            Self::Connect4 { frame, size, moves } => {
                ensure!(!frame.is_over(), Illegal::GameOver(point));
                moves.push(landing(frame, *size, point.x()).context("that column is full")?);
                frame.play(point.x());
            }
        }
        Ok(())
    }

    pub fn moves(&self) -> &[Point] {
        match self {
            Self::Gomoku(game) => game.moves(),
            Self::Connect4 { moves, .. } => moves,
        }
    }

    pub fn to_move(&self) -> Color {
        match self {
            Self::Gomoku(game) => game.to_move(),
            Self::Connect4 { frame, .. } => Color::of_move(frame.mover()),
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Gomoku(game) => game.outcome(),
            Self::Connect4 { frame, .. } => frame.is_over().then(|| {
                frame.winner().map_or(Outcome::Draw, |winner| Outcome::Win(Color::of_move(winner)))
            }),
        }
    }

    pub fn winning_line(&self) -> Vec<Point> {
        let Some(&last) = self.moves().last() else { return Vec::new() };
        match self {
            Self::Gomoku(game) => {
                game.position().winning_line(last, !game.to_move()).unwrap_or_default()
            }
            Self::Connect4 { frame, size, .. } => {
                let line = frame.line_through((last.x(), size.height() - 1 - last.y()));
                line.into_iter().map(|cell| point_of(cell, *size)).collect()
            }
        }
    }

    /// The points forbidden to the side to move.
    pub fn fouls(&self) -> Vec<Point> {
        match self {
            Self::Gomoku(game) if game.to_move() == Color::Black && game.outcome().is_none() => {
                game.position().fouls()
            }
            _ => Vec::new(),
        }
    }

    /// The computer's move in a game that is not over. It needs a search thread's stack.
    pub fn choose(
        &self,
        level: Level,
        weights: Arc<Weights>,
        observer: &dyn Observer,
    ) -> Result<Point> {
        let Self::Gomoku(game) = self else {
            return Ok(self.rank_columns(level).first().context("the game is over")?.0);
        };
        let limits = Limits { time: Some(Budget::at_most(THINKING_TIME)), ..Limits::default() };
        let report = Engine::new(weights, TABLE_BYTES).play(
            game.position(),
            &limits,
            level,
            &mut rand::rng(),
            observer,
        )?;
        Ok(report.best_move())
    }

    /// Connect Four's sensible moves, best first, with their win rates.
    pub fn rank_columns(&self, level: Level) -> Vec<(Point, f32)> {
        let Self::Connect4 { frame, size, .. } = self else { return Vec::new() };
        let allowance = Allowance {
            playouts: PLAYOUTS[usize::from(level.number()) - 1],
            time: THINKING_TIME / 2,
        };
        let ranked =
            connect4::rank_columns(frame, allowance, &mut rand::make_rng::<rand::rngs::SmallRng>());
        ranked
            .into_iter()
            .filter_map(|(column, rate)| Some((landing(frame, *size, column)?, rate)))
            .collect()
    }
}

fn landing(frame: &Frame, size: Size, column: usize) -> Option<Point> {
    frame.landing(column).map(|row| point_of((column, row), size))
}

fn point_of((column, row): Cell, size: Size) -> Point {
    Point::new(column, size.height() - 1 - row)
}
