//! The score sheet of one game of a match.

use std::time::Duration;

use anyhow::Result;

use super::{
    folder::{GameRecord, Reason},
    plan::{Fixture, Plan},
};
use crate::game::{Color, Game, Illegal, Outcome, Point, notation::format_pos, opening::Action};

pub struct Sheet<'a> {
    plan: &'a Plan,
    pub fixture: Fixture,
    /// How many of the moves are the opening's.
    pub opening: usize,
    /// Under an opening rule.
    pub decisions: Vec<Action>,
    game: Game,
    milliseconds: Vec<u64>,
    scores: Vec<Option<String>>,
}

impl<'a> Sheet<'a> {
    pub fn new(plan: &'a Plan, fixture: Fixture) -> Result<Self> {
        let game = Game::from_moves(plan.rule, plan.size, &plan.opening(&fixture)?)?;
        let opening = game.moves().len();
        let (milliseconds, scores) = (vec![0; opening], vec![None; opening]);
        Ok(Self { plan, fixture, opening, decisions: Vec::new(), game, milliseconds, scores })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn is_over(&self) -> bool {
        self.game.outcome().or_else(|| self.plan.adjudication.verdict(&self.scores)).is_some()
            || self.plan.draw_after.is_some_and(|stones| self.game.moves().len() >= stones)
    }

    pub fn play(
        &mut self,
        point: Point,
        time: Duration,
        score: Option<String>,
    ) -> Result<(), Illegal> {
        self.game.play(point)?;
        self.milliseconds.push(time.as_millis() as u64);
        self.scores.push(score);
        Ok(())
    }

    /// `forfeit` names the loser, if the game did not end on the board.
    pub fn into_record(
        self,
        black_side: usize,
        forfeit: Option<(Color, Reason, String)>,
    ) -> GameRecord {
        let last = self.game.moves().last().copied().unwrap_or_default();
        let (outcome, reason, detail) = match (forfeit, self.game.outcome()) {
            (Some((loser, reason, detail)), _) => (Outcome::Win(!loser), reason, detail),
            (None, Some(outcome @ Outcome::Win(winner)))
                if !self.game.position().would_win(last, winner) =>
            {
                (outcome, Reason::Foul, "every empty point is a foul".to_owned())
            }
            (None, Some(outcome @ Outcome::Win(_))) => (outcome, Reason::Five, String::new()),
            (None, Some(Outcome::Draw)) => (Outcome::Draw, Reason::Full, String::new()),
            (None, None) => match self.plan.adjudication.verdict(&self.scores) {
                Some(outcome) => (outcome, Reason::Adjudicated, String::new()),
                None => (Outcome::Draw, Reason::Limit, String::new()),
            },
        };
        GameRecord {
            game: self.fixture.game,
            black: self.fixture.engines[black_side],
            white: self.fixture.engines[1 - black_side],
            winner: outcome.into(),
            reason,
            detail,
            opening: self.opening,
            decisions: self.decisions,
            moves: format_pos(self.game.moves(), ""),
            ms: self.milliseconds,
            scores: self.scores,
        }
    }
}
