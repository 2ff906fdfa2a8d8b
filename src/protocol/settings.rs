//! What `INFO` has told us, and the limits that follow from it.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::{
    engine::{Level, MAX_THREADS},
    game::{Color, Position, Rule},
    platform::Instant,
    search::{Clock, Contempt, Limits, MAX_DEPTH, TranspositionTable},
};

const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// `time_left` from this up means no limit.
const UNLIMITED: i64 = i32::MAX as i64;
const CONTINUOUS: i64 = 2;

/// All that the process holds besides the table, with a third to spare, and more for each thread.
const BASE_MEMORY: u64 = 25 << 20;
const THREAD_MEMORY: u64 = 2 << 20;
/// The most table to take with no `max_memory`.
const MODEST_TABLE: u64 = 48 << 20;

pub struct Settings {
    pub threads: usize,
    pub level: Level,
    /// The weight that the user chose, if any.
    pub contempt: Option<i32>,
    pub detail: i64,
    pub pondering: bool,
    /// Whether `yxshowinfo` has been seen.
    pub yixin: bool,
    /// A bad value, to be reported with the next move.
    pub complaint: Option<String>,
    rule_code: i64,
    turn: Option<Duration>,
    /// Zero means no limit.
    match_time: Option<Duration>,
    time_left: Option<Duration>,
    /// Whether `time_left` was sent since our last move, and so is meant for the next.
    is_time_left_fresh: bool,
    increment: Duration,
    /// Zero means no limit.
    max_memory: Option<u64>,
    hash_bytes: Option<u64>,
    depth: Option<u32>,
    nodes: Option<u64>,
    /// The table that this game's clocks have called for so far. It never shrinks within a game.
    useful_table: u64,
}

impl Settings {
    pub fn new(threads: usize, level: Level) -> Self {
        Self {
            threads,
            level,
            contempt: None,
            detail: 0,
            pondering: false,
            yixin: false,
            complaint: None,
            rule_code: 0,
            turn: None,
            match_time: None,
            time_left: None,
            is_time_left_fresh: false,
            increment: Duration::ZERO,
            max_memory: None,
            hash_bytes: None,
            depth: None,
            nodes: None,
            useful_table: 0,
        }
    }

    /// Unknown keys are ignored, as are `game_type`, `folder` and `evaluate`: we play the same
    /// against anyone and store nothing.
    pub fn set(&mut self, key: &str, value: &str) {
        if let Err(error) = self.try_set(key, value) {
            self.complaint = Some(format!("ignored INFO {key} {value:?}: {error}"));
        }
    }

    fn try_set(&mut self, key: &str, value: &str) -> Result<()> {
        let number = || value.parse::<i64>().ok().context("it is not a whole number");
        let count = || number().map(|number| number.max(0) as u64);
        let limit = || count().map(|count| Some(count).filter(|&count| count > 0));
        let time =
            || number().map(|number| Duration::from_millis(number.clamp(0, UNLIMITED) as u64));
        match key {
            "timeout_turn" => self.turn = Some(time()?),
            "timeout_match" => self.match_time = Some(time()?),
            "time_left" => (self.time_left, self.is_time_left_fresh) = (Some(time()?), true),
            "time_increment" => self.increment = time()?,
            "max_memory" => self.max_memory = Some(count()?),
            "hash_size" => {
                self.hash_bytes = limit()?.map(|kilobytes| kilobytes.saturating_mul(1024))
            }
            "rule" => self.rule_code = number()?,
            "thread_num" => self.threads = count()?.clamp(1, MAX_THREADS as u64) as usize,
            "max_depth" => self.depth = limit()?.map(|depth| depth.min(MAX_DEPTH.into()) as u32),
            "max_node" => self.nodes = limit()?,
            "strength" => self.level = Level::from_percent(number()?),
            "contempt" => self.contempt = Some(Contempt::read_weight(value)?),
            "show_detail" => self.detail = number()?,
            "pondering" => self.pondering = number()? != 0,
            #[cfg(feature = "tune")]
            _ if key.starts_with("tune_") => {
                let tuning = crate::search::tunables::Tuning::current();
                tuning.with(&key["tune_".len()..], number()?)?.put_in_force();
            }
            _ => {}
        }
        Ok(())
    }

