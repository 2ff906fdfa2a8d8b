//! Names, who is here, and invitations.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::{ClientId, Hub};
use crate::table::{
    PlayerId, TableId,
    answer::{Answer, Invitation, Person},
    game::{Participant, Table},
    store::{HOST, SavedGame},
};

const MAX_NAME: usize = 24;

impl Hub {
    pub(super) fn greet(&mut self, id: ClientId, token: Option<String>) -> Result<()> {
        let network = self.patience.is_some();
        let known = network.then(|| self.store.recognise(token)).transpose()?;
        let (you, token) = known.map_or((HOST, None), |(player, token)| (player, Some(token)));
        self.client(id)?.player = Some(you);
        let latest = self
            .store
            .unfinished_games(you)?
            .into_iter()
            .find(|game| !game.aside)
            .map(|game| game.id);
        let (name, game) = (self.store.name(you)?, self.network_game(you)?.or(latest));
        self.send(id, &Answer::Welcome { you, token, name, network, game });
        self.announce_presence(you)
    }

    /// The player's game against another person. There is never more than one that is not put aside.
    pub(super) fn network_game(&self, player: PlayerId) -> Result<Option<TableId>> {
        let is_it = |game: &SavedGame| {
            !game.aside && matches!(game.players, [Some(black), Some(white)] if black != white)
        };
        Ok(self.store.unfinished_games(player)?.into_iter().find(is_it).map(|game| game.id))
    }

    fn is_here(&self, player: PlayerId) -> bool {
        !self.clients_of(player).is_empty()
    }

    /// Tells everyone concerned that a player has come or gone.
    pub(super) fn announce_presence(&mut self, player: PlayerId) -> Result<()> {
        if !self.is_here(player) {
            self.invitations.retain(|&from, invitation| from != player && invitation.to != player);
        }
        self.show_lobby()
    }

    /// Everyone gets the same message, so that a crowd costs little. Invitations are no secret.
    pub(super) fn show_lobby(&self) -> Result<()> {
        if self.patience.is_none() {
            return Ok(());
        }
        let mut people = Vec::new();
        for id in self.clients.values().filter_map(|client| client.player).collect::<BTreeSet<_>>()
        {
            if let Some(name) = self.store.name(id)? {
                people.push(Person {
                    id,
                    name,
                    busy: self.network_game(id)?.is_some(),
                    invitation: self.invitations.get(&id).cloned(),
                });
            }
        }
        self.send_all(
            &self.clients_where(|client| client.player.is_some()),
            &Answer::Lobby { people },
        );
        Ok(())
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &str) -> Result<()> {
        let name = name.trim().to_owned();
        ensure!(
            (1..=MAX_NAME).contains(&name.chars().count()),
            "a name has 1 to {MAX_NAME} characters"
        );
        ensure!(!name.contains(char::is_control), "a name is one line of text");
        self.store.rename(player, &name)?;
        self.send_all(&self.clients_of(player), &Answer::Named { name });
        self.show_lobby()
    }

    pub(super) fn participant(&self, player: PlayerId) -> Result<Participant> {
        Ok(Participant {
            player: Some(player),
            name: self.store.name(player)?.unwrap_or_else(|| "Player".to_owned()),
        })
    }

    pub(super) fn check_can_meet(&self, player: PlayerId, other: PlayerId) -> Result<()> {
        ensure!(other != player && self.is_here(other), "that player is not here");
        for player in [player, other] {
            let name = self.store.name(player)?.context("both players need a name first")?;
            ensure!(self.network_game(player)?.is_none(), "{name} has a game to finish first");
        }
        Ok(())
    }

    fn table_for(
        &self,
        sender: PlayerId,
        &Invitation { to, setup, color, clock }: &Invitation,
    ) -> Result<Table> {
        self.check_can_meet(sender, to)?;
        let mut participants = [self.participant(sender)?, self.participant(to)?];
        participants.rotate_left(color as usize);
        Table::new(setup, participants, None, clock)
    }

    pub(super) fn invite(&mut self, player: PlayerId, invitation: Invitation) -> Result<()> {
        self.table_for(player, &invitation)?;
        self.invitations.insert(player, invitation);
        self.show_lobby()
    }

    pub(super) fn withdraw(&mut self, player: PlayerId) -> Result<()> {
        self.invitations.remove(&player);
        self.show_lobby()
    }

    pub(super) fn reply(&mut self, player: PlayerId, sender: PlayerId, accept: bool) -> Result<()> {
        let invitation = self.invitations.get(&sender).filter(|invitation| invitation.to == player);
        let invitation = invitation.context("that invitation no longer stands")?;
        if accept {
            let (table, pair) = (self.table_for(sender, invitation)?, [player, sender]);
            self.invitations
                .retain(|from, invitation| !pair.contains(from) && !pair.contains(&invitation.to));
            self.begin(table, &pair.map(|player| self.clients_of(player)).concat())?;
        } else {
            self.invitations.remove(&sender);
            self.notify(
                sender,
                format!("{} declined your invitation", self.participant(player)?.name),
            );
        }
        self.show_lobby()
    }
}
