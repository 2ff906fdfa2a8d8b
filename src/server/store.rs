//! Players and games in SQLite, laid out in docs/formats.md. Every change is committed before
//! anyone is told of it.

use std::{fs::File, path::Path};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde_json::{Value, json};

use crate::{
    engine::Level,
    game::{
        Color,
        notation::{format_pos, parse_pos},
    },
    storage,
    table::{
        Participant, PlayerId, Stop, Table, TableId,
        contest::{Contest, Setup},
    },
};

const VERSION: u32 = 1;
const FILE: &str = "tengen.sqlite";
/// Whoever plays without `--listen`.
pub const HOST: PlayerId = 1;
const PAGE: usize = 50;

pub struct Store {
    db: Connection,
    _lock: File,
}

/// 128 random bits.
pub fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        let lock = storage::open_exclusive(&folder.join("lock"))?;
        let path = folder.join(FILE);
        let open = || {
            let db = Connection::open(&path)?;
            let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            ensure!(
                version <= VERSION,
                "its format is version {version}, and this Tengen reads {VERSION}"
            );
            db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
            if version == 0 {
                db.execute_batch(include_str!("schema.sql"))?;
            }
            Ok(db)
        };
        let cannot = || format!("cannot open {}", path.display());
        let store = Self { db: open().with_context(cannot)?, _lock: lock };
        store.set_damaged_games_aside().with_context(cannot)?;
        Ok(store)
    }

    /// Defines `live`, the unfinished games that can be played on. The others stay as they are.
    fn set_damaged_games_aside(&self) -> Result<()> {
        let mut query = self.db.prepare("SELECT * FROM games WHERE result IS NULL")?;
        let check = |row: &Row| Ok((row.get::<_, TableId>("id")?, table_of(row).is_err()));
        let games: Vec<_> = query.query_map([], check)?.collect::<Result<_, _>>()?;
        let damaged: Vec<_> =
            games.iter().filter(|game| game.1).map(|game| game.0.to_string()).collect();
        Ok(self.db.execute_batch(&format!(
            "CREATE TEMP VIEW live AS SELECT * FROM games WHERE result IS NULL AND id NOT IN ({})",
            damaged.join(",")
        ))?)
    }

    /// Moves every change from the write-ahead log into the database's own file.
    pub fn checkpoint(&self) -> Result<()> {
        self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").context("cannot store the games")
    }

    /// The secret in the link. It outlasts a restart, so that players can reconnect.
    pub fn link_key(&self, renew: bool) -> Result<String> {
        let verb = if renew { "REPLACE" } else { "INSERT OR IGNORE" };
        self.db.execute(&format!("{verb} INTO settings VALUES ('link', ?)"), [secret()])?;
        Ok(self
            .db
            .query_row("SELECT value FROM settings WHERE key = 'link'", [], |row| row.get(0))?)
    }

    /// The player who holds a token, or else a new one, with the token to keep.
    pub fn recognise(&self, token: Option<String>) -> Result<(PlayerId, String)> {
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

    pub fn name(&self, player: PlayerId) -> Result<Option<String>> {
        let mut query = self.db.prepare_cached("SELECT name FROM players WHERE id = ?")?;
        Ok(query.query_row([player], |row| row.get(0))?)
    }

    pub fn rename(&self, player: PlayerId, name: &str) -> Result<()> {
        self.db.execute("UPDATE players SET name = ? WHERE id = ?", params![name, player])?;
        Ok(())
    }

    pub fn add(&self, table: &mut Table) -> Result<()> {
        let [black, white] = &table.sides;
        self.db.execute(
            "INSERT INTO games (setup, black, white, black_name, white_name, level) VALUES (?, ?, ?, ?, ?, ?)",
            params![serde_json::to_string(&table.setup)?, black.player, white.player, black.name, white.name, table.level.map(Level::number)],
        ).context("cannot store the game")?;
        table.id = self.db.last_insert_rowid();
        Ok(())
    }

    pub fn update(&self, table: &Table) -> Result<()> {
        let (moves, resigned) =
            (format_pos(table.contest.moves(), " "), matches!(table.stop, Some(Stop::Resigned(_))));
        self.db
            .execute(
                "UPDATE games SET moves = ?, result = ?, resigned = ?, helped = ? WHERE id = ?",
                params![moves, table.result(), resigned, table.helped, table.id],
            )
            .context("cannot store the move")?;
        Ok(())
    }

    pub fn table(&self, id: TableId) -> Result<Table> {
        let mut query = self.db.prepare_cached("SELECT * FROM games WHERE id = ?")?;
        let table = query.query_and_then([id], table_of)?.next();
        table
            .with_context(|| format!("there is no game {id}"))?
            .with_context(|| format!("game {id} is damaged"))
    }

    /// The player's unfinished game against another person. There is never more than one.
    pub fn network_game(&self, player: PlayerId) -> Result<Option<TableId>> {
        let sql = "SELECT id FROM live WHERE black != white AND ? IN (black, white)";
        Ok(self.db.prepare_cached(sql)?.query_row([player], |row| row.get(0)).optional()?)
    }

    /// The game to carry on with: the one against another person, or else the latest unfinished.
    pub fn current_game(&self, player: PlayerId) -> Result<Option<TableId>> {
        let sql = "SELECT max(id) FROM live WHERE ? IN (black, white)";
        Ok(self.network_game(player)?.or(self.db.query_row(sql, [player], |row| row.get(0))?))
    }

    /// A page of finished games and of the player's own, newest first. A damaged one is left out.
    pub fn history(&self, player: PlayerId, before: Option<TableId>) -> Result<Vec<Value>> {
        let mut query = self.db.prepare_cached(
            "SELECT * FROM games WHERE id < ?2 AND moves != '' AND (result NOTNULL OR ?1 IN (black, white)) ORDER BY id DESC",
        )?;
        let entry = |row: &Row| {
            anyhow::Ok(json!({
                "id": row.get::<_, TableId>("id")?, "started": row.get::<_, i64>("started")?, "setup": setup_of(row)?,
                "players": [row.get::<_, String>("black_name")?, row.get::<_, String>("white_name")?],
                "moves": row.get::<_, String>("moves")?.split(' ').count(), "result": row.get::<_, Option<String>>("result")?,
            }))
        };
        let check = |row: &Row| {
            let id: TableId = row.get("id")?;
            Ok(entry(row)
                .inspect_err(|error| eprintln!("warning: game {id} is damaged: {error:#}"))
                .ok())
        };
        let entries = query.query_map(params![player, before.unwrap_or(TableId::MAX)], check)?;
        Ok(entries.filter_map(Result::transpose).take(PAGE).collect::<Result<_, _>>()?)
    }

    /// Each name's results against each level, and against people.
    pub fn leaderboard(&self) -> Result<Vec<Value>> {
        let mut query = self.db.prepare_cached(include_str!("leaderboard.sql"))?;
        let entry = |row: &Row| {
            let count = |column| row.get::<_, i64>(column);
            anyhow::Ok(json!({
                "name": row.get::<_, String>("name")?, "game": row.get::<_, String>("game")?, "level": row.get::<_, Option<u8>>("level")?,
                "wins": count("wins")?, "losses": count("losses")?, "draws": count("draws")?, "helped": count("helped_wins")?,
            }))
        };
        let entries = query.query_map([], |row| Ok(entry(row).ok()))?;
        Ok(entries.filter_map(Result::transpose).collect::<Result<_, _>>()?)
    }
}

fn setup_of(row: &Row) -> Result<Setup> {
    Ok(serde_json::from_str(&row.get::<_, String>("setup")?)?)
}

fn table_of(row: &Row) -> Result<Table> {
    let setup = setup_of(row)?;
    let side =
        |player, name| anyhow::Ok(Participant { player: row.get(player)?, name: row.get(name)? });
    let stop = match (row.get::<_, Option<String>>("result")?.as_deref(), row.get("resigned")?) {
        (Some("abandoned"), _) => Some(Stop::Abandoned),
        (Some(winner), true) => Some(Stop::Resigned(!winner.parse::<Color>()?)),
        _ => None,
    };
    Ok(Table {
        id: row.get("id")?,
        setup,
        contest: Contest::new(setup, &parse_pos(&row.get::<_, String>("moves")?, setup.size())?)?,
        sides: [side("black", "black_name")?, side("white", "white_name")?],
        level: row.get::<_, Option<u8>>("level")?.map(Level::new).transpose()?,
        stop,
        helped: row.get("helped")?,
    })
}
