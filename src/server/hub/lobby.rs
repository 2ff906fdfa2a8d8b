//! Names, who is here, and invitations.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::{ClientId, Hub, notice};
use crate::{
    game::Color,
    server::store::HOST,
    table::{
        Participant, PlayerId, Table,
        contest::{Contest, Setup},
    },
};

const MAX_NAME: usize = 24;

#[derive(Serialize)]
pub struct Invitation {
    to: PlayerId,
    setup: Setup,
    /// The sender's.
    color: Color,
}

impl Hub {
    pub(super) fn greet(&mut self, id: ClientId, token: Option<String>) -> Result<()> {
        let (player, token) = match self.is_network {
            true => self.store.recognise(token).map(|(player, token)| (player, Some(token)))?,
            false => (HOST, None),
        };
        self.client(id)?.player = Some(player);
        let (name, game) = (self.store.name(player)?, self.store.current_game(player)?);
        self.send(id, json!({ "type": "welcome", "you": player, "token": token, "name": name, "network": self.is_network, "game": game }));
        self.announce_presence(player)
    }

    pub(super) fn is_here(&self, player: PlayerId) -> bool {
        !self.clients_of(player).is_empty()
    }

    fn players_here(&self) -> BTreeSet<PlayerId> {
        self.clients.values().filter_map(|client| client.player).collect()
    }

    /// Tells everyone concerned that a player has come or gone.
    pub(super) fn announce_presence(&mut self, player: PlayerId) -> Result<()> {
        if !self.is_here(player) {
            self.invitations.retain(|&from, invitation| from != player && invitation.to != player);
        }
        if let Some(table) = self.store.network_game(player)? {
            self.show(&self.store.table(table)?);
        }
        self.show_lobby()
    }

    /// Everyone gets the same message, so that a crowd costs little. Invitations are no secret.
    pub(super) fn show_lobby(&self) -> Result<()> {
        if !self.is_network {
            return Ok(());
        }
        let mut people = Vec::new();
        for player in self.players_here() {
            if let Some(name) = self.store.name(player)? {
                let (busy, invitation) =
                    (self.store.network_game(player)?.is_some(), self.invitations.get(&player));
                people.push(
                    json!({ "id": player, "name": name, "busy": busy, "invitation": invitation }),
                );
            }
        }
        self.broadcast(&json!({ "type": "lobby", "people": people }));
        Ok(())
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &str) -> Result<()> {
        let name = name.trim();
        ensure!(
            (1..=MAX_NAME).contains(&name.chars().count()),
            "a name has 1 to {MAX_NAME} characters"
        );
        ensure!(!name.contains(char::is_control), "a name is one line of text");
        for other in self.players_here().into_iter().filter(|&other| other != player) {
            let is_same = |taken: String| taken.to_lowercase() == name.to_lowercase();
            ensure!(
                !self.store.name(other)?.is_some_and(is_same),
                "somebody here already has that name"
            );
        }
        self.store.rename(player, name)?;
        self.tell(player, &json!({ "type": "named", "name": name }));
        self.show_lobby()
    }

    pub(super) fn participant(&self, player: PlayerId) -> Result<Participant> {
        Ok(Participant {
            player: Some(player),
            name: self.store.name(player)?.unwrap_or_else(|| "Player".to_owned()),
        })
    }

    fn check_free(&self, player: PlayerId) -> Result<()> {
        let name = self.store.name(player)?.context("both players need a name first")?;
        ensure!(self.store.network_game(player)?.is_none(), "{name} has a game to finish first");
        Ok(())
    }

    pub(super) fn check_can_meet(&self, player: PlayerId, other: PlayerId) -> Result<()> {
        ensure!(other != player && self.is_here(other), "that player is not here");
        self.check_free(player).and_then(|()| self.check_free(other))
    }

    pub(super) fn invite(
        &mut self,
        player: PlayerId,
        to: PlayerId,
        setup: Setup,
        color: Color,
    ) -> Result<()> {
        self.check_can_meet(player, to)?;
        let setup = setup.dealt();
        Contest::new(setup, &[])?;
        self.invitations.insert(player, Invitation { to, setup, color });
        self.show_lobby()
    }

    pub(super) fn reply(&mut self, player: PlayerId, sender: PlayerId, accept: bool) -> Result<()> {
        let invitation = self.invitations.get(&sender).filter(|invitation| invitation.to == player);
        let &Invitation { setup, color, .. } =
            invitation.context("that invitation no longer stands")?;
        if accept {
            self.check_can_meet(player, sender)?;
            let mut sides = [self.participant(sender)?, self.participant(player)?];
            sides.rotate_left(color as usize);
            let pair = [player, sender];
            self.invitations
                .retain(|from, invitation| !pair.contains(from) && !pair.contains(&invitation.to));
            self.begin(
                Table::new(setup, sides, None)?,
                &pair.map(|player| self.clients_of(player)).concat(),
            )?;
        } else {
            self.invitations.remove(&sender);
            self.tell(
                sender,
                &notice(format!("{} declined your invitation", self.participant(player)?.name)),
            );
        }
        self.show_lobby()
    }
}
