//! Each move of a game, beside the best one.

use anyhow::{Result, ensure};

use crate::{
    engine::Engine,
    game::{
        Color, Game, Outcome, Point, Position,
        opening::{self, Area, OpeningRule},
    },
    record::{NodeId, Step},
    search::{Limits, Line, Observer, Score},
};

/// The fall in the mover's win rate that makes a move a mistake.
const MISTAKE: f32 = 0.15;
const LONGEST_LINE: usize = 40;

#[derive(Default)]
pub struct Review {
    pub moves: Vec<ReviewedMove>,
}

pub struct ReviewedMove {
    pub node: NodeId,
    pub color: Color,
    /// `None` is a pass.
    pub point: Option<Point>,
    /// For the mover, counted from before the move.
    pub score: Score,
    /// Never worse than the move played, which it may begin with.
    pub best: Line,
    /// Whether the opening rule forced it, or had it played for balance rather than to win.
    pub is_by_rule: bool,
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
        !self.is_by_rule && self.best.score.win_rate() - self.score.win_rate() >= MISTAKE
    }
}

impl Review {
    /// Works back from the end, so that each search knows what became of the move played.
    /// `limits` is called once for each move.
    /// After an error it can be called again, and goes on from where it was.
    pub(crate) fn complete(
        &mut self,
        steps: &[Step],
        opening_rule: Option<OpeningRule>,
        engine: &mut Engine,
        mut limits: impl FnMut() -> Limits,
        observer: &dyn Observer,
    ) -> Result<()> {
        let moves = &mut self.moves;
        for (number, step) in steps.iter().enumerate().rev().skip(moves.len()) {
            let (limits, after) = (limits(), step.after());
            // A set-up between two moves leaves the later one no guide to the earlier.
            let (score, sequel) = match (steps.get(number + 1), moves.first()) {
                (Some(next), Some(ReviewedMove { best, .. })) if next.before == after => {
                    (best.score, best.moves.clone())
                }
                _ => judge(after, engine, &limits, observer)?,
            };
            let score = (-score).delayed(1);
            // The move played is already judged, and more deeply than this search could.
            let time = limits.time.map(|time| time.again());
            let (area, is_by_rule) = opening_rule
                .map_or((Area::Anywhere, false), |rule| ruling(rule, step.before.stone_count()));
            let barred = step
                .before
                .size()
                .points()
                .filter(|&point| !area.contains(point, step.before.size()));
            let limits = Limits { excluded: barred.chain(step.point).collect(), time, ..limits };
            let other = engine.think(&step.before, &limits, observer)?.lines.remove(0);
            ensure!(!observer.should_stop(), "the review was stopped");
            let is_better = other.score > score && step.before.check_move(other.moves[0]).is_ok();
            let best = match step.point {
                Some(point) if !is_better || other.moves[0] == point => Line {
                    score,
                    moves: [point].into_iter().chain(sequel).take(1 + LONGEST_LINE).collect(),
                },
                _ => Line { score: other.score.max(score), ..other },
            };
            moves.insert(
                0,
                ReviewedMove {
                    node: step.node,
                    color: step.color(),
                    point: step.point,
                    score,
                    best,
                    is_by_rule,
                },
            );
        }
        // A record does not say whether two stones were added under swap2, but they leave an even game.
        if opening_rule == Some(OpeningRule::Swap2)
            && moves.get(4).is_some_and(|fifth| (fifth.score.win_rate() - 0.5).abs() < MISTAKE)
        {
            moves[3..5].iter_mut().for_each(|step| step.is_by_rule = true);
        }
        Ok(())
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

/// Where the stone after so many may go, and whether the rule, more than the player, chose it.
fn ruling(rule: OpeningRule, stones: usize) -> (Area, bool) {
    let script = rule.script().iter().enumerate();
    let mut placings =
        script.filter(|(_, step)| matches!(step, opening::Step::Stone(..) | opening::Step::Keep));
    match placings.nth(stones) {
        Some((place, &opening::Step::Stone(_, area))) => {
            let is_free =
                rule.script()[place..].iter().all(|step| matches!(step, opening::Step::Stone(..)));
            (area, !is_free || area == Area::Within(0))
        }
        other => (Area::Anywhere, other.is_some()),
    }
}

/// The score of the side to move, and the play to come.
fn judge(
    position: Position,
    engine: &mut Engine,
    limits: &Limits,
    observer: &dyn Observer,
) -> Result<(Score, Vec<Point>)> {
    let game = Game::from_position(position);
    Ok(match game.outcome() {
        Some(Outcome::Win(winner)) if winner == game.to_move() => (Score::win_in(0), Vec::new()),
        Some(Outcome::Win(_)) => (Score::loss_in(0), Vec::new()),
        Some(Outcome::Draw) => (Score::EVEN, Vec::new()),
        None => {
            let Line { score, moves } =
                engine.think(game.position(), limits, observer)?.lines.remove(0);
            (score, moves)
        }
    })
}
