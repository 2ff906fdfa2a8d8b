//! The referee: one thread that takes every event in turn, so that no two can race.

mod games;
mod lobby;
mod study;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result};
use axum::extract::ws::Utf8Bytes;
use rayon::ThreadPool;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};

use super::store::Store;
use crate::{
    engine,
    game::Point,
    net::Weights,
    search::Observer,
    table::{
        PlayerId, TableId,
        request::{Proposal, Request},
    },
};

pub type ClientId = u64;
/// Messages on their way to one browser.
pub type Outbox = mpsc::Sender<Utf8Bytes>;

pub enum Event {
    Connected(ClientId, Outbox),
    Asked(ClientId, Box<Request>),
    Left(ClientId),
    ComputerChose(TableId, Cancel, Result<Point>),
    Stop,
}

/// One open page.
struct Client {
    outbox: Outbox,
    /// Known once it has said hello.
    player: Option<PlayerId>,
    table: Option<TableId>,
    analysis: Option<Job>,
    review: Option<Job>,
}

pub struct Hub {
    store: Store,
    is_network: bool,
    weights: Arc<Weights>,
    events: mpsc::Sender<Event>,
    clients: HashMap<ClientId, Client>,
    /// By who sent them. A player has one out at a time.
    invitations: HashMap<PlayerId, lobby::Invitation>,
    proposals: HashMap<TableId, (PlayerId, Proposal)>,
    /// The computer's moves wait their turn for these threads.
    movers: ThreadPool,
    thinking: HashMap<TableId, Job>,
    /// Hints and analyses are refused instead, when there is no permit.
    study_permits: Arc<Semaphore>,
}

impl Hub {
    pub fn new(
        store: Store,
        is_network: bool,
        weights: Arc<Weights>,
        threads: usize,
        events: mpsc::Sender<Event>,
    ) -> Result<Self> {
        Ok(Self {
            store,
            is_network,
            weights,
            events,
            clients: HashMap::new(),
            invitations: HashMap::new(),
            proposals: HashMap::new(),
            movers: engine::thread_pool(threads)?,
            thinking: HashMap::new(),
            study_permits: Arc::new(Semaphore::new(study::MAX_SEARCHES)),
        })
    }

    pub fn run(mut self, mut events: mpsc::Receiver<Event>) -> Result<()> {
        while let Some(event) = events.blocking_recv().filter(|event| !matches!(event, Event::Stop))
        {
            if let Err(error) = self.handle(event) {
                eprintln!("error: {error:#}");
            }
        }
        self.store.checkpoint()
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Connected(id, outbox) => {
                self.clients.insert(
                    id,
                    Client { outbox, player: None, table: None, analysis: None, review: None },
                );
            }
            Event::Asked(id, request) => {
                if let Err(error) = self.answer(id, *request) {
                    self.send(id, refusal(&error));
                }
            }
            Event::Left(id) => {
                if let Some(player) = self.clients.remove(&id).and_then(|client| client.player) {
                    self.stop_unwatched_thinking();
                    self.announce_presence(player)?;
                }
            }
            Event::ComputerChose(table, cancel, choice) if !cancel.should_stop() => {
                self.computer_moves(table, choice)?
            }
            Event::ComputerChose(..) | Event::Stop => {}
        }
        Ok(())
    }

    fn answer(&mut self, id: ClientId, request: Request) -> Result<()> {
        let player = match (self.client(id)?.player, &request) {
            (None, Request::Hello { token }) => return self.greet(id, token.clone()),
            (player, _) => player.context("say hello first")?,
        };
        match request {
            Request::Hello { .. } => anyhow::bail!("hello has been said"),
            Request::Name { name } => self.rename(player, &name),
            Request::Invite { to, setup, color } => self.invite(player, to, setup, color),
            Request::Reply { to, accept } => self.reply(player, to, accept),
            Request::New { setup, color, level } => self.new_game(id, player, setup, color, level),
            Request::Open { id: table } => self.open(id, player, table),
            Request::Move { ply, point } => self.play(id, player, ply, point),
            Request::Propose { proposal } => self.propose(id, player, proposal),
            Request::Answer { accept } => self.answer_proposal(id, player, accept),
            Request::Resign => self.resign(id, player),
            Request::Hint => self.hint(id, player),
            Request::History { before } => {
                let (games, leaderboard) =
                    (self.store.history(player, before)?, self.store.leaderboard()?);
                self.send(id, json!({ "type": "history", "before": before, "games": games, "leaderboard": leaderboard }));
                Ok(())
            }
            Request::Study { sheet, tag, analyse } => self.study(id, player, &sheet, tag, analyse),
            Request::Review { sheet, tag } => self.review(id, player, &sheet, tag),
            Request::Save { sheet, format } => self.save(id, &sheet, format),
            Request::Load(bytes) => self.load(id, bytes),
        }
    }

    fn client(&mut self, id: ClientId) -> Result<&mut Client> {
        self.clients.get_mut(&id).context("the connection is closed")
    }

    fn clients_of(&self, player: PlayerId) -> Vec<ClientId> {
        self.clients
            .iter()
            .filter(|(_, client)| client.player == Some(player))
            .map(|(&id, _)| id)
            .collect()
    }

    /// A full outbox ends its connection, and the page catches up when it reconnects.
    fn send(&self, id: ClientId, message: Value) {
        if let Some(client) = self.clients.get(&id) {
            let _ = client.outbox.try_send(message.to_string().into());
        }
    }

    fn broadcast(&self, message: &Value) {
        let text = Utf8Bytes::from(message.to_string());
        let greeted = self.clients.values().filter(|client| client.player.is_some());
        greeted.for_each(|client| drop(client.outbox.try_send(text.clone())));
    }

    fn tell(&self, player: PlayerId, message: &Value) {
        self.clients_of(player).into_iter().for_each(|id| self.send(id, message.clone()));
    }
}

pub fn refusal(error: &anyhow::Error) -> Value {
    json!({ "type": "refused", "text": format!("{error:#}") })
}

fn notice(text: String) -> Value {
    json!({ "type": "notice", "text": text })
}

/// Tells a search that its answer is no longer wanted.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Observer for Cancel {
    fn should_stop(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A search on another thread, which stops when this is dropped.
#[derive(Default)]
struct Job(Cancel);

impl Drop for Job {
    fn drop(&mut self) {
        self.0.0.store(true, Relaxed);
    }
}
