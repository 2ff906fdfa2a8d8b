//! Players, games and studies in SQLite, laid out in docs/formats.md.

use std::{fs::File, path::Path};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::de::DeserializeOwned;

use crate::{
    storage,
    table::{
        PlayerId, StudyId, TableId,
        store::{HOST, SavedGame, SavedStudy, Store},
    },
};

/// Each leads from the version before.
const MIGRATIONS: [&str; 2] = [include_str!("schema_1.sql"), include_str!("schema_2.sql")];
const FILE: &str = "tengen.sqlite";

pub struct Database {
    db: Connection,
    _lock: File,
}

/// 128 random bits.
fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Database {
    pub fn open(folder: &Path) -> Result<Self> {
        let (lock, path) = (storage::open_exclusive(&folder.join("lock"))?, folder.join(FILE));
        let open = || {
            let db = Connection::open(&path)?;
            let (version, latest) = (
                db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))?,
                MIGRATIONS.len(),
            );
            let due = MIGRATIONS.get(version as usize..);
            let due = due.with_context(|| {
                format!("its format is version {version}, and this Tengen reads {latest}")
            })?;
            db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
            due.iter().try_for_each(|migration| db.execute_batch(migration))?;
            set_damaged_games_aside(&db).map(|()| db)
        };
        Ok(Self {
            db: open().with_context(|| format!("cannot open {}", path.display()))?,
            _lock: lock,
        })
    }

    /// The secret in the link. It outlasts a restart, so that players can reconnect.
    pub fn link_key(&self, renew: bool) -> Result<String> {
        let verb = if renew { "REPLACE" } else { "INSERT OR IGNORE" };
        self.db.execute(&format!("{verb} INTO settings VALUES ('link', ?)"), [secret()])?;
        Ok(self
            .db
            .query_row("SELECT value FROM settings WHERE key = 'link'", [], |row| row.get(0))?)
    }
}

/// Moves every change from the write-ahead log into the database's own file.
impl Drop for Database {
    fn drop(&mut self) {
        if let Err(error) = self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)") {
            eprintln!("warning: the latest moves are still in {FILE}-wal: {error}");
        }
    }
}

/// Defines `live`, the unfinished games that can be played on. The others stay as they are.
fn set_damaged_games_aside(db: &Connection) -> Result<()> {
    let mut query = db.prepare("SELECT * FROM games WHERE result IS NULL")?;
    let check = |row: &Row| {
        Ok((row.get::<_, TableId>("id")?, game_of(row).is_ok_and(|game| game.is_playable())))
    };
    let games: Vec<_> = query.query_map([], check)?.collect::<Result<_, _>>()?;
    let damaged: Vec<_> =
        games.iter().filter(|game| !game.1).map(|game| game.0.to_string()).collect();
    Ok(db.execute_batch(&format!(
        "CREATE TEMP VIEW live AS SELECT * FROM games WHERE result IS NULL AND id NOT IN ({})",
        damaged.join(",")
    ))?)
}

impl Store for Database {
    fn recognise(&mut self, token: Option<String>) -> Result<(PlayerId, String)> {
        let known =
            self.db.query_row("SELECT id, token FROM players WHERE token = ?", [token], |row| {
                Ok((row.get(0)?, row.get(1)?))
            });
        if let Some(known) = known.optional()? {
            return Ok(known);
        }
        let token = secret();
        self.db.execute("INSERT INTO players (token) VALUES (?)", [&token])?;
        Ok((self.db.last_insert_rowid(), token))
    }

    fn name(&self, player: PlayerId) -> Result<Option<String>> {
        Ok(self
            .db
            .prepare_cached("SELECT name FROM players WHERE id = ?")?
            .query_row([player], |row| row.get(0))?)
    }

