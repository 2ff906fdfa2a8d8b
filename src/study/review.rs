//! Each move of a game, beside the best one.

use anyhow::{Result, ensure};

use crate::{
    engine::Engine,
    game::{Color, Game, Outcome, Point},
    search::{Limits, Line, Observer, Score},
};

/// The fall in the mover's win rate that makes a move a mistake.
const MISTAKE: f32 = 0.15;
const LONGEST_LINE: usize = 40;

pub struct Review {
    pub moves: Vec<ReviewedMove>,
}

pub struct ReviewedMove {
    pub color: Color,
    pub point: Point,
    /// For the mover, counted from before the move.
    pub score: Score,
    /// Never worse than the move played, which it may begin with.
    pub best: Line,
}

/// From when the game could no longer be saved.
pub struct Collapse {
    pub loser: Color,
    /// The number of moves played by then.
    pub after: usize,
}

impl ReviewedMove {
    pub fn black_win_rate(&self) -> f32 {
        if self.color == Color::Black { self.score } else { -self.score }.win_rate()
    }

    pub fn is_mistake(&self) -> bool {
        self.best.score.win_rate() - self.score.win_rate() >= MISTAKE
    }
}

impl Review {
    /// Works back from the end, so that each search knows what became of the move played.
    /// `limits` is called once before each search.
    pub fn of(
        game: &Game,
        engine: &mut Engine,
        mut limits: impl FnMut() -> Limits,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut game = game.clone();
        let mut sequel = match game.outcome() {
            Some(Outcome::Win(winner)) if winner == game.to_move() => {
                (Score::win_in(0), Vec::new())
            }
            Some(Outcome::Win(_)) => (Score::loss_in(0), Vec::new()),
            Some(Outcome::Draw) => (Score::EVEN, Vec::new()),
            None => {
                let Line { score, moves } =
                    engine.think(game.position(), &limits(), observer)?.lines.remove(0);
                (score, moves)
            }
        };
        let mut moves = Vec::new();
        while let Some(point) = game.undo() {
            let score = (-sequel.0).delayed(1);
            let played = Line { score, moves: [point].into_iter().chain(sequel.1).collect() };
            // The move played is already judged, and more deeply than this search could.
            let limits = Limits { excluded: vec![point], ..limits() };
            let other = engine.think(game.position(), &limits, observer)?.lines.remove(0);
            ensure!(!observer.should_stop(), "the review was stopped");
            let is_better = other.moves[0] != point && other.score > score;
            let best = if is_better && game.position().check_move(other.moves[0]).is_ok() {
                other
            } else {
                played
            };
            sequel = (best.score, best.moves.iter().copied().take(LONGEST_LINE).collect());
            moves.push(ReviewedMove { color: game.to_move(), point, score, best });
        }
        moves.reverse();
        Ok(Self { moves })
    }

    /// `None` unless the game ends in a proven win.
    pub fn collapse(&self) -> Option<Collapse> {
        let last = self.moves.last().filter(|last| last.score.is_proven())?;
        let loser = if last.score.is_loss() { last.color } else { !last.color };
        let is_lost = |step: &ReviewedMove, score: Score| {
            if step.color == loser { score.is_loss() } else { score.is_win() }
        };
        let was_open =
            |step: &ReviewedMove| !is_lost(step, step.score) || !is_lost(step, step.best.score);
        Some(Collapse {
            loser,
            after: self.moves.iter().rposition(was_open).map_or(0, |index| index + 1),
        })
    }
}
