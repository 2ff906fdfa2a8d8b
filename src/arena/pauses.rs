//! Notices when the arena itself stood still, as after Ctrl-Z or a laptop's sleep. The clocks of
//! the games under way then say nothing about their engines.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use anyhow::Result;

use crate::jobs::lock;

const TICK: Duration = Duration::from_millis(100);
/// A busy machine can delay a tick, but not by this much.
const LONGEST_GAP: Duration = Duration::from_secs(1);

pub struct Pauses {
    /// Set by SIGCONT, which tells of a stop of any length.
    was_continued: Arc<AtomicBool>,
    state: Mutex<State>,
}

struct State {
    count: u64,
    /// By both clocks, since on some systems only the calendar's runs during sleep.
    last_tick: (Instant, SystemTime),
}

impl Pauses {
    pub fn watch() -> Result<Arc<Self>> {
        let state = Mutex::new(State { count: 0, last_tick: (Instant::now(), SystemTime::now()) });
        let pauses = Arc::new(Self { was_continued: Arc::default(), state });
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGCONT, pauses.was_continued.clone())?;
        let weak = Arc::downgrade(&pauses);
        thread::Builder::new().spawn(move || {
            while weak.upgrade().map(|pauses| pauses.count()).is_some() {
                thread::sleep(TICK);
            }
        })?;
        Ok(pauses)
    }

    /// How many there have been.
    pub fn count(&self) -> u64 {
        let mut state = lock(&self.state);
        state.count += u64::from(self.was_continued.swap(false, SeqCst));
        state.tick((Instant::now(), SystemTime::now()))
    }
}

impl State {
    fn tick(&mut self, now: (Instant, SystemTime)) -> u64 {
        let (instant, time) = std::mem::replace(&mut self.last_tick, now);
        let gap = (now.0 - instant).max(now.1.duration_since(time).unwrap_or_default());
        self.count += u64::from(gap > LONGEST_GAP);
        self.count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sleep_shows_on_either_clock() {
        let (instant, time, hour) = (Instant::now(), SystemTime::now(), Duration::from_secs(3600));
        let mut state = State { count: 0, last_tick: (instant, time) };
        let ticks = [(TICK, TICK), (2 * TICK, hour), (hour, hour + TICK), (hour + TICK, TICK)];
        assert_eq!(
            ticks.map(|(one, other)| state.tick((instant + one, time + other))),
            [0, 1, 2, 2]
        );
    }
}
