//! How long to think.

use std::time::{Duration, Instant};

use super::tunables;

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

    /// One of `parts` equal parts, starting now.
    pub fn part(self, parts: u32) -> Self {
        let left = self.soft.map_or(self.hard, |soft| (soft * 2).min(self.hard));
        Self::exactly(left.saturating_sub(self.start.elapsed()) / parts)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.start.elapsed() >= self.hard
    }

    /// Whether to play now rather than begin another iteration. `doubt` is 1 for an ordinary position.
    pub(super) fn is_enough(&self, doubt: f32) -> bool {
        self.soft.is_some_and(|soft| self.start.elapsed() >= soft.mul_f32(doubt))
    }
}

/// Tracks how unsettled a search is, from one iteration to the next.
#[derive(Default)]
pub(super) struct Doubt {
    move_changes: f32,
    score_fall: f32,
}

impl Doubt {
    /// Returns the factor for the soft limit. `fall` is in win rate, and `focus` is the part of
    /// the iteration's nodes that went to the best move.
    pub fn update(&mut self, move_changed: bool, fall: f32, focus: f32) -> f32 {
        self.move_changes = self.move_changes * 0.6 + f32::from(move_changed);
        self.score_fall = self.score_fall * 0.7 + fall;
        (0.55 + 1.1 * self.move_changes)
            * (1.0 + 6.0 * self.score_fall).clamp(0.8, 1.8)
            * (1.3 - 0.6 * focus)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn the_match_clock_outlasts_the_longest_game() {
        let mut remaining = Duration::from_secs(2);
        for vacancies in (1..=400).rev().step_by(2) {
            let clock = Clock { remaining: Some(remaining), ..Clock::default() };
            let budget = clock.budget(Instant::now(), vacancies).unwrap();
            let spent = budget.hard.min(budget.soft.unwrap() * 3 / 2) + Duration::from_micros(200);
            remaining = remaining.checked_sub(spent).expect("the flag fell");
        }
    }
}
