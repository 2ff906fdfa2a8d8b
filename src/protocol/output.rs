//! Lines out, and the log.

use std::{
    fs::File,
    io::Write,
    sync::{Mutex, PoisonError},
};

use crate::platform::Instant;

pub struct Output {
    pipe: Mutex<Box<dyn Write + Send>>,
    log: Option<File>,
    start: Instant,
}

impl Output {
    pub fn new(pipe: Box<dyn Write + Send>, log: Option<File>) -> Self {
        Self { pipe: Mutex::new(pipe), log, start: Instant::now() }
    }

    /// Sends a line in one write, because some managers lose a line that comes in two.
    pub fn send(&self, line: &str) {
        // Logged first, or the manager's answer could be logged before it.
        line.lines().for_each(|line| self.log('<', line));
        let mut pipe = self.pipe.lock().unwrap_or_else(PoisonError::into_inner);
        // If the manager has gone, the input ends too, and that ends us.
        let _ = pipe.write_all(format!("{line}\n").as_bytes()).and_then(|()| pipe.flush());
    }

    pub fn log(&self, arrow: char, line: &str) {
        if let Some(mut log) = self.log.as_ref() {
            // A full disk must not lose the game.
            let _ = log.write_all(
                format!("{:9.3} {arrow} {line}\n", self.start.elapsed().as_secs_f64()).as_bytes(),
            );
        }
    }
}
