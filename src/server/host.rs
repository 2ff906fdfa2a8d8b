//! The hub's thread, and the threads that think for it.

use std::{
    cell::RefCell,
    collections::HashMap,
    rc::Rc,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use anyhow::Result;
use axum::extract::ws::Utf8Bytes;
use rayon::ThreadPool;
use tokio::sync::mpsc;

use super::store::Database;
use crate::{
    engine::{self, DEFAULT_TABLE_BYTES, Engine},
    net::Nets,
    search::STACK_BYTES,
    table::{
        ClientId, Event, Host, Hub,
        job::{Job, Urgency},
    },
};

/// Engines that are kept, with their tables, for the next question.
const IDLE_ENGINES: usize = 2;

/// Messages on their way to one browser.
pub type Outbox = mpsc::Sender<Utf8Bytes>;

pub enum Mail {
    Connected(ClientId, Outbox),
    Event(Event),
    Stop,
}

#[derive(Clone)]
pub struct Thinkers {
    nets: Nets,
    /// For each question. The computer's moves have one, and wait their turn among the `movers`.
    threads: usize,
    movers: Arc<ThreadPool>,
    idle: Arc<Mutex<Vec<Engine>>>,
    hub: mpsc::Sender<Mail>,
}

impl Thinkers {
    pub fn new(
        nets: Nets,
        threads: usize,
        is_shared: bool,
        hub: mpsc::Sender<Mail>,
    ) -> Result<Self> {
        let movers = engine::thread_pool(threads)?.into();
        Ok(Self {
            nets,
            threads: if is_shared { 1 } else { threads },
            movers,
            idle: Arc::default(),
            hub,
        })
    }

    fn think(&self, mut job: Job) {
        while job.after.as_ref().is_some_and(|earlier| !earlier.is_done()) {
            thread::sleep(Duration::from_millis(1));
        }
        let keeps = job.urgency != Urgency::Move;
        let kept = if keeps { self.idle.lock().ok().and_then(|mut idle| idle.pop()) } else { None };
        let mut engine =
            kept.unwrap_or_else(|| Engine::new(self.nets.clone(), DEFAULT_TABLE_BYTES));
        if keeps && let Err(error) = engine.set_threads(self.threads) {
            eprintln!("warning: {error:#}");
        }
        job.run(&mut engine, &|event| _ = self.hub.blocking_send(Mail::Event(event)));
        if let Some(mut idle) =
            self.idle.lock().ok().filter(|idle| keeps && idle.len() < IDLE_ENGINES)
        {
            idle.push(engine);
        }
    }
}

struct Sockets {
    outboxes: Rc<RefCell<HashMap<ClientId, Outbox>>>,
    thinkers: Thinkers,
}

impl Host for Sockets {
    /// What does not fit is dropped, and the socket then closes.
    fn send(&self, client: ClientId, json: &str) {
        self.outboxes.borrow().get(&client).inspect(|outbox| _ = outbox.try_send(json.into()));
    }

    fn run(&self, job: Job) {
        let (thinkers, is_move) = (self.thinkers.clone(), job.urgency == Urgency::Move);
        let think = move || thinkers.think(job);
        if is_move {
            self.thinkers.movers.spawn_fifo(think);
        } else if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(think) {
            eprintln!("error: cannot start a search: {error}");
        }
    }
}

pub fn run(
    store: Database,
    thinkers: Thinkers,
    patience: Option<Duration>,
    mut inbox: mpsc::Receiver<Mail>,
) {
    let outboxes = Rc::<RefCell<HashMap<_, _>>>::default();
    let mut hub = Hub::new(
        Box::new(store),
        Box::new(Sockets { outboxes: outboxes.clone(), thinkers }),
        patience,
    );
    loop {
        let event = match inbox.blocking_recv() {
            None | Some(Mail::Stop) => return,
            Some(Mail::Connected(id, outbox)) => {
                outboxes.borrow_mut().insert(id, outbox);
                Event::Connected(id)
            }
            Some(Mail::Event(event)) => event,
        };
        if let Event::Left(id) = &event {
            outboxes.borrow_mut().remove(id);
        }
        hub.handle(event).unwrap_or_else(|error| eprintln!("error: {error:#}"));
    }
}
