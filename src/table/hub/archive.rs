//! Past games, the leaderboard, and files in and out.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

use super::{ClientId, Hub};
use crate::{
    engine::book::{Book, file::MAGIC},
    game::{Color, notation::Rows},
    record::{Collection, Format, Hints, Record},
    study::explore,
    table::{
        PlayerId, TableId,
        answer::{Answer, Listed, PastGame, Standing},
        contest::Setup,
        desk::Desk,
        job::Urgency,
        sheet::Sheet,
        store::{SavedGame, SavedStudy},
    },
};

const PAGE: usize = 50;
const LEADERBOARD_ROWS: usize = 200;
/// The games offered from one file.
const MAX_GAMES: usize = 200;
const BACKUP_VERSION: u32 = 1;
const BACKUP_START: &[u8] = b"{\"tengen_backup\":";

#[derive(Serialize, Deserialize)]
struct Backup {
    tengen_backup: u32,
    games: Vec<SavedGame>,
    studies: Vec<(SavedStudy, String)>,
}

impl Hub {
    /// A page of finished games and of the player's own, newest first.
    pub(super) fn history(
        &self,
        id: ClientId,
        player: PlayerId,
        before: Option<TableId>,
    ) -> Result<()> {
        let mut games = Vec::new();
        self.store.each_game(before.unwrap_or(TableId::MAX), &mut |game| {
            let SavedGame { id, started, setup, players, names, moves, result, .. } = game;
            if !moves.is_empty() && (result.is_some() || players.contains(&Some(player))) {
                games.push(PastGame {
                    id,
                    started,
                    setup,
                    players: names,
                    moves: moves.split(' ').count(),
                    result,
                });
            }
            games.len() < PAGE
        })?;
        self.send(id, &Answer::History { before, games, leaderboard: self.leaderboard()? });
        Ok(())
    }

    /// Two people at one screen share one identity, so their games are left out.
    fn leaderboard(&self) -> Result<Vec<Standing>> {
        let mut rows = BTreeMap::new();
        self.store.each_game(TableId::MAX, &mut |game| {
            let result = game
                .result
                .as_deref()
                .filter(|&result| result != "abandoned" && game.players[0] != game.players[1]);
            let kind =
                if matches!(game.setup, Setup::Gomoku { .. }) { "gomoku" } else { "connect4" };
            for color in Color::BOTH {
                let Some((result, player)) = result.zip(game.players[color as usize]) else {
                    continue;
                };
                let name = &game.names[color as usize];
                let blank = || Standing {
                    name: name.clone(),
                    game: kind.to_owned(),
                    level: game.level,
                    ..Standing::default()
                };
                let (row, is_win) = (
                    rows.entry((name.clone(), player, kind, game.level)).or_insert_with(blank),
                    result == color.to_string(),
                );
                row.helped += u32::from(is_win && game.helped);
                *(if is_win {
                    &mut row.wins
                } else if result == "draw" {
                    &mut row.draws
                } else {
                    &mut row.losses
                }) += 1;
            }
            true
        })?;
        let mut rows: Vec<_> = rows.into_values().collect();
        rows.sort_by_key(|row| {
            (Reverse((row.game.clone(), row.level, row.wins - row.helped, row.wins)), row.losses)
        });
        rows.truncate(LEADERBOARD_ROWS);
        Ok(rows)
    }

    fn own_games(&self, player: PlayerId) -> Result<Vec<SavedGame>> {
        let mut games = Vec::new();
        self.store.each_game(TableId::MAX, &mut |game| {
            games.extend(game.players.contains(&Some(player)).then_some(game));
            true
        })?;
        games.reverse();
        Ok(games)
    }

    fn own_studies(&self, player: PlayerId) -> Result<Vec<(SavedStudy, String)>> {
        let studies = self.store.studies(player)?.into_iter().filter(|study| study.edited);
        studies.map(|study| Ok((study.clone(), self.store.tree(study.id)?))).collect()
    }

    pub(super) fn backup(&self, id: ClientId, player: PlayerId) -> Result<()> {
        let backup = Backup {
            tengen_backup: BACKUP_VERSION,
            games: self.own_games(player)?,
            studies: self.own_studies(player)?,
        };
        self.send(
            id,
            &Answer::File {
                extension: "json".to_owned(),
                text: serde_json::to_string(&backup)?,
                base64: None,
                warnings: Vec::new(),
            },
        );
        Ok(())
    }

