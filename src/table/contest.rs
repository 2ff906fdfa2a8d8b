//! A game of either kind behind one face, so that the rest of the room need not care which.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    answer::FoulView,
    connect4::{self, Allowance, Cell, Frame},
};
use crate::{
    engine::{Engine, Level, Purse},
    game::{
        Color, Game, Illegal, Outcome, Point, Rule, Size,
        opening::{Action, Opening, OpeningRule, Player},
    },
    platform::fresh_rng,
    search::{Budget, Limits, Observer},
};

const THINKING_TIME: Duration = Duration::from_secs(1);
/// Connect Four's playouts at each level.
const PLAYOUTS: [u32; 6] = [1, 12, 60, 400, 4000, 200_000];

/// What is played, and on what. This is stored as JSON.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "game", rename_all = "lowercase")]
pub enum Setup {
    Gomoku {
        rule: Rule,
        size: Size,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opening: Option<OpeningRule>,
    },
    /// `blocked` is `[x, y]`, from the top left like any point.
    Connect4 { size: Size, blocked: Option<[usize; 2]> },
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
            .then(|| sides.map(|side| fresh_rng().random_range(0..side)));
        Self::Connect4 { size, blocked }
    }

    pub fn without_opening_rule(self) -> Self {
        let Self::Gomoku { rule, size, .. } = self else { return self };
        Self::Gomoku { rule, size, opening: None }
    }
}

#[derive(Clone)]
pub struct Contest {
    board: Board,
    /// It stays once it is over, to say who has which colour.
    opening: Option<Box<Opening>>,
    /// Every decision and move, and whose it was.
    log: Vec<(Player, Action)>,
}

#[derive(Clone)]
enum Board {
    Gomoku(Box<Game>),
    Connect4 { frame: Box<Frame>, size: Size, moves: Vec<Point> },
}

impl From<Game> for Contest {
    fn from(game: Game) -> Self {
        Self { board: Board::Gomoku(game.into()), opening: None, log: Vec::new() }
    }
}

impl Contest {
    pub fn new(setup: Setup, actions: impl IntoIterator<Item = Action>) -> Result<Self> {
        let mut contest = match setup {
            Setup::Gomoku { rule, size, opening } => {
                let opening =
                    opening.map(|opening| Opening::new(opening, rule, size)).transpose()?;
                Self { opening: opening.map(Box::new), ..Game::new(rule, size).into() }
            }
            Setup::Connect4 { size, blocked } => {
                let blocked = blocked.map(|[x, y]| (x, (size.height() - 1).wrapping_sub(y)));
                let frame = Frame::new(size.width(), size.height(), blocked)?.into();
                Self {
                    board: Board::Connect4 { frame, size, moves: Vec::new() },
                    opening: None,
                    log: Vec::new(),
                }
            }
        };
        actions.into_iter().try_for_each(|action| contest.act(action))?;
        Ok(contest)
    }

    /// In Connect Four, any point stands for its column.
    pub fn act(&mut self, mut action: Action) -> Result<()> {
        let actor = self.actor();
        match (
            &mut self.board,
            self.opening.as_mut().filter(|opening| opening.task().is_some()),
            &mut action,
        ) {
            (Board::Gomoku(game), Some(opening), _) => {
                opening.apply(action)?;
                **game = opening.game().clone();
            }
            (Board::Gomoku(game), None, Action::Place(point)) => game.play(*point)?,
            (Board::Connect4 { frame, size, moves }, _, Action::Place(point)) => {
                ensure!(!frame.is_over(), Illegal::GameOver(*point));
                *point = landing(frame, *size, point.x()).context("that column is full")?;
                moves.push(*point);
                frame.play(point.x());
            }
            _ => anyhow::bail!("the opening is over"),
        }
        self.log.push((actor, action));
        Ok(())
    }

    pub fn log(&self) -> &[(Player, Action)] {
        &self.log
    }

