//! Who has a game open: showing it to them, running its clocks, and waiting for those who have not.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{ClientId, Hub};
use crate::{
    engine::Level,
    game::opening::{Action, Area, Opening, Task, names::Named},
    platform::Instant,
    table::{
        PlayerId, TableId,
        answer::{Answer, ClockView, Rival, StepView, TableView, Waiting},
        game::{Ending, Stop, Table},
    },
};

impl Hub {
    pub(super) fn watchers(&self, table: TableId) -> Vec<ClientId> {
        self.clients_where(|client| client.table == Some(table))
    }

    pub(super) fn is_watching(&self, player: PlayerId, table: TableId) -> bool {
        self.clients
            .values()
            .any(|client| (client.player, client.table) == (Some(player), Some(table)))
    }

    /// A page has left a game. With nobody there, the clock and the computer stop, which also bounds
    /// the computer's queue by the number of pages.
    pub(super) fn leave(&mut self, table: Option<TableId>) -> Result<()> {
        let Some(mut table) = table.and_then(|id| self.table(id).ok()) else { return Ok(()) };
        if self.watchers(table.id).is_empty() {
            if self.turns.contains_key(&table.id) {
                self.charge_clock(&mut table);
                self.store.put_game(&table.saved())?;
            }
            self.turns.remove(&table.id);
            self.thinking.remove(&table.id);
            self.absences.retain(|&(id, _), _| id != table.id);
            return Ok(());
        }
        self.show(&table);
        Ok(())
    }

    /// Takes the turn so far off the actor's clock, and returns whether the game goes on.
    pub(super) fn charge_clock(&self, table: &mut Table) -> bool {
        let actor = table.contest.actor();
        let is_in_time = table
            .clock
            .as_mut()
            .zip(self.turns.get(&table.id))
            .is_none_or(|(clock, start)| clock.charge(actor, start.elapsed()));
        if !is_in_time {
            table.stop = Some(Stop::Lost(table.contest.color_of(actor), Ending::Time));
        }
        is_in_time
    }

    pub(super) fn check_flag(&mut self, id: ClientId, player: PlayerId) -> Result<()> {
        let mut table = self.own_table(id, player)?;
        if self.charge_clock(&mut table) { Ok(()) } else { self.commit(&table) }
    }

    fn claim_in(&self, table: TableId, rival: PlayerId) -> Option<Duration> {
        Some(self.patience?.saturating_sub(self.absences.get(&(table, rival))?.elapsed()))
    }

    pub(super) fn claim(&mut self, id: ClientId, player: PlayerId, win: bool) -> Result<()> {
        let mut table = self.own_table(id, player)?;
        let rival = table.rival_of(player).context("this game has no rival")?;
        ensure!(
            self.claim_in(table.id, rival) == Some(Duration::ZERO),
            "your rival has not been away for long enough"
        );
        if win {
            table.lose(rival, Ending::Absent)?;
        }
        table.is_aside = !win;
        self.commit(&table)?;
        self.show_lobby()
    }

    pub(super) fn show(&mut self, table: &Table) {
        let is_live = !table.is_over() && !table.is_aside;
        if is_live
            && table.clock.is_some()
            && !table.contest.log().is_empty()
            && !self.watchers(table.id).is_empty()
        {
            self.turns.entry(table.id).or_insert_with(Instant::now);
        }
        for player in table.participants.iter().filter_map(|participant| participant.player) {
            if is_live && !self.is_watching(player, table.id) {
                self.absences.entry((table.id, player)).or_insert_with(Instant::now);
            } else {
                self.absences.remove(&(table.id, player));
            }
        }
        for id in self.watchers(table.id) {
            self.clients[&id]
                .player
                .inspect(|&viewer| self.send(id, &Answer::Table(self.view(table, viewer).into())));
        }
    }

    fn view(&self, table: &Table, viewer: PlayerId) -> TableView {
        let (contest, sides, foul_reasons) =
            (&table.contest, table.by_color(table.participants.clone()), table.contest.fouls());
        let mut now = table.clone();
        self.charge_clock(&mut now);
        let rival = |rival| Rival {
            here: self.is_watching(rival, table.id),
            request: self
                .proposals
                .get(&table.id)
                .map(|&(asker, proposal)| Waiting { proposal, yours: asker == viewer }),
            claim_in_ms: self.claim_in(table.id, rival).map(|wait| wait.as_millis() as u64),
        };
        TableView {
            id: table.id,
            setup: table.setup,
            moves: contest.moves().to_vec(),
            yours: sides.each_ref().map(|side| side.player == Some(viewer)),
            players: sides.map(|side| side.name),
            level: table.level.map(Level::number),
            result: table.result(),
            resigned: table.ending() == Some(Ending::Resigned),
            ending: table.ending(),
            line: contest.winning_line(),
            fouls: foul_reasons.iter().map(|foul| foul.point).collect(),
            foul_reasons,
            ply: contest.log().len(),
            actor: contest.color_of(contest.actor()),
            step: contest.opening().and_then(step),
            opening: contest
                .game()
                .and_then(|game| Named::of(game.moves(), game.size()))
                .map(Into::into),
            clock: now.clock.map(|clock| ClockView {
                left_ms: table.by_color(clock.left_ms),
                is_running: self.turns.contains_key(&table.id),
            }),
            aside: table.is_aside,
            rival: table.rival_of(viewer).filter(|_| table.has_player(viewer)).map(rival),
        }
    }
}

fn step(opening: &Opening) -> Option<StepView> {
    let (task, square, most) = match opening.task()? {
        Task::Stone(Area::Within(most)) => ("stone", Some(2 * most as i32 + 1), None),
        Task::Stone(Area::Beyond(least)) => ("stone", Some(-2 * least as i32 - 1), None),
        Task::Stone(Area::Anywhere) => ("stone", None, None),
        Task::Swap(_) => ("swap", None, None),
        Task::Name(most) => ("name", None, Some(most)),
        Task::Offer(_) => ("offer", None, None),
        Task::Keep => ("keep", None, None),
    };
    let (points, choices): (Vec<_>, _) =
        opening.legal_actions().into_iter().partition(|action| matches!(action, Action::Place(_)));
    Some(StepView {
        task: task.to_owned(),
        square,
        count: most.or(opening.offer_count()),
        offers: opening.offers().to_vec(),
        points: points.into_iter().filter_map(Action::point).collect(),
        choices,
        last: opening.actions().last().copied(),
    })
}
