//! The reading thread.

use std::{
    io::BufRead,
    sync::{
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::SyncSender,
    },
};

use super::{
    command::{Command, Parser},
    lines::read_line,
    output::Output,
};
use crate::platform::{self, Instant};

pub struct Request {
    /// Counts from 1.
    pub number: u64,
    pub received: Instant,
    pub command: Command,
}

/// What has arrived, for a search that cannot look at the queue.
#[derive(Default)]
pub struct Signals {
    latest: AtomicU64,
    latest_interrupt: AtomicU64,
}

impl Signals {
    pub fn is_interrupted(&self, request: u64) -> bool {
        self.latest_interrupt.load(Relaxed) > request || platform::is_interrupted()
    }

    pub fn is_followed(&self, request: u64) -> bool {
        self.latest.load(Relaxed) > request
    }
}

/// Queues commands up to and including `END`. The end of the input counts as one.
pub fn read(
    mut input: impl BufRead,
    queue: &SyncSender<Request>,
    signals: &Signals,
    output: &Output,
) {
    let (mut parser, mut commands, mut number) = (Parser::default(), Vec::new(), 0);
    loop {
        if let Some(line) = read_line(&mut input) {
            output.log('>', &line.text);
            parser.feed(&line, |command| commands.push(command));
        } else {
            parser.finish(|command| commands.push(command));
            commands.push(Command::End);
        }
        for command in commands.drain(..) {
            number += 1;
            signals.latest.store(number, Relaxed);
            if command.interrupts() {
                signals.latest_interrupt.store(number, Relaxed);
            }
            let is_last = command == Command::End;
            if queue.send(Request { number, received: Instant::now(), command }).is_err() || is_last
            {
                return;
            }
        }
    }
}