    pub fn game(&self) -> Option<&Game> {
        match &self.board {
            Board::Gomoku(game) => Some(game),
            Board::Connect4 { .. } => None,
        }
    }

    /// While it is under way.
    pub fn opening(&self) -> Option<&Opening> {
        self.opening.as_deref().filter(|opening| opening.task().is_some())
    }

    pub fn offers(&self) -> &[Point] {
        self.opening.as_ref().map_or(&[], |opening| opening.offers())
    }

    pub fn moves(&self) -> &[Point] {
        match &self.board {
            Board::Gomoku(game) => game.moves(),
            Board::Connect4 { moves, .. } => moves,
        }
    }

    /// The colour of the next stone.
    pub fn to_move(&self) -> Color {
        match &self.board {
            Board::Gomoku(game) => game.to_move(),
            Board::Connect4 { frame, .. } => Color::of_move(frame.mover()),
        }
    }

    pub fn color_of(&self, player: Player) -> Color {
        self.opening
            .as_ref()
            .map_or(Color::of_move(player as usize), |opening| opening.color_of(player))
    }

    pub fn actor(&self) -> Player {
        let mover = if self.color_of(Player::First) == self.to_move() {
            Player::First
        } else {
            Player::Second
        };
        self.opening().map_or(mover, Opening::actor)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match &self.board {
            Board::Gomoku(game) => game.outcome(),
            Board::Connect4 { frame, .. } => frame.is_over().then(|| {
                frame.winner().map_or(Outcome::Draw, |winner| Outcome::Win(Color::of_move(winner)))
            }),
        }
    }

    pub fn winning_line(&self) -> Vec<Point> {
        let Some(&last) = self.moves().last() else { return Vec::new() };
        match &self.board {
            Board::Gomoku(game) => {
                game.position().winning_line(last, !game.to_move()).unwrap_or_default()
            }
            Board::Connect4 { frame, size, .. } => {
                let line = frame.line_through((last.x(), size.height() - 1 - last.y()));
                line.into_iter().map(|cell| point_of(cell, *size)).collect()
            }
        }
    }

    /// The points forbidden to the side to move.
    pub fn fouls(&self) -> Vec<FoulView> {
        let Some(game) =
            self.game().filter(|game| game.to_move() == Color::Black && game.outcome().is_none())
        else {
            return Vec::new();
        };
        let view = |point| {
            game.position().explain_foul(point).map(|(kind, lines)| FoulView {
                point,
                kind: kind.to_string(),
                lines,
            })
        };
        game.position().fouls().into_iter().filter_map(view).collect()
    }

    /// The computer's next decision or move, in a game that is not over.
    pub fn choose(
        &self,
        level: Level,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<Vec<Action>> {
        let limits = Limits { time: Some(Budget::at_most(THINKING_TIME)), ..Limits::default() };
        let point = match (self.opening(), self.game()) {
            (Some(opening), _) => {
                // A weak level prepares its openings no better than it plays.
                let nodes = (level != Level::FULL).then(|| 4u64.pow(3 + u32::from(level.number())));
                return Purse::new(engine, &Limits { nodes, ..limits }, observer)
                    .decide(opening, &mut fresh_rng());
            }
            (None, Some(game)) => engine
                .play(game.position(), &limits, level, &mut fresh_rng(), observer)?
                .best_move(),
            (None, None) => {
                self.rank_columns(level, THINKING_TIME / 2).first().context("the game is over")?.0
            }
        };
        Ok(vec![Action::Place(point)])
    }

    /// Connect Four's sensible moves, best first, with their win rates.
    pub fn rank_columns(&self, level: Level, time: Duration) -> Vec<(Point, f32)> {
        let Board::Connect4 { frame, size, .. } = &self.board else { return Vec::new() };
        let allowance = Allowance { playouts: PLAYOUTS[usize::from(level.number()) - 1], time };
        let ranked = connect4::rank_columns(frame, allowance, &mut fresh_rng());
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
