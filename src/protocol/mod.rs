//! The Gomocup protocol, and Yixin-Board's dialect of it. docs/protocol.md is the reference.
//!
//! One thread reads and parses, so that it can interrupt a search. The calling thread answers
//! the commands in order.

mod command;
mod input;
pub mod lines;
pub mod openings;
mod output;
mod report;
mod session;
mod settings;

use std::{
    fs::File,
    io::{BufReader, Read, Write},
    sync::{Arc, mpsc},
    thread,
};

use rand::SeedableRng;

use crate::{
    engine::{Level, book::Book},
    net::Nets,
};

pub struct Options {
    pub nets: Nets,
    pub threads: usize,
    pub level: Level,
    /// A weight in place of the usual one.
    pub contempt: Option<i32>,
    pub book: Option<Book>,
    /// Makes the engine's choices the same in every run.
    pub seed: Option<u64>,
    /// Receives both sides of the conversation.
    pub log: Option<File>,
}

/// Commands that may wait for their answer. Past this, the sender waits instead.
const QUEUE: usize = 256;

/// Speaks the protocol until `END` or the end of the input.
pub fn serve(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    options: Options,
) {
    let output = Arc::new(output::Output::new(Box::new(output), options.log));
    let signals = Arc::new(input::Signals::default());
    let (sender, requests) = mpsc::sync_channel(QUEUE);
    let reader = (signals.clone(), output.clone());
    thread::spawn(move || input::read(BufReader::new(input), &sender, &reader.0, &reader.1));

    let mut settings = settings::Settings::new(options.threads, options.level);
    settings.contempt = options.contempt;
    let mut session = session::Session::new(options.nets, settings, &signals, &output);
    session.book = options.book;
    options.seed.inspect(|&seed| session.rng = SeedableRng::seed_from_u64(seed));
    requests.into_iter().for_each(|request| session.answer(request));
}

/// The protocol for a host with no threads, which hands over each line and waits for its answer.
#[cfg(all(target_family = "wasm", feature = "site"))]
pub struct Conversation {
    parser: command::Parser,
    session: session::Session<'static>,
}

#[cfg(all(target_family = "wasm", feature = "site"))]
impl Conversation {
    /// There is one for the life of the worker, so what its session borrows is leaked.
    pub fn new(nets: Nets, output: impl Write + Send + 'static) -> Self {
        let (signals, output) = Box::leak(Box::new((
            input::Signals::default(),
            output::Output::new(Box::new(output), None),
        )));
        let session =
            session::Session::new(nets, settings::Settings::new(1, Level::FULL), signals, output);
        Self { parser: command::Parser::default(), session }
    }

    pub fn hear(&mut self, mut lines: &[u8]) {
        while let Some(line) = lines::read_line(&mut lines) {
            let received = crate::platform::Instant::now();
            self.parser.feed(&line, |command| {
                self.session.answer(input::Request { number: 1, received, command })
            });
        }
    }
}
