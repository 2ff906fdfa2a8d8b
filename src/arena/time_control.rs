//! `MATCH/TURN+INCREMENT`, in seconds.

use std::{fmt, str::FromStr, time::Duration};

use anyhow::{Context, Result, ensure};

use crate::search::Clock;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TimeControl {
    /// `None` leaves only the turn limit.
    pub game: Option<Duration>,
    /// `None` leaves only the game's clock.
    pub turn: Option<Duration>,
    pub increment: Duration,
}

impl TimeControl {
    /// For engines that stop at a number of nodes or a depth.
    pub const LENIENT: Self =
        Self { game: None, turn: Some(Duration::from_secs(60)), increment: Duration::ZERO };
    pub const BLITZ: Self =
        Self { game: Some(Duration::from_secs(10)), turn: None, increment: Duration::ZERO };

    /// At the start of a game.
    pub fn clock(self) -> Clock {
        Clock { turn: self.turn, remaining: self.game, increment: self.increment }
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .with_context(|| format!("{text:?} is not a number of seconds from 0 to 1000000"))
}

/// Reads `10`, `180/30`, `0/5` or `60/5+0.5`. A zero is no limit.
impl FromStr for TimeControl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (limits, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (game, turn) = limits.split_once('/').unwrap_or((limits, "0"));
        let limit =
            |text| parse_seconds(text).map(|time| Some(time).filter(|time| !time.is_zero()));
        let control =
            Self { game: limit(game)?, turn: limit(turn)?, increment: parse_seconds(increment)? };
        ensure!(
            control.game.or(control.turn).is_some(),
            "a time control needs a limit for the game or for a turn"
        );
        Ok(control)
    }
}

crate::game::as_text::as_text!(TimeControl);

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [game, turn] =
            [self.game, self.turn].map(|limit| limit.unwrap_or_default().as_secs_f64());
        write!(f, "{game}/{turn}")?;
        if !self.increment.is_zero() {
            write!(f, "+{}", self.increment.as_secs_f64())?;
        }
        Ok(())
    }
}
