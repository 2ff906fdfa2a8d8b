//! The clocks of a game between two people.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::game::opening::Player;

const LONGEST_SECONDS: u64 = 24 * 60 * 60;

/// For each player, and added after each of their turns.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TimeLimit {
    seconds: u64,
    increment: u64,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Clock {
    pub limit: TimeLimit,
    /// The first player's and the second's, when the turn under way began.
    pub left_ms: [u64; 2],
}

impl Clock {
    pub fn new(limit: TimeLimit) -> Result<Self> {
        ensure!(
            limit.seconds > 0 && limit.seconds.max(limit.increment) <= LONGEST_SECONDS,
            "a clock runs from a second to a day"
        );
        Ok(Self { limit, left_ms: [1000 * limit.seconds; 2] })
    }

    /// Returns whether the player has time left.
    pub fn charge(&mut self, player: Player, time: Duration) -> bool {
        let left = &mut self.left_ms[player as usize];
        *left = left.saturating_sub(time.as_millis() as u64);
        *left > 0
    }

    pub fn end_turn(&mut self, player: Player) {
        self.left_ms[player as usize] += 1000 * self.limit.increment;
    }
}
