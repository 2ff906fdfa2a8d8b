//! Playing: each request loads its table, changes it, stores it, and only then shows it.

use anyhow::{Context, Result, ensure};

use super::{ClientId, Hub};
use crate::{
    engine::Level,
    game::{Color, opening::Action},
    table::{
        PlayerId, TableId,
        answer::Answer,
        clock::TimeLimit,
        contest::Setup,
        game::{Ending, Participant, Table},
        job::{Finding, Job, Urgency},
        request::Proposal,
    },
};

impl Hub {
    /// Against the computer, or at one screen.
    pub(super) fn own_game(
        &self,
        player: PlayerId,
        setup: Setup,
        color: Color,
        level: Option<u8>,
        clock: Option<TimeLimit>,
    ) -> Result<Table> {
        let mut participants = match level {
            Some(level) => [
                self.participant(player)?,
                Participant { player: None, name: format!("Tengen, level {level}") },
            ],
            None => ["Player 1", "Player 2"]
                .map(|name| Participant { player: Some(player), name: name.to_owned() }),
        };
        participants.rotate_left(color as usize);
        Table::new(setup, participants, level.map(Level::new).transpose()?, clock)
    }

    pub(super) fn begin(&mut self, mut table: Table, clients: &[ClientId]) -> Result<()> {
        table.id = self.store.put_game(&table.saved())?;
        self.gather(&table, clients)
    }

    pub(super) fn table(&self, id: TableId) -> Result<Table> {
        Table::try_from(self.store.game(id)?).with_context(|| format!("game {id} is damaged"))
    }

    /// Anyone may look at a finished game.
    pub(super) fn visible_table(&self, player: PlayerId, id: TableId) -> Result<Table> {
        let table = self.table(id)?;
        ensure!(table.is_over() || table.has_player(player), "that game is still being played");
        Ok(table)
    }

    pub(super) fn open(&mut self, id: ClientId, player: PlayerId, table: TableId) -> Result<()> {
        self.gather(&self.visible_table(player, table)?, &[id])
    }

    fn gather(&mut self, table: &Table, clients: &[ClientId]) -> Result<()> {
        let is_network_game = !table.is_over()
            && table
                .participants
                .iter()
                .filter_map(|side| side.player)
                .any(|player| table.rival_of(player).is_some());
        for &id in clients {
            let client = self.client(id)?;
            if is_network_game {
                (client.question, client.review) = (None, None);
            }
            let (player, left) =
                (client.player, client.table.replace(table.id).filter(|&left| left != table.id));
            self.leave(left)?;
            if let Some((player, left)) = player.zip(left)
                && self.network_game(player)? == Some(left)
                && !self.is_watching(player, left)
                && let Some(rival) = self.table(left)?.rival_of(player)
            {
                self.notify(
                    rival,
                    format!("{} has gone to another game", self.participant(player)?.name),
                );
            }
        }
        self.show(table);
        self.prompt_computer(table);
        Ok(())
    }

    /// The game on a page, which must be the player's own.
    pub(super) fn own_table(&mut self, id: ClientId, player: PlayerId) -> Result<Table> {
        let table = self.client(id)?.table.context("no game is open")?;
        Some(self.table(table)?)
            .filter(|table| table.has_player(player))
            .context("this is not your game")
    }

    pub(super) fn act(
        &mut self,
        id: ClientId,
        player: PlayerId,
        ply: usize,
        action: Action,
    ) -> Result<()> {
        let mut table = self.own_table(id, player)?;
        if let Some(rival) = table.rival_of(player).filter(|_| table.is_aside && !table.is_over()) {
            self.check_can_meet(player, rival)?;
        }
        let was_aside = std::mem::take(&mut table.is_aside);
        if self.charge_clock(&mut table) {
            table.act(player, ply, action)?;
        }
        self.commit(&table)?;
        if was_aside { self.show_lobby() } else { Ok(()) }
    }