    /// Yixin-Board sends the clock before `START`.
    pub fn new_game(&mut self) {
        self.time_left = self.time_left.filter(|_| self.is_time_left_fresh);
        self.useful_table = 0;
    }

    /// Keeps the match clock for a manager that does not send it.
    pub fn spend(&mut self, time: Duration) {
        self.time_left = self.remaining().map(|remaining| remaining.saturating_sub(time));
        self.is_time_left_fresh = false;
    }

    pub fn rule(&self) -> Result<Rule> {
        match self.rule_code {
            CONTINUOUS if self.yixin => Ok(Rule::Renju),
            // Renju already asks black for exactly five, so that bit adds nothing.
            4..=7 => Ok(Rule::Renju),
            code => Ok(Rule::from_code(code & !CONTINUOUS).or_else(|_| Rule::from_code(code))?),
        }
    }

    fn remaining(&self) -> Option<Duration> {
        let is_limit = |time: &Duration| time.as_millis() < UNLIMITED as u128;
        match self.match_time {
            Some(Duration::ZERO) => None,
            match_time => self.time_left.or(match_time).filter(is_limit),
        }
    }

    pub fn clock(&self) -> Clock {
        let remaining = self.remaining();
        let has_no_limit = remaining.is_none() && self.nodes.is_none() && self.depth.is_none();
        Clock {
            turn: self.turn.or(has_no_limit.then_some(DEFAULT_TURN)),
            remaining,
            increment: self.increment,
        }
    }

    pub fn limits(&self, position: &Position, start: Instant) -> Limits {
        let is_tournament_game = !self.yixin && self.rule_code & CONTINUOUS == 0;
        Limits {
            time: self.clock().budget(start, position.size().area() - position.stone_count()),
            nodes: self.nodes,
            depth: self.depth,
            draw_at: position.rule.tournament_draw().filter(|_| is_tournament_game),
            ..Limits::default()
        }
    }

    /// For a move in a game. Yixin-Board is mostly used to study, and a weak level is no favourite.
    pub fn contempt_of(&self, side: Color) -> Contempt {
        let plays_to_win = !self.yixin && self.level == Level::FULL;
        Contempt::new(side, self.contempt.unwrap_or(if plays_to_win { Contempt::USUAL } else { 0 }))
    }

    /// As many of the threads asked for as the memory limit has room for.
    pub fn affordable_threads(&self) -> usize {
        let room = self
            .memory_limit()
            .saturating_sub(BASE_MEMORY + TranspositionTable::LEAST_USEFUL_BYTES)
            / THREAD_MEMORY;
        room.clamp(1, self.threads as u64) as usize
    }

    fn memory_limit(&self) -> u64 {
        self.max_memory.filter(|&bytes| bytes > 0).unwrap_or(u64::MAX)
    }

    pub fn table_bytes(&mut self) -> usize {
        let threads = self.affordable_threads();
        let useful =
            TranspositionTable::useful_bytes(self.nodes, self.clock().long_think(), threads);
        self.useful_table = self.useful_table.max(useful.next_power_of_two());

        let ceiling = if self.max_memory.is_some() { u64::MAX } else { MODEST_TABLE };
        let wanted = self.hash_bytes.unwrap_or(self.useful_table.min(ceiling));
        let room = self.memory_limit().saturating_sub(BASE_MEMORY + threads as u64 * THREAD_MEMORY);
        wanted.min(room - room / 32).max(1 << 16).try_into().unwrap_or(usize::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contempt_is_usual_only_in_a_game_at_full_strength_unless_it_is_set() {
        for (level, yixin, usual) in [(6, false, Contempt::USUAL), (6, true, 0), (5, false, 0)] {
            let mut settings = Settings { yixin, ..Settings::new(1, Level::new(level).unwrap()) };
            assert_eq!(settings.contempt_of(Color::White), Contempt::new(Color::White, usual));
            settings.set("contempt", "-70");
            assert_eq!(settings.contempt_of(Color::White), Contempt::new(Color::Black, 70));
        }
    }
}