    /// Adds what the player does not have yet. Every person in its games becomes this player.
    fn restore(&mut self, id: ClientId, player: PlayerId, bytes: &[u8]) -> Result<()> {
        ensure!(self.patience.is_none(), "a backup is restored only where there is one player");
        let backup: serde_json::Value =
            serde_json::from_slice(bytes).context("the backup is damaged")?;
        ensure!(backup["tengen_backup"] == BACKUP_VERSION, "the backup is from a later Tengen");
        let Backup { mut games, mut studies, .. } =
            serde_json::from_value(backup).context("the backup is damaged")?;
        let is_sound = games.iter().all(SavedGame::is_playable)
            && studies.iter().all(|(saved, tree)| Desk::restore(saved.clone(), tree).is_ok());
        ensure!(is_sound, "the backup is damaged");
        let known: std::collections::HashSet<_> = self
            .own_games(player)?
            .into_iter()
            .map(|game| (game.started, game.names, game.moves))
            .collect();
        games.retain(|game| {
            !known.contains(&(game.started, game.names.clone(), game.moves.clone()))
        });
        let known = self.own_studies(player)?;
        studies.retain(|(_, tree)| known.iter().all(|(_, own)| own != tree));
        let text = format!("{} games and {} studies were restored", games.len(), studies.len());
        for game in games {
            self.store.put_game(&SavedGame {
                id: 0,
                players: game.players.map(|side| side.and(Some(player))),
                aside: false,
                ..game
            })?;
        }
        for (study, tree) in studies {
            self.store
                .put_study(&SavedStudy { id: 0, player, game: None, ..study }, Some(&tree))?;
        }
        self.notify(player, text);
        self.list_studies(player).and_then(|()| self.history(id, player, None))
    }

    pub(super) fn load(&mut self, id: ClientId, player: PlayerId, bytes: Arc<[u8]>) -> Result<()> {
        if bytes.starts_with(BACKUP_START) {
            return self.restore(id, player, &bytes);
        }
        self.client(id)?.file = bytes.clone();
        self.launch(id, Urgency::Question, move |_, _| {
            let mut games = Vec::new();
            let found = read(&bytes, Hints::default(), |record| {
                games.extend((games.len() < MAX_GAMES).then(|| listed(record)));
                false
            })?;
            games
                .iter_mut()
                .take(1)
                .for_each(|first| first.notes.extend_from_slice(&found.warnings));
            Ok(Answer::Records { games, count: found.count })
        })
    }

    pub(super) fn save_sheet(
        &mut self,
        id: ClientId,
        sheet: &Sheet,
        extension: &str,
    ) -> Result<()> {
        let record = sheet.record()?;
        ensure!(
            extension != "psq" || record.notes(record.root()).is_empty(),
            "a .psq cannot hold a composed position: save it as SGF"
        );
        self.send(id, &file(&record, extension)?);
        Ok(())
    }
}

/// A record of any format, or a tree of `tengen explore`.
pub fn read(
    bytes: &[u8],
    hints: Hints,
    mut is_wanted: impl FnMut(&Record) -> bool,
) -> Result<Collection> {
    let read = || {
        if !bytes.starts_with(MAGIC) {
            return Collection::pick(bytes, hints, |_, record| is_wanted(record));
        }
        let (mut book, _) = Book::from_bytes(bytes)?;
        book.back_up(&|_, _| true);
        let games = Some(explore::to_record(&mut book)?).filter(is_wanted).into_iter().collect();
        Ok(Collection { games, count: 1, ..Collection::default() })
    };
    read().context("cannot read that file")
}

fn listed(record: &Record) -> Listed {
    let (mut notes, line) = (Vec::new(), Vec::from_iter(record.main_line()));
    let replay = record.replay(&line, record.settle(None, &mut notes));
    notes.extend(replay.warnings(line.len() - 1, Rows::Bottom));
    let (sheet, players) = (Sheet::of_game(record, &replay.game), record.players.clone());
    Listed {
        title: record.title(),
        sheet,
        notes,
        players,
        has_rule: record.rule.is_some(),
        has_size: record.size_warning().is_none(),
    }
}

pub fn file(record: &Record, extension: &str) -> Result<Answer> {
    let format = Format::from_extension(extension).context("there is no such format")?;
    let (written, extension) = (record.write(format)?, format.extension().to_owned());
    let base64 =
        matches!(format, Format::RenLib | Format::Pos).then(|| STANDARD.encode(&written.bytes));
    let text = if base64.is_some() { String::new() } else { String::from_utf8(written.bytes)? };
    Ok(Answer::File { extension, text, base64, warnings: written.warnings })
}