    pub(super) fn resign(&mut self, id: ClientId, player: PlayerId) -> Result<()> {
        let mut table = self.own_table(id, player)?;
        table.lose(player, Ending::Resigned)?;
        self.commit(&table)
    }

    pub(super) fn propose(
        &mut self,
        id: ClientId,
        player: PlayerId,
        proposal: Proposal,
    ) -> Result<()> {
        let table = self.own_table(id, player)?;
        let Some(rival) = table.rival_of(player) else {
            return self.carry_out(table, player, proposal);
        };
        match proposal {
            Proposal::Undo => table.clone().undo(player)?,
            // Two who both ask for a rematch have agreed.
            Proposal::Restart
                if table.is_over() && self.proposals.get(&table.id) == Some(&(rival, proposal)) =>
            {
                return self.carry_out(table, rival, proposal);
            }
            Proposal::Restart if table.is_over() || table.is_aside => {
                self.check_can_meet(player, rival)?
            }
            Proposal::Restart => {}
        }
        // Otherwise a rival's "yes" could be made to answer a question that it never saw.
        ensure!(
            !self.proposals.contains_key(&table.id),
            "a request is already waiting for its answer"
        );
        self.proposals.insert(table.id, (player, proposal));
        if table.is_over() {
            let elsewhere = self.clients_where(|client| {
                client.player == Some(rival) && client.table != Some(table.id)
            });
            self.send_all(
                &elsewhere,
                &Answer::Rematch { id: table.id, name: self.participant(player)?.name },
            );
        }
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
        self.notify(asker, format!("{} said no", self.participant(player)?.name));
        self.show(&table);
        Ok(())
    }

    fn carry_out(&mut self, mut table: Table, asker: PlayerId, proposal: Proposal) -> Result<()> {
        let (id, rival) = (table.id, table.rival_of(asker));
        let mut clients =
            self.clients_where(|client| client.table == Some(id) && client.player == Some(asker));
        if proposal == Proposal::Undo {
            self.charge_clock(&mut table);
            table.undo(asker)?;
            return if table.id == id { self.commit(&table) } else { self.begin(table, &clients) };
        }
        if let Some(rival) = rival.filter(|_| table.is_over() || table.is_aside) {
            self.check_can_meet(rival, asker)?;
        }
        let next = table.restart()?;
        self.commit(&table)?;
        if let Some(rival) = rival {
            clients = [asker, rival].map(|player| self.clients_of(player)).concat();
        }
        self.begin(next, &clients)?;
        self.show_lobby()
    }

    pub(super) fn commit(&mut self, table: &Table) -> Result<()> {
        self.store.put_game(&table.saved())?;
        self.proposals.remove(&table.id);
        self.thinking.remove(&table.id);
        self.turns.remove(&table.id);
        self.show(table);
        self.prompt_computer(table);
        if table.is_over() { self.show_lobby() } else { Ok(()) }
    }

    fn prompt_computer(&mut self, table: &Table) {
        if let Some(level) = table
            .level
            .filter(|_| table.awaits_computer() && !self.thinking.contains_key(&table.id))
        {
            let (id, contest) = (table.id, table.contest.clone());
            let (job, ticket) = Job::new(Urgency::Move, move |engine, watch| {
                Finding::Decision(id, contest.choose(level, engine, watch))
            });
            self.thinking.insert(id, ticket);
            self.host.run(job);
        }
    }

    pub(super) fn computer_acts(
        &mut self,
        id: TableId,
        actions: Result<Vec<Action>>,
    ) -> Result<()> {
        self.thinking.remove(&id);
        let play = || {
            let mut table = self.table(id)?;
            actions?.into_iter().try_for_each(|action| table.contest.act(action))?;
            self.commit(&table)
        };
        play().inspect_err(|error| self.send_all(&self.watchers(id), &Answer::refusal(error)))
    }
}
