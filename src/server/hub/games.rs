//! Playing: each request loads its table, changes it, stores it, and only then shows it.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{ClientId, Event, Hub, notice, refusal};
use crate::{
    engine::Level,
    game::{Color, Point},
    search::Observer,
    table::{
        Participant, PlayerId, Table, TableId,
        contest::Setup,
        request::{Pair, Proposal},
    },
};

impl Hub {
    pub(super) fn new_game(
        &mut self,
        id: ClientId,
        player: PlayerId,
        setup: Setup,
        color: Color,
        level: Option<u8>,
    ) -> Result<()> {
        let mut sides = match level {
            Some(level) => [
                self.participant(player)?,
                Participant { player: None, name: format!("Tengen, level {level}") },
            ],
            None => ["Player 1", "Player 2"]
                .map(|name| Participant { player: Some(player), name: name.to_owned() }),
        };
        sides.rotate_left(color as usize);
        self.begin(Table::new(setup.dealt(), sides, level.map(Level::new).transpose()?)?, &[id])
    }

    pub(super) fn begin(&mut self, mut table: Table, clients: &[ClientId]) -> Result<()> {
        self.store.add(&mut table)?;
        self.gather(&table, clients)
    }

    /// Anyone may look at a finished game.
    pub(super) fn open(&mut self, id: ClientId, player: PlayerId, table: TableId) -> Result<()> {
        let table = self.store.table(table)?;
        ensure!(table.is_over() || table.has_player(player), "that game is still being played");
        self.gather(&table, &[id])
    }

    fn gather(&mut self, table: &Table, clients: &[ClientId]) -> Result<()> {
        for &id in clients {
            let client = self.client(id)?;
            (client.table, client.analysis, client.review) = (Some(table.id), None, None);
        }
        self.stop_unwatched_thinking();
        self.show(table);
        self.prompt_computer(table);
        Ok(())
    }

    /// The game on a page, which must be the player's own.
    pub(super) fn own_table(&mut self, id: ClientId, player: PlayerId) -> Result<Table> {
        let table = self.client(id)?.table.context("no game is open")?;
        Some(self.store.table(table)?)
            .filter(|table| table.has_player(player))
            .context("this is not your game")
    }

    pub(super) fn play(
        &mut self,
        id: ClientId,
        player: PlayerId,
        ply: usize,
        [x, y]: Pair,
    ) -> Result<()> {
        let mut table = self.own_table(id, player)?;
        table.play(player, ply, table.setup.size().point(x, y)?)?;
        self.commit(&table)
    }

    pub(super) fn resign(&mut self, id: ClientId, player: PlayerId) -> Result<()> {
        let mut table = self.own_table(id, player)?;
        table.resign(player)?;
        self.commit(&table)
    }

    pub(super) fn propose(
        &mut self,
        id: ClientId,
        player: PlayerId,
        proposal: Proposal,
    ) -> Result<()> {
        let table = self.own_table(id, player)?;
        if table.rival_of(player).is_none() {
            return self.carry_out(table, player, proposal);
        }
        if proposal == Proposal::Undo {
            table.clone().undo(player)?;
        }
        // Otherwise a rival's "yes" could be made to answer a question that it never saw.
        ensure!(
            !self.proposals.contains_key(&table.id),
            "a request is already waiting for its answer"
        );
        self.proposals.insert(table.id, (player, proposal));
        self.show(&table);
        Ok(())
    }

    pub(super) fn answer_proposal(
        &mut self,
        id: ClientId,
        player: PlayerId,
        accept: bool,
    ) -> Result<()> {
        let table = self.own_table(id, player)?;
        let waiting = self.proposals.get(&table.id).filter(|(asker, _)| *asker != player);
        let &(asker, proposal) = waiting.context("there is no request for you to answer")?;
        if accept {
            return self.carry_out(table, asker, proposal);
        }
        self.proposals.remove(&table.id);
        self.tell(asker, &notice(format!("{} said no", self.participant(player)?.name)));
        self.show(&table);
        Ok(())
    }

    fn carry_out(&mut self, mut table: Table, asker: PlayerId, proposal: Proposal) -> Result<()> {
        if proposal == Proposal::Undo {
            table.undo(asker)?;
            return self.commit(&table);
        }
        let rival = table.rival_of(asker);
        if let Some(rival) = rival.filter(|_| table.is_over()) {
            self.check_can_meet(rival, asker)?;
        }
        let next = table.restart()?;
        self.commit(&table)?;
        let mut clients = self.watchers(table.id);
        clients.retain(|id| self.clients[id].player == Some(asker));
        clients.extend(rival.into_iter().flat_map(|rival| self.clients_of(rival)));
        self.begin(next, &clients)?;
        self.show_lobby()
    }

    fn commit(&mut self, table: &Table) -> Result<()> {
        self.store.update(table)?;
        self.proposals.remove(&table.id);
        self.thinking.remove(&table.id);
        self.show(table);
        self.prompt_computer(table);
        if table.is_over() { self.show_lobby() } else { Ok(()) }
    }

    fn watchers(&self, table: TableId) -> Vec<ClientId> {
        self.clients
            .iter()
            .filter(|(_, client)| client.table == Some(table))
            .map(|(&id, _)| id)
            .collect()
    }

    pub(super) fn show(&self, table: &Table) {
        for id in self.watchers(table.id) {
            let Some(viewer) = self.clients[&id].player else { continue };
            let mut view = table.view(viewer);
            if let Some(rival) = table.rival_of(viewer).filter(|_| table.has_player(viewer)) {
                let waiting = self.proposals.get(&table.id);
                let request = waiting.map(
                    |&(asker, proposal)| json!({ "proposal": proposal, "yours": asker == viewer }),
                );
                view["rival"] = json!({ "here": self.is_here(rival), "request": request });
            }
            self.send(id, view);
        }
    }

    fn prompt_computer(&mut self, table: &Table) {
        let Some(level) = table.level.filter(|_| table.awaits_computer()) else { return };
        if self.thinking.contains_key(&table.id) {
            return;
        }
        let cancel = self.thinking.entry(table.id).or_default().0.clone();
        let (id, contest, weights, events) =
            (table.id, table.contest.clone(), self.weights.clone(), self.events.clone());
        self.movers.spawn_fifo(move || {
            if !cancel.should_stop() {
                let choice = contest.choose(level, weights, &cancel);
                // It fails only while the server is shutting down.
                let _ = events.blocking_send(Event::ComputerChose(id, cancel, choice));
            }
        });
    }

    /// This bounds the queue by the number of connections. Opening the game starts the search again.
    pub(super) fn stop_unwatched_thinking(&mut self) {
        self.thinking
            .retain(|&table, _| self.clients.values().any(|client| client.table == Some(table)));
    }

    pub(super) fn computer_moves(&mut self, id: TableId, choice: Result<Point>) -> Result<()> {
        self.thinking.remove(&id);
        let play = || {
            let mut table = self.store.table(id)?;
            table.contest.play(choice?)?;
            self.commit(&table)
        };
        play().inspect_err(|error| {
            self.watchers(id).into_iter().for_each(|id| self.send(id, refusal(error)))
        })
    }
}
