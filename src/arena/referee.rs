//! One game between two running engines.

use std::{fmt::Write, time::Duration};

use anyhow::Result;
use rand::seq::IndexedRandom;

use super::{
    dialect,
    folder::{GameRecord, Reason},
    plan::{Fixture, Plan},
    player::{Answer, Failure, Player},
    sheet::Sheet,
    time_control::TimeControl,
};
use crate::{
    game::{
        Color, Illegal, Point,
        notation::{excerpt, parse_numbers},
        opening::{Action, Opening, Player::First},
    },
    jobs::shard::item_rng,
};

/// A failure, and the side that it happened in.
pub type Stoppage = (usize, Failure);

pub struct Referee<'a> {
    plan: &'a Plan,
    sheet: Sheet<'a>,
    opening: Option<Opening>,
    black_side: usize,
    /// Seconds left on each side's clock. The tolerance lets one go a little below zero.
    clocks: [Option<f64>; 2],
    /// Whether each side has been sent the whole board.
    is_briefed: [bool; 2],
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, fixture: Fixture) -> Result<Self> {
        let clocks = fixture
            .engines
            .map(|engine| plan.engines[engine].tc.game.map(|time| time.as_secs_f64()));
        let sheet = Sheet::new(plan, fixture)?;
        Ok(Self {
            plan,
            sheet,
            opening: plan.first_moves()?,
            black_side: 0,
            clocks,
            is_briefed: [false; 2],
        })
    }

    /// Plays until the game is over, or an engine stops it.
    pub fn play(&mut self, players: &mut [&mut Player; 2]) -> Result<(), Stoppage> {
        if self.plan.suspend {
            players.iter_mut().for_each(|player| player.suspend());
        }
        if let Some(opening) = self.opening.take() {
            self.open(players, opening)?;
        }
        while !self.sheet.is_over() {
            let side = self.black_side ^ self.sheet.game().to_move() as usize;
            let request = self.move_request(side);
            let answer = self.ask(players, side, &request, Player::ask_move)?;
            self.accept(side, answer)?;
        }
        Ok(())
    }

    /// Side 0 is the first player.
    fn open(
        &mut self,
        players: &mut [&mut Player; 2],
        mut opening: Opening,
    ) -> Result<(), Stoppage> {
        let rng = &mut item_rng(0, self.sheet.fixture.game);
        while opening.task().is_some() {
            let side = opening.actor() as usize;
            let forfeit = |reason, detail| (side, Failure::Forfeit(reason, detail));
            let (actions, mut time) = if self.plan.engines[self.sheet.fixture.engines[side]]
                .opens_at_random
            {
                (Vec::from_iter(opening.legal_actions().choose(rng).copied()), Duration::ZERO)
            } else {
                let answer =
                    self.ask(players, side, &dialect::request(&opening), Player::ask_decision)?;
                let actions =
                    dialect::actions(&opening, &answer.text).filter(|actions| !actions.is_empty());
                (
                    actions.ok_or_else(|| {
                        forfeit(Reason::Nonsense, format!("answered {:?}", excerpt(&answer.text)))
                    })?,
                    answer.time,
                )
            };
            for action in actions {
                if opening.actor() as usize != side {
                    return Err(forfeit(
                        Reason::Illegal,
                        format!("went on with {action} in the other's turn"),
                    ));
                }
                let stone = match (opening.task(), action) {
                    (None, Action::Place(point)) => Some(point),
                    _ => {
                        opening
                            .apply(action)
                            .map_err(|error| forfeit(Reason::Illegal, error.to_string()))?;
                        self.sheet.decisions.push(action);
                        self.sheet.opening = opening.game().moves().len();
                        self.black_side = opening.color_of(First) as usize;
                        opening.game().moves().get(self.sheet.game().moves().len()).copied()
                    }
                };
                stone.map_or(Ok(()), |point| {
                    self.place(side, point, std::mem::take(&mut time), None)
                })?;
            }
        }
        Ok(())
    }

    fn move_request(&mut self, side: usize) -> String {
        let moves = self.sheet.game().moves();
        match (std::mem::replace(&mut self.is_briefed[side], true), moves) {
            (_, []) => "BEGIN\n".to_owned(),
            (true, [.., last]) => format!("TURN {},{}\n", last.x(), last.y()),
            (false, _) => {
                let mut request = "BOARD\n".to_owned();
                for (number, point) in moves.iter().enumerate() {
                    let _ = writeln!(
                        request,
                        "{},{},{}",
                        point.x(),
                        point.y(),
                        1 + (moves.len() - number) % 2
                    );
                }
                request + "DONE\n"
            }
        }
    }

    /// Runs a side's clock while it answers. An overrun within the tolerance still drains the clock.
    fn ask<'p>(
        &mut self,
        players: &mut [&mut Player<'p>; 2],
        side: usize,
        request: &str,
        how: fn(&mut Player<'p>, &str, Duration) -> Result<Answer, Failure>,
    ) -> Result<Answer, Stoppage> {
        let TimeControl { turn, increment, .. } =
            self.plan.engines[self.sheet.fixture.engines[side]].tc;
        let clock = &mut self.clocks[side];
        let allowed =
            turn.map_or(f64::MAX, |turn| turn.as_secs_f64()).min(clock.unwrap_or(f64::MAX));
        let limit =
            Duration::from_secs_f64((allowed + self.plan.tolerance_ms as f64 / 1e3).max(0.0));
        let time_left = clock.map_or(i32::MAX, |left| (left * 1e3) as i32);
        let answer = how(players[side], &format!("INFO time_left {time_left}\n{request}"), limit);
        let answer = answer.map_err(|failure| (side, failure))?;
        *clock = clock.map(|left| left - answer.time.as_secs_f64() + increment.as_secs_f64());
        if self.plan.suspend {
            players[side].suspend();
        }
        Ok(answer)
    }

    fn accept(&mut self, side: usize, answer: Answer) -> Result<(), Stoppage> {
        let forfeit = |reason, detail| (side, Failure::Forfeit(reason, detail));
        let [x, y] = parse_numbers(&answer.text).ok_or_else(|| {
            forfeit(Reason::Nonsense, format!("answered {:?}", excerpt(&answer.text)))
        })?;
        let point = self
            .plan
            .size
            .point(x, y)
            .map_err(|error| forfeit(Reason::Illegal, error.to_string()))?;
        self.place(side, point, answer.time, answer.score)
    }

    fn place(
        &mut self,
        side: usize,
        point: Point,
        time: Duration,
        score: Option<String>,
    ) -> Result<(), Stoppage> {
        self.sheet.play(point, time, score).map_err(|illegal| {
            let reason =
                if matches!(illegal, Illegal::Foul(..)) { Reason::Foul } else { Reason::Illegal };
            (side, Failure::Forfeit(reason, illegal.to_string()))
        })
    }

    /// `None` if the game was disturbed.
    pub fn into_record(self, ending: Result<(), Stoppage>) -> Option<GameRecord> {
        let forfeit = match ending {
            Ok(()) => None,
            Err((_, Failure::Disturbed | Failure::Unable)) => return None,
            Err((side, Failure::Forfeit(reason, detail))) => {
                Some((Color::of_move(side ^ self.black_side), reason, detail))
            }
        };
        Some(self.sheet.into_record(self.black_side, forfeit))
    }
}