    fn rename(&mut self, player: PlayerId, name: &str) -> Result<()> {
        // Whoever plays here alone has another identity on the network, and should keep their name.
        let mut query = self.db.prepare_cached(
            "SELECT name FROM (SELECT id, name FROM players UNION SELECT black, black_name FROM games UNION SELECT white, white_name FROM games)
             WHERE name NOTNULL AND id NOT IN (?1, ?2) AND ?1 != ?2",
        )?;
        let taken: Vec<String> =
            query.query_map([player, HOST], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let is_own = self.name(player)?.as_deref() == Some(name);
        ensure!(
            is_own || taken.iter().all(|other| other.to_lowercase() != name.to_lowercase()),
            "another player already has that name"
        );
        self.db.execute("UPDATE players SET name = ? WHERE id = ?", params![name, player])?;
        Ok(())
    }

    fn put_game(&mut self, game: &SavedGame) -> Result<TableId> {
        let SavedGame {
            id,
            started,
            players: [black, white],
            names: [black_name, white_name],
            level,
            moves,
            actions,
            result,
            helped,
            aside,
            ..
        } = game;
        let (setup, ending, clock) = (
            serde_json::to_string(&game.setup)?,
            serde_json::to_string(&game.ending)?,
            serde_json::to_string(&game.clock)?,
        );
        let mut insert = self.db.prepare_cached(
            "REPLACE INTO games (id, started, setup, black, white, black_name, white_name, level, moves, actions, result, ending, clock, helped, aside)
             VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 'null'), nullif(?, 'null'), ?, ?)",
        )?;
        let values = params![
            id, started, setup, black, white, black_name, white_name, level, moves, actions,
            result, ending, clock, helped, aside
        ];
        insert.insert(values).context("cannot store the game")
    }

    fn game(&self, id: TableId) -> Result<SavedGame> {
        let game = self
            .db
            .prepare_cached("SELECT * FROM games WHERE id = ?")?
            .query_and_then([id], game_of)?
            .next();
        game.with_context(|| format!("there is no game {id}"))?
            .with_context(|| format!("game {id} is damaged"))
    }

    fn unfinished_games(&self, player: PlayerId) -> Result<Vec<SavedGame>> {
        let mut query = self
            .db
            .prepare_cached("SELECT * FROM live WHERE ? IN (black, white) ORDER BY id DESC")?;
        query.query_and_then([player], game_of)?.collect()
    }

    fn each_game(&self, before: TableId, each: &mut dyn FnMut(SavedGame) -> bool) -> Result<()> {
        let mut query =
            self.db.prepare_cached("SELECT * FROM games WHERE id < ? ORDER BY id DESC")?;
        let mut rows = query.query([before])?;
        while let Some(row) = rows.next()? {
            match game_of(row).map(&mut *each) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => eprintln!(
                    "warning: game {} is damaged: {error:#}",
                    row.get::<_, TableId>("id")?
                ),
            }
        }
        Ok(())
    }

    fn put_study(&mut self, study: &SavedStudy, tree: Option<&str>) -> Result<StudyId> {
        let mut put = || {
            let change = self.db.transaction()?;
            let values = params![study.id, study.player, serde_json::to_string(study)?];
            let id = change
                .prepare_cached("REPLACE INTO studies VALUES (nullif(?, 0), ?, ?)")?
                .insert(values)?;
            tree.map(|tree| change.execute("REPLACE INTO trees VALUES (?, ?)", params![id, tree]))
                .transpose()?;
            change.commit()?;
            anyhow::Ok(id)
        };
        put().context("cannot store the study")
    }

    fn studies(&self, player: PlayerId) -> Result<Vec<SavedStudy>> {
        let mut query = self.db.prepare_cached("SELECT id, about FROM studies WHERE player = ?")?;
        let study = |row: &Row| {
            let id = row.get("id")?;
            Ok(json(row, "about").ok().map(|study| SavedStudy { id, ..study }))
        };
        Ok(query
            .query_map([player], study)?
            .filter_map(Result::transpose)
            .collect::<Result<_, _>>()?)
    }

    fn tree(&self, id: StudyId) -> Result<String> {
        self.db
            .query_row("SELECT sgf FROM trees WHERE study = ?", [id], |row| row.get(0))
            .context("there is no such study")
    }

    fn delete_study(&mut self, id: StudyId) -> Result<()> {
        Ok(self.db.execute_batch(&format!(
            "DELETE FROM studies WHERE id = {id}; DELETE FROM trees WHERE study = {id}"
        ))?)
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    Ok(serde_json::from_str(row.get::<_, Option<String>>(column)?.as_deref().unwrap_or("null"))?)
}

fn game_of(row: &Row) -> Result<SavedGame> {
    Ok(SavedGame {
        id: row.get("id")?,
        started: row.get("started")?,
        setup: json(row, "setup")?,
        players: [row.get("black")?, row.get("white")?],
        names: [row.get("black_name")?, row.get("white_name")?],
        level: row.get("level")?,
        moves: row.get("moves")?,
        actions: row.get("actions")?,
        result: row.get("result")?,
        ending: json(row, "ending")?,
        clock: json(row, "clock")?,
        helped: row.get("helped")?,
        aside: row.get("aside")?,
    })
}
