//! One game between two running engines.

use std::{fmt::Write, time::Duration};

use anyhow::Result;

use super::{
    folder::{GameRecord, Reason},
    plan::{Fixture, Plan},
    player::{Answer, Failure, Player},
    sheet::Sheet,
    time_control::TimeControl,
};
use crate::game::{
    Color, Illegal, Point,
    notation::{excerpt, format_pairs, parse_numbers},
};

/// A failure, and the side that it happened in.
pub type Stoppage = (usize, Failure);

pub struct Referee<'a> {
    plan: &'a Plan,
    sheet: Sheet<'a>,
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
        Ok(Self { plan, sheet, black_side: 0, clocks, is_briefed: [false; 2] })
    }

    /// Plays until the game is over, or an engine stops it.
    pub fn play(&mut self, players: &mut [&mut Player; 2]) -> Result<(), Stoppage> {
        if self.plan.suspend {
            players.iter_mut().for_each(|player| player.suspend());
        }
        if self.plan.swap2 {
            self.swap2(players)?;
        }
        while !self.sheet.is_over() {
            let side = self.black_side ^ self.sheet.game().to_move() as usize;
            let request = self.move_request(side);
            let answer = self.ask(players, side, &request)?;
            self.accept(side, answer, &[1])?;
        }
        Ok(())
    }

    /// Side 0 proposes three stones. Then each side in turn may take black or go on as white, and
    /// side 1 may instead add two stones.
    fn swap2(&mut self, players: &mut [&mut Player; 2]) -> Result<(), Stoppage> {
        for (side, counts) in [(0, &[3][..]), (1, &[0, 1, 2]), (0, &[0, 1])] {
            let stones: String = self
                .sheet
                .game()
                .moves()
                .iter()
                .map(|&point| format_pairs(&[point]) + "\n")
                .collect();
            let answer = self.ask(players, side, &format!("SWAP2BOARD\n{stones}DONE\n"))?;
            let count = self.accept(side, answer, counts)?;
            if count < 2 {
                self.black_side = side ^ count;
                break;
            }
            self.sheet.opening += count;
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
    fn ask(
        &mut self,
        players: &mut [&mut Player; 2],
        side: usize,
        request: &str,
    ) -> Result<Answer, Stoppage> {
        let TimeControl { turn, increment, .. } =
            self.plan.engines[self.sheet.fixture.engines[side]].tc;
        let clock = &mut self.clocks[side];
        let allowed =
            turn.map_or(f64::MAX, |turn| turn.as_secs_f64()).min(clock.unwrap_or(f64::MAX));
        let limit =
            Duration::from_secs_f64((allowed + self.plan.tolerance_ms as f64 / 1e3).max(0.0));
        let time_left = clock.map_or(i32::MAX, |left| (left * 1e3) as i32);
        let answer =
            players[side].ask_move(&format!("INFO time_left {time_left}\n{request}"), limit);
        let answer = answer.map_err(|failure| (side, failure))?;
        *clock = clock.map(|left| left - answer.time.as_secs_f64() + increment.as_secs_f64());
        if self.plan.suspend {
            players[side].suspend();
        }
        Ok(answer)
    }

    /// Plays the stones of an answer, and returns how many there were. `SWAP` has none.
    fn accept(&mut self, side: usize, answer: Answer, counts: &[usize]) -> Result<usize, Stoppage> {
        let forfeit = |reason, detail| (side, Failure::Forfeit(reason, detail));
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
            let time = if index == 0 { answer.time } else { Duration::ZERO };
            self.sheet.play(point, time, answer.score.clone()).map_err(|illegal| {
                let is_foul = matches!(illegal, Illegal::Foul(..));
                forfeit(if is_foul { Reason::Foul } else { Reason::Illegal }, illegal.to_string())
            })?;
        }
        Ok(pairs.len())
    }

    /// `None` if the game was disturbed.
    pub fn into_record(self, ending: Result<(), Stoppage>) -> Option<GameRecord> {
        let forfeit = match ending {
            Ok(()) => None,
            Err((_, Failure::Disturbed)) => return None,
            Err((side, Failure::Forfeit(reason, detail))) => {
                Some((Color::of_move(side ^ self.black_side), reason, detail))
            }
        };
        Some(self.sheet.into_record(self.black_side, forfeit))
    }
}
