//! One game between two running engines.

use std::{fmt::Write, time::Duration};

use anyhow::Result;

use super::{
    folder::{GameRecord, Reason, Winner},
    plan::{Fixture, Plan},
    player::{Answer, Failure, Player},
    time_control::TimeControl,
};
use crate::game::{
    Color, Game, Illegal, Outcome, Point,
    notation::{excerpt, format_pairs, format_pos, parse_numbers},
};

/// A failure, and the seat that it happened in.
pub type Stoppage = (usize, Failure);

pub struct Referee<'a> {
    plan: &'a Plan,
    fixture: Fixture,
    game: Game,
    opening: usize,
    black_seat: usize,
    /// Seconds left on each seat's clock. The tolerance lets one go a little below zero.
    clocks: [Option<f64>; 2],
    /// Whether each seat has been sent the whole board.
    is_briefed: [bool; 2],
    milliseconds: Vec<u64>,
    scores: Vec<Option<String>>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, fixture: Fixture) -> Result<Self> {
        let game = Game::from_moves(plan.rule, plan.size, &plan.opening(&fixture)?)?;
        let opening = game.moves().len();
        let clocks =
            fixture.seats.map(|engine| plan.engines[engine].tc.game.map(|time| time.as_secs_f64()));
        let (milliseconds, scores) = (vec![0; opening], vec![None; opening]);
        Ok(Self {
            plan,
            fixture,
            game,
            opening,
            black_seat: 0,
            clocks,
            is_briefed: [false; 2],
            milliseconds,
            scores,
        })
    }

    /// Plays until the game is over, or an engine stops it.
    pub fn play(&mut self, players: &mut [&mut Player; 2]) -> Result<(), Stoppage> {
        if self.plan.suspend {
            players.iter_mut().for_each(|player| player.suspend());
        }
        if self.plan.swap2 {
            self.swap2(players)?;
        }
        while self.game.outcome().is_none()
            && self.plan.draw_after.is_none_or(|stones| self.game.moves().len() < stones)
        {
            let seat = self.black_seat ^ self.game.to_move() as usize;
            let request = self.move_request(seat);
            let answer = self.ask(players, seat, &request)?;
            self.accept(seat, answer, &[1])?;
        }
        Ok(())
    }

    /// Seat 0 proposes three stones. Then each seat in turn may take black or go on as white, and
    /// seat 1 may instead add two stones.
    fn swap2(&mut self, players: &mut [&mut Player; 2]) -> Result<(), Stoppage> {
        for (seat, counts) in [(0, &[3][..]), (1, &[0, 1, 2]), (0, &[0, 1])] {
            let stones: String =
                self.game.moves().iter().map(|&point| format_pairs(&[point]) + "\n").collect();
            let answer = self.ask(players, seat, &format!("SWAP2BOARD\n{stones}DONE\n"))?;
            let count = self.accept(seat, answer, counts)?;
            if count < 2 {
                self.black_seat = seat ^ count;
                break;
            }
            self.opening += count;
        }
        Ok(())
    }

    fn move_request(&mut self, seat: usize) -> String {
        let moves = self.game.moves();
        match (std::mem::replace(&mut self.is_briefed[seat], true), moves) {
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

    /// Runs a seat's clock while it answers. An overrun within the tolerance still drains the clock.
    fn ask(
        &mut self,
        players: &mut [&mut Player; 2],
        seat: usize,
        request: &str,
    ) -> Result<Answer, Stoppage> {
        let TimeControl { turn, increment, .. } = self.plan.engines[self.fixture.seats[seat]].tc;
        let clock = &mut self.clocks[seat];
        let allowed =
            turn.map_or(f64::MAX, |turn| turn.as_secs_f64()).min(clock.unwrap_or(f64::MAX));
        let limit =
            Duration::from_secs_f64((allowed + self.plan.tolerance_ms as f64 / 1e3).max(0.0));
        let time_left = clock.map_or(i32::MAX, |left| (left * 1e3) as i32);
        let answer =
            players[seat].ask_move(&format!("INFO time_left {time_left}\n{request}"), limit);
        let answer = answer.map_err(|failure| (seat, failure))?;
        *clock = clock.map(|left| left - answer.time.as_secs_f64() + increment.as_secs_f64());
        if self.plan.suspend {
            players[seat].suspend();
        }
        Ok(answer)
    }

    /// Plays the stones of an answer, and returns how many there were. `SWAP` has none.
    fn accept(&mut self, seat: usize, answer: Answer, counts: &[usize]) -> Result<usize, Stoppage> {
        let forfeit = |reason, detail| (seat, Failure::Forfeit(reason, detail));
        let pairs: Option<Vec<[i64; 2]>> = match parse_numbers(&answer.text) {
            Some(pair) => Some(vec![pair]),
            None if answer.text.eq_ignore_ascii_case("SWAP") => Some(Vec::new()),
            None => answer.text.split_whitespace().map(parse_numbers).collect(),
        };
        let pairs = pairs.filter(|pairs| counts.contains(&pairs.len()));
        let pairs = pairs.ok_or_else(|| {
            forfeit(Reason::Nonsense, format!("answered {:?}", excerpt(&answer.text)))
        })?;
        for (index, &[x, y]) in pairs.iter().enumerate() {
            let point: Point = self
                .plan
                .size
                .point(x, y)
                .map_err(|error| forfeit(Reason::Illegal, error.to_string()))?;
            self.game.play(point).map_err(|illegal| {
                forfeit(
                    if matches!(illegal, Illegal::Foul(_)) {
                        Reason::Foul
                    } else {
                        Reason::Illegal
                    },
                    illegal.to_string(),
                )
            })?;
            self.milliseconds.push(if index == 0 { answer.time.as_millis() as u64 } else { 0 });
            self.scores.push(answer.score.clone());
        }
        Ok(pairs.len())
    }

    /// `None` if the game was interrupted.
    pub fn into_record(self, ending: Result<(), Stoppage>) -> Option<GameRecord> {
        let last = self.game.moves().last().copied().unwrap_or_default();
        let (outcome, reason, detail) = match (ending, self.game.outcome()) {
            (Err((_, Failure::Interrupted)), _) => return None,
            (Err((seat, Failure::Forfeit(reason, detail))), _) => {
                (Outcome::Win(!Color::of_move(seat ^ self.black_seat)), reason, detail)
            }
            (Ok(()), Some(outcome @ Outcome::Win(winner)))
                if !self.game.position().would_win(last, winner) =>
            {
                (outcome, Reason::Foul, "every empty point is a foul".to_owned())
            }
            (Ok(()), Some(outcome @ Outcome::Win(_))) => (outcome, Reason::Five, String::new()),
            (Ok(()), Some(Outcome::Draw)) => (Outcome::Draw, Reason::Full, String::new()),
            (Ok(()), None) => (Outcome::Draw, Reason::Limit, String::new()),
        };
        Some(GameRecord {
            game: self.fixture.game,
            black: self.fixture.seats[self.black_seat],
            white: self.fixture.seats[1 - self.black_seat],
            winner: Winner::from(outcome),
            reason,
            detail,
            opening: self.opening,
            moves: format_pos(self.game.moves(), ""),
            ms: self.milliseconds,
            scores: self.scores,
        })
    }
}
