//! What a solver may spend: time overall, and moves on each part of its work.

use std::time::Duration;

use crate::platform::Instant;

/// The effort ran out.
pub struct Spent;

pub struct Effort {
    is_overdue: Box<dyn Fn() -> bool>,
    is_late: bool,
    moves: u64,
    move_limit: u64,
}

/// The limit that held before a ration.
#[must_use]
pub(super) struct Outer(u64);

const MOVES_PER_CLOCK_READING: u64 = 1024;

impl Effort {
    /// With no time, it is the same on every machine.
    pub fn new(time: Option<Duration>, moves: Option<u64>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let is_overdue =
            Box::new(move || deadline.is_some_and(|deadline| Instant::now() >= deadline));
        Self { is_overdue, is_late: false, moves: 0, move_limit: moves.unwrap_or(u64::MAX) }
    }

    /// Also ends once this is true.
    pub fn unless(self, is_stopped: impl Fn() -> bool + 'static) -> Self {
        Self { is_overdue: Box::new(move || is_stopped() || (self.is_overdue)()), ..self }
    }

    pub(super) fn moves(&self) -> u64 {
        self.moves
    }

    /// Pays for one move.
    #[inline]
    pub(super) fn spend(&mut self) -> Result<(), Spent> {
        if self.moves.is_multiple_of(MOVES_PER_CLOCK_READING) {
            self.is_late = (self.is_overdue)();
        }
        self.moves += 1;
        if self.is_spent() { Err(Spent) } else { Ok(()) }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.is_late || self.moves > self.move_limit
    }

    /// Allows at most this many more moves, until `restore`.
    pub(super) fn ration(&mut self, moves: u64) -> Outer {
        let limit = self.move_limit.min(self.moves.saturating_add(moves));
        Outer(std::mem::replace(&mut self.move_limit, limit))
    }

    /// Lifts every limit, until `reimpose`.
    pub(super) fn lift(&mut self) -> Self {
        std::mem::replace(self, Self { moves: self.moves, ..Self::new(None, None) })
    }

    pub(super) fn reimpose(&mut self, limits: Self) {
        *self = Self { moves: self.moves, ..limits };
    }

    pub(super) fn restore(&mut self, outer: Outer) {
        self.move_limit = outer.0;
    }
}
