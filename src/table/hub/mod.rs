//! The referee. It takes every event in turn, so that no two can race.

mod archive;
mod games;
mod lobby;
mod presence;
mod questions;
mod searches;
mod sheets;
mod studies;

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};

use super::{
    PlayerId, StudyId, TableId,
    answer::{Answer, Invitation},
    desk::{Cursor, Desk},
    job::{Finding, Job, Status, Ticket},
    request::{Proposal, Request},
    store::Store,
};
use crate::{game::opening::Action, platform::Instant, record::Record};

pub type ClientId = u64;

pub enum Event {
    Connected(ClientId),
    Asked(ClientId, Box<Request>),
    Left(ClientId),
    Found(Arc<Status>, Finding),
}

/// What a transport does for the hub. Neither may wait.
pub trait Host {
    fn send(&self, client: ClientId, json: &str);
    fn run(&self, job: Job);
}

/// One open page.
#[derive(Default)]
struct Client {
    /// Known once it has said hello.
    player: Option<PlayerId>,
    table: Option<TableId>,
    study: Option<(StudyId, Cursor)>,
    question: Option<Ticket>,
    review: Option<Ticket>,
    /// For the node in view.
    proof: Option<Box<Record>>,
    /// The file last loaded, until a game of it is picked.
    file: Arc<[u8]>,
}

pub struct Hub {
    store: Box<dyn Store>,
    host: Box<dyn Host>,
    /// Over the network, how long a rival who has left is waited for.
    patience: Option<Duration>,
    clients: HashMap<ClientId, Client>,
    /// By who sent them. A player has one out at a time.
    invitations: HashMap<PlayerId, Invitation>,
    proposals: HashMap<TableId, (PlayerId, Proposal)>,
    thinking: HashMap<TableId, Ticket>,
    /// Since when each clock has run, and each player has been away. Time in which the hub did not
    /// run counts against nobody.
    turns: HashMap<TableId, Instant>,
    absences: HashMap<(TableId, PlayerId), Instant>,
    /// The studies that some page has open.
    desks: HashMap<StudyId, Desk>,
}

impl Hub {
    /// With no patience there is no network, and one player.
    pub fn new(store: Box<dyn Store>, host: Box<dyn Host>, patience: Option<Duration>) -> Self {
        let (clients, invitations, proposals, thinking, turns, absences, desks) =
            Default::default();
        Self {
            store,
            host,
            patience,
            clients,
            invitations,
            proposals,
            thinking,
            turns,
            absences,
            desks,
        }
    }

    /// An error is one that no page was the cause of.
    pub fn handle(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Connected(id) => drop(self.clients.insert(id, Client::default())),
            Event::Asked(id, request) => self
                .answer(id, *request)
                .unwrap_or_else(|error| self.send(id, &Answer::refusal(&error))),
            Event::Left(id) => {
                if let Some(Client { player: Some(player), table, .. }) = self.clients.remove(&id) {
                    self.close_unused_desks();
                    self.leave(table)?;
                    self.announce_presence(player)?;
                }
            }
            Event::Found(status, _) if status.is_cancelled() => {}
            Event::Found(_, Finding::Answer(id, answer)) => self.send(id, &answer),
            Event::Found(_, Finding::Proof(id, answer, proof)) => {
                self.client(id)?.proof = Some(proof);
                self.send(id, &answer);
            }
            Event::Found(_, Finding::Decision(table, actions)) => {
                self.computer_acts(table, actions)?
            }
        }
        Ok(())
    }

    fn answer(&mut self, id: ClientId, request: Request) -> Result<()> {
        let player = match (self.client(id)?.player, &request) {
            (None, Request::Hello { token }) => return self.greet(id, token.clone()),
            (player, _) => player.context("say hello first")?,
        };
        match request {
            Request::Hello { .. } => bail!("hello has been said"),
            Request::Ping => {
                self.send(id, &Answer::Pong);
                Ok(())
            }
            Request::Name { name } => self.rename(player, &name),
            Request::Invite { to, setup, color, clock } => {
                self.invite(player, Invitation { to, setup: setup.dealt(), color, clock })
            }
            Request::Withdraw => self.withdraw(player),
            Request::Reply { to, accept } => self.reply(player, to, accept),

            Request::New { setup, color, level, clock } => {
                let table = self.own_game(player, setup.dealt(), color, level, clock)?;
                self.begin(table, &[id])
            }
            Request::Open { id: table } => self.open(id, player, table),
            Request::Move { ply, point: [x, y] } => {
                let size = self.own_table(id, player)?.setup.size();
                self.act(id, player, ply, Action::Place(size.point(x, y)?))
            }
            Request::Decide { ply, action } => self.act(id, player, ply, action),
            Request::Propose { proposal } => self.propose(id, player, proposal),
            Request::Answer { accept } => self.answer_proposal(id, player, accept),
            Request::Resign => self.resign(id, player),
            Request::Flag => self.check_flag(id, player),
            Request::Claim { win } => self.claim(id, player, win),
            Request::Hint => self.hint(id, player),
            Request::History { before } => self.history(id, player, before),
            Request::Backup => self.backup(id, player),

            Request::Begin { from } => self.begin_study(id, player, from),
            Request::Go { node } => self.go(id, node),
            Request::Edit { study, node, edit } => self.edit(id, study, node, edit),
            Request::Think { question } => self.think(id, player, question),
            Request::Stop { review } => {
                let client = self.client(id)?;
                *if review { &mut client.review } else { &mut client.question } = None;
                Ok(())
            }
            Request::Export { extension } => self.export(id, &extension),
            Request::Discard { study } => self.discard(player, study),
            Request::Continue { level } => self.play_on(id, player, level),

            Request::Study { sheet, tag, analyse } => {
                self.study_sheet(id, player, &sheet, tag, analyse)
            }
            Request::Review { sheet, tag } => self.review_sheet(id, player, &sheet, tag),
            Request::Save { sheet, format } => self.save_sheet(id, &sheet, &format),
            Request::Load(bytes) => self.load(id, player, bytes.into()),
        }
    }

    fn client(&mut self, id: ClientId) -> Result<&mut Client> {
        self.clients.get_mut(&id).context("the connection is closed")
    }

    fn clients_where(&self, test: impl Fn(&Client) -> bool) -> Vec<ClientId> {
        self.clients.iter().filter(|(_, client)| test(client)).map(|(&id, _)| id).collect()
    }

    fn clients_of(&self, player: PlayerId) -> Vec<ClientId> {
        self.clients_where(|client| client.player == Some(player))
    }

    fn send(&self, id: ClientId, answer: &Answer) {
        self.send_all(&[id], answer);
    }

    fn send_all(&self, clients: &[ClientId], answer: &Answer) {
        let json = answer.to_json();
        clients.iter().for_each(|&id| self.host.send(id, &json));
    }

    fn notify(&self, player: PlayerId, text: String) {
        self.send_all(&self.clients_of(player), &Answer::Notice { text });
    }
}
