//! What the browser's worker calls: the page's hub and the Gomocup protocol, on one thread.
//! web/site/worker.js is the other half.

mod store;

use std::{cell::RefCell, io::Write};

use anyhow::{Context, Result};

use crate::{
    engine::{DEFAULT_TABLE_BYTES, Engine, bench},
    net::Nets,
    protocol::Conversation,
    table::{ClientId, Event, Host, Hub, answer::Answer, job::Job, request::Request},
};
use store::Shelf;

const PAGE: ClientId = 0;

/// What a text is, on its way out.
#[repr(u32)]
enum Channel {
    Page,
    Protocol,
    /// A key, a space and a value. With no value, the key is deleted.
    Store,
    Fault,
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn output(channel: Channel, start: *const u8, length: usize);
}

fn post(channel: Channel, text: &[u8]) {
    // SAFETY: the worker only copies these bytes.
    unsafe { output(channel, text.as_ptr(), text.len()) }
}

struct Lines;

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        post(Channel::Protocol, line.trim_ascii_end());
        Ok(line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

struct Worker;

impl Host for Worker {
    fn send(&self, _: ClientId, json: &str) {
        post(Channel::Page, json.as_bytes());
    }

    fn run(&self, job: Job) {
        JOBS.with_borrow_mut(|jobs| jobs.push(job));
    }
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static HUB: RefCell<Option<Hub>> = RefCell::default();
    static JOBS: RefCell<Vec<Job>> = RefCell::default();
    static ENGINE: RefCell<Engine> = Engine::new(Nets::Embedded, DEFAULT_TABLE_BYTES).into();
    static CONVERSATION: RefCell<Conversation> = Conversation::new(Nets::Embedded, Lines).into();
}

fn handle(event: Result<Event>) {
    let handled =
        HUB.with_borrow_mut(|hub| hub.as_mut().context("nothing is open")?.handle(event?));
    handled
        .unwrap_or_else(|error| post(Channel::Page, Answer::refusal(&error).to_json().as_bytes()));
}

/// Room for the next call's input.
#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> *mut u8 {
    std::panic::set_hook(Box::new(|panic| post(Channel::Fault, panic.to_string().as_bytes())));
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(Vec::as_mut_ptr)
}

/// The input is all that was stored, as a JSON object.
#[unsafe(no_mangle)]
extern "C" fn open_table() {
    let open = |shelf: Shelf| {
        HUB.set(Some(Hub::new(Box::new(shelf), Box::new(Worker), None)));
        handle(Ok(Event::Connected(PAGE)));
    };
    Shelf::open(&INPUT.take())
        .map_or_else(|error| post(Channel::Fault, format!("{error:#}").as_bytes()), open);
}

#[unsafe(no_mangle)]
extern "C" fn ask() {
    handle(
        serde_json::from_slice(&INPUT.take())
            .context("the request is malformed")
            .map(|request| Event::Asked(PAGE, request)),
    );
}

#[unsafe(no_mangle)]
extern "C" fn load() {
    handle(Ok(Event::Asked(PAGE, Request::Load(INPUT.take()).into())));
}

/// Runs the most urgent job until it ends or mail arrives. Returns whether there was one.
#[unsafe(no_mangle)]
extern "C" fn work() -> bool {
    let most_urgent = |jobs: &mut Vec<Job>| {
        (0..jobs.len()).min_by_key(|&place| jobs[place].urgency).map(|place| jobs.remove(place))
    };
    let Some(mut job) = JOBS.with_borrow_mut(most_urgent) else { return false };
    if !ENGINE.with_borrow_mut(|engine| job.run(engine, &|event| handle(Ok(event)))) {
        Worker.run(job);
    }
    true
}

/// The input is lines of the protocol.
#[unsafe(no_mangle)]
extern "C" fn command() {
    CONVERSATION.with_borrow_mut(|conversation| conversation.hear(&INPUT.take()));
}

/// Says the nodes and the milliseconds that `tengen bench` takes here.
#[unsafe(no_mangle)]
extern "C" fn benchmark() {
    let result = bench::run(
        &mut Engine::new(Nets::Embedded, DEFAULT_TABLE_BYTES),
        bench::DEFAULT_DEPTH,
        |_, _| {},
    );
    let line = result.map_or_else(
        |error| format!("ERROR {error:#}"),
        |(nodes, time)| format!("{nodes} {}", time.as_millis()),
    );
    post(Channel::Protocol, line.as_bytes());
}
