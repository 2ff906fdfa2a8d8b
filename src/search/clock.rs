//! How long to think.

use std::time::Duration;

use super::tunables;
use crate::platform::Instant;

/// What a manager allows for one move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub turn: Option<Duration>,
    /// What is left of the match clock.
    pub remaining: Option<Duration>,
    pub increment: Duration,
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub start: Instant,
    /// An ordinary position's share. `None` if time saved on this move is of no use later.
    soft: Option<Duration>,
    hard: Duration,
    /// Whether somebody is waiting for the move, rather than for the score.
    pub(super) hurry_forced_moves: bool,
}

/// Kept back for pipes, the scheduler and managers that poll.
const MARGIN: Duration = Duration::from_millis(40);
/// What a move costs on the match clock even when it is played at once.
const OVERHEAD: Duration = Duration::from_millis(2);
const LONGEST_GLANCE: Duration = Duration::from_millis(50);
/// No move gets more than this part of the match clock.
const GREATEST_SHARE: u32 = 4;

impl Clock {
    /// `None` if there is no limit. `vacancies` bounds how long the game can go on.
    pub fn budget(self, start: Instant, vacancies: usize) -> Option<Budget> {
        let turn = self.turn.map(|turn| turn - (MARGIN + turn / 100).min(turn / 2));
        let Some(remaining) = self.remaining else {
            return turn.map(|hard| Budget { start, soft: None, hard, hurry_forced_moves: true });
        };
        let moves_left = (vacancies as u32).div_ceil(2).max(1);
        let reserve = MARGIN + (OVERHEAD * moves_left).min(remaining / 2);
        let usable = remaining.saturating_sub(reserve);
        let share = (tunables::clock_share() as u32).max(1000 / (moves_left + 1));
        let soft = usable / 1000 * share + self.increment * 3 / 4;
        let hard =
            (usable / GREATEST_SHARE + self.increment).min(usable).min(turn.unwrap_or(usable));
        Some(Budget { start, soft: Some(soft), hard, hurry_forced_moves: true })
    }

    /// About as long as a search under this clock gets, for sizing its table.
    pub fn long_think(self) -> Option<Duration> {
        self.turn.into_iter().chain(self.remaining.map(|time| time / 8)).min()
    }

    /// Charges a move to the match clock.
    pub fn spend(&mut self, time: Duration) {
        self.remaining = self.remaining.map(|left| left.saturating_sub(time) + self.increment);
    }
}

impl Budget {
    /// For analysis: all of `time`, even where the move is forced.
    pub fn exactly(time: Duration) -> Self {
        Self { start: Instant::now(), soft: None, hard: time, hurry_forced_moves: false }
    }

    /// For play without a clock: all of `time`, unless the move is forced.
    pub fn at_most(time: Duration) -> Self {
        Self { hurry_forced_moves: true, ..Self::exactly(time) }
    }

    pub fn is_over(self) -> bool {
        self.is_spent(None)
    }

    /// As long again, starting now.
    pub fn again(self) -> Self {
        Self { start: Instant::now(), ..self }
    }

    /// For somebody who is watching the score: a forced move is searched like any other.
    pub fn unhurried(self) -> Self {
        Self { hurry_forced_moves: false, ..self }
    }

    /// For a move that is forced: just long enough for the table to give its score back.
    pub(super) fn glance(self) -> Self {
        let hard = (self.soft.unwrap_or(self.hard).min(self.hard) / 16).min(LONGEST_GLANCE);
        Self { soft: None, hard, ..self }
    }

    /// One of `parts` equal parts, starting now.
    pub fn part(self, parts: u32) -> Self {
        let left = self.soft.map_or(self.hard, |soft| (soft * 2).min(self.hard));
        Self::exactly(left.saturating_sub(self.start.elapsed()) / parts)
    }

    /// Whether to break off the iteration under way.
    pub(super) fn is_spent(&self, patience: Option<Patience>) -> bool {
        let elapsed = self.start.elapsed();
        let is_overdue = |(soft, patience): (Duration, Patience)| {
            elapsed.as_secs_f32() >= soft.as_secs_f32() * patience.factor()
        };
        elapsed >= self.hard || self.soft.zip(patience).is_some_and(is_overdue)
    }

    /// Whether to play now rather than begin another iteration. `doubt` is 1 for an ordinary position.
    pub(super) fn is_enough(&self, doubt: f32) -> bool {
        self.soft.is_some_and(|soft| self.start.elapsed() >= soft.mul_f32(doubt))
    }
}

/// How far past the soft limit an iteration may run.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    doubt: f32,
    has_failed_low: bool,
}

impl Patience {
    pub fn new(doubt: f32) -> Self {
        Self { doubt, has_failed_low: false }
    }

    /// The best move has turned out worse than it seemed, so the iteration is worth finishing.
    pub fn extend(&mut self) {
        self.has_failed_low = true;
    }

    fn factor(self) -> f32 {
        let overrun = tunables::clock_overrun() as f32 / 100.0;
        self.doubt * overrun * if self.has_failed_low { 2.0 } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use super::*;
    use crate::{
        engine::{Engine, bench},
        net::Nets,
        search::{Limits, Observer, Report},
    };

    #[test]
    fn no_budget_reaches_either_clock() {
        let times = [0, 1, 10, 45, 100, 900, 5_000, 1_000_000].map(Duration::from_millis);
        for turn in times {
            for remaining in times {
                for (increment, vacancies) in [(times[0], 400), (times[6], 400), (times[0], 1)] {
                    let clock = Clock { turn: Some(turn), remaining: Some(remaining), increment };
                    let hard = clock.budget(Instant::now(), vacancies).unwrap().hard;
                    assert!(
                        hard.is_zero() || (hard < turn && hard + MARGIN <= remaining),
                        "{clock:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn an_iteration_that_runs_far_past_the_soft_limit_is_broken_off() {
        struct Dawdler(AtomicBool);
        impl Observer for Dawdler {
            fn progress(&self, report: &Report) {
                self.0.store(report.depth == 10, Relaxed);
            }

            fn should_stop(&self) -> bool {
                if self.0.load(Relaxed) {
                    std::thread::sleep(Duration::from_millis(500));
                }
                false
            }
        }
        let (mut engine, position) =
            (Engine::new(Nets::Embedded, 1 << 20), bench::positions().next().unwrap());
        engine.set_threads(1).unwrap();
        engine.evaluate(&position);
        let soft = Some(Duration::from_millis(400));
        let time = Some(Budget { soft, ..Budget::exactly(Duration::from_secs(3600)) });
        let limits = Limits { time, ..Limits::default() };
        let report = engine.think(&position, &limits, &Dawdler(false.into())).unwrap();
        assert!(report.depth <= 10, "{}", report.depth);
    }

    #[test]
    fn the_match_clock_outlasts_the_longest_game() {
        let mut remaining = Duration::from_secs(2);
        for vacancies in (1..=400).rev().step_by(2) {
            let clock = Clock { remaining: Some(remaining), ..Clock::default() };
            let budget = clock.budget(Instant::now(), vacancies).unwrap();
            let spent = budget.hard + Duration::from_micros(200);
            remaining = remaining.checked_sub(spent).expect("the flag fell");
        }
    }
}
