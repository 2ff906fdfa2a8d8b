//! Opening, changing and keeping studies. Each change is stored as it is made.

use anyhow::{Context, Result, ensure};

use super::{ClientId, Hub, archive};
use crate::{
    game::{Color, Rule, Size, opening::Action},
    platform::unix_seconds,
    record::{Collection, Hints, Note, Record},
    table::{
        PlayerId, StudyId, TableId,
        answer::{Answer, StudyEntry},
        contest::{Contest, Setup},
        desk::{Cursor, Desk},
        game::Table,
        request::{Edit, Source},
        store::SavedStudy,
    },
};

const BLANK: Setup = Setup::Gomoku { rule: Rule::Renju, size: Size::STANDARD, opening: None };
/// For each player.
const MAX_STUDIES: usize = 1000;

impl Hub {
    pub(super) fn begin_study(
        &mut self,
        id: ClientId,
        player: PlayerId,
        source: Source,
    ) -> Result<()> {
        let (record, title, setup, game) = match source {
            Source::Study { id: wanted } => {
                let mut studies = self.store.studies(player)?;
                studies.sort_by_key(|study| (Some(study.id) == wanted, study.used, study.id));
                let Some(saved) = studies.pop() else {
                    return self.begin_study(id, player, Source::Blank { setup: BLANK });
                };
                let desk = self.desks.remove(&saved.id).map_or_else(
                    || Desk::restore(saved.clone(), &self.store.tree(saved.id)?),
                    Ok,
                )?;
                return self.take_up(id, desk);
            }
            Source::Game { id } => {
                let table = self.visible_table(player, id)?;
                (record_of(&table)?, String::new(), Some(table.setup), Some(id))
            }
            Source::Blank { setup } => {
                (Record::new(setup.size()), String::new(), Some(setup.dealt()), None)
            }
            Source::File { index, title, rule, size } => {
                (pick(&self.client(id)?.file.clone(), index, rule, size)?, title, None, None)
            }
            Source::Text { text, rule, size } => {
                (pick(text.as_bytes(), 0, rule, size)?, String::new(), None, None)
            }
        };
        let stated = Setup::Gomoku {
            rule: record.settle(None, &mut Vec::new()),
            size: record.size(),
            opening: None,
        };
        let setup = setup.unwrap_or(stated).without_opening_rule();
        Contest::new(setup, [])?;
        let title = title.chars().take(100).collect();
        let mut desk = Desk {
            record,
            saved: SavedStudy {
                id: 0,
                player,
                title,
                setup,
                game,
                edited: false,
                used: 0,
                place: Vec::new(),
            },
        };
        if let Setup::Gomoku { rule, .. } = setup {
            desk.record.rule = Some(rule);
        }
        // A library is read from its start, and a game from its end.
        let is_library = desk.record.nodes().len() > 4 * desk.record.main_line().count();
        desk.remember(if is_library { desk.record.root() } else { desk.record.end() });

        let studies = self.store.studies(player)?;
        ensure!(
            studies.len() < MAX_STUDIES,
            "a player can keep {MAX_STUDIES} studies: delete some first"
        );
        desk.saved.id = self.store.put_study(&desk.saved, Some(&desk.sgf()?))?;
        self.take_up(id, desk)?;
        let is_spent = |study: &&SavedStudy| !study.edited && !self.desks.contains_key(&study.id);
        studies
            .iter()
            .filter(is_spent)
            .map(|study| study.id)
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|id| self.store.delete_study(id))
    }

    fn take_up(&mut self, id: ClientId, desk: Desk) -> Result<()> {
        let (study, cursor, player) = (desk.saved.id, desk.saved_cursor(), desk.saved.player);
        self.desks.insert(study, desk);
        let client = self.client(id)?;
        if client.study.is_none_or(|(old, _)| old != study) {
            client.review = None;
        }
        self.move_to(id, study, cursor, false)?;
        self.close_unused_desks();
        self.list_studies(player)
    }

    pub(super) fn close_unused_desks(&mut self) {
        self.desks.retain(|&study, _| {
            self.clients.values().any(|client| client.study.is_some_and(|(open, _)| open == study))
        });
    }

    pub(super) fn list_studies(&self, player: PlayerId) -> Result<()> {
        let mut studies = self.store.studies(player)?;
        studies.retain(|study| study.edited);
        studies.sort_by_key(|study| (-study.used, -study.id));
        let entry =
            |SavedStudy { id, title, setup, used, .. }| StudyEntry { id, title, setup, used };
        self.send_all(
            &self.clients_of(player),
            &Answer::Studies { studies: studies.into_iter().map(entry).collect() },
        );
        Ok(())
    }

    pub(super) fn desk(&self, id: ClientId) -> Result<(&Desk, Cursor)> {
        let open = self.clients.get(&id).and_then(|client| client.study);
        open.and_then(|(study, cursor)| Some((self.desks.get(&study)?, cursor)))
            .context("no study is open")
    }

    /// Stores the place, with the tree if that has changed, and shows it.
    fn move_to(
        &mut self,
        id: ClientId,
        study: StudyId,
        cursor: Cursor,
        has_changed: bool,
    ) -> Result<()> {
        let client = self.client(id)?;
        if client
            .study
            .replace((study, cursor))
            .is_none_or(|(old, was)| (old, was.node) != (study, cursor.node))
        {
            (client.question, client.proof) = (None, None);
        }
        let desk = self.desks.get_mut(&study).context("no study is open")?;
        desk.remember(cursor.node);
        (desk.saved.used, desk.saved.edited) = (unix_seconds(), desk.saved.edited || has_changed);
        self.store
            .put_study(&desk.saved, has_changed.then(|| desk.sgf()).transpose()?.as_deref())?;
        for (&other, client) in
            self.clients.iter_mut().filter(|(other, _)| has_changed || **other == id)
        {
            let Some((_, own)) = client.study.as_mut().filter(|(open, _)| *open == study) else {
                continue;
            };
            // Another page may have been in a branch that has now gone.
            *own = if desk.record.holds(own.node) { desk.go(*own, own.node) } else { cursor };
            self.host.send(other, &Answer::Desk(desk.view(*own)?.into()).to_json());
        }
        Ok(())
    }

    pub(super) fn go(&mut self, id: ClientId, node: u32) -> Result<()> {
        let (desk, cursor) = self.desk(id)?;
        let cursor = desk.go(cursor, desk.record.node(node).context("the position has changed")?);
        self.move_to(id, desk.saved.id, cursor, false)
    }

    pub(super) fn edit(
        &mut self,
        id: ClientId,
        study: StudyId,
        node: u32,
        edit: Edit,
    ) -> Result<()> {
        let (desk, cursor) = self.desk(id)?;
        let node = desk
            .record
            .node(node)
            .filter(|_| desk.saved.id == study)
            .context("the position has changed")?;
        // A comment is sent as its box is left, which may be for another node.
        let is_note = matches!(edit, Edit::Comment { .. } | Edit::Title { .. });
        ensure!(is_note || node == cursor.node, "the position has changed");
        let (player, was_listed) = (
            desk.saved.player,
            desk.saved.edited && !matches!(edit, Edit::Title { .. } | Edit::Rule { .. }),
        );
        let desk = self.desks.get_mut(&study).context("no study is open")?;
        let (next, has_changed) = desk.edit(node, edit, self.clients[&id].proof.as_deref())?;
        let cursor = if is_note { cursor } else { desk.go(cursor, next) };
        self.move_to(id, study, cursor, has_changed)?;
        if was_listed { Ok(()) } else { self.list_studies(player) }
    }

    pub(super) fn discard(&mut self, player: PlayerId, study: StudyId) -> Result<()> {
        ensure!(
            self.store.studies(player)?.iter().any(|own| own.id == study),
            "there is no such study"
        );
        self.store.delete_study(study)?;
        self.desks.remove(&study);
        for id in self.clients_where(|client| client.study.is_some_and(|(open, _)| open == study)) {
            self.begin_study(id, player, Source::Blank { setup: BLANK })?;
        }
        self.list_studies(player)
    }

    pub(super) fn export(&mut self, id: ClientId, extension: &str) -> Result<()> {
        let (desk, _) = self.desk(id)?;
        ensure!(
            matches!(desk.saved.setup, Setup::Gomoku { .. }),
            "Connect Four has no .psq or SGF form"
        );
        // Read back, it is rid of its deleted nodes and has the rest in order.
        let record = Desk::restore(desk.saved.clone(), &desk.sgf()?)?.record;
        self.send(id, &archive::file(&record, extension)?);
        Ok(())
    }

    /// The study stays as it is, and so does any game that it was made from.
    pub(super) fn play_on(
        &mut self,
        id: ClientId,
        player: PlayerId,
        level: Option<u8>,
    ) -> Result<()> {
        let (desk, cursor) = self.desk(id)?;
        let contest = desk.contest(cursor.node)?;
        let is_plain = contest.game().is_none_or(|game| {
            game.start().stone_count() == 0 && game.start().to_move == Color::Black
        });
        ensure!(is_plain, "a game cannot go on from a pass or a set-up");
        ensure!(contest.outcome().is_none(), "the game is over");
        let mut table = self.own_game(
            player,
            desk.saved.setup,
            level.map_or(Color::Black, |_| contest.to_move()),
            level,
            None,
        )?;
        table.contest =
            Contest::new(table.setup, contest.moves().iter().copied().map(Action::Place))?;
        table.helped = !contest.moves().is_empty();
        self.begin(table, &[id])
    }

    /// The stored game that a page's study was made from, if any.
    pub(super) fn studied_game(&self, id: ClientId) -> Option<TableId> {
        self.desk(id).ok()?.0.saved.game
    }
}

fn record_of(table: &Table) -> Result<Record> {
    let (mut record, moves) = (Record::new(table.setup.size()), table.contest.moves());
    let root = record.root();
    record.add_line(root, Color::Black, moves.iter().copied().map(Some))?;
    (record.players, record.outcome) =
        (table.by_color(table.participants.clone()).map(|side| side.name), table.outcome());
    if let Setup::Gomoku { opening: Some(rule), .. } = table.setup {
        record.add_property(root, "OPENING", &rule.to_string());
    }
    table
        .contest
        .offers()
        .iter()
        .filter(|&offer| moves.get(4) != Some(offer))
        .for_each(|&offer| record.note(root, Note::Offer(offer)));
    Ok(record)
}

fn pick(bytes: &[u8], index: usize, rule: Option<Rule>, size: Option<Size>) -> Result<Record> {
    let mut good = 0..;
    let found: Collection =
        archive::read(bytes, Hints { size, ..Hints::default() }, |_| good.next() == Some(index))?;
    let mut record = found.games.into_iter().next().context("the file has no such game")?;
    record.rule = record.rule.or(rule);
    Ok(record)
}
