//! A match's folder: `match.json`, written once, and `games.jsonl`, a line for each finished game.

use std::{
    fs::File,
    io::{BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::{
    game::{Color, Outcome, notation::parse_pos},
    record::{Move, Record},
    shard::Shard,
    storage,
};

const VERSION: u32 = 1;
const HEADER_FILE: &str = "match.json";
const GAMES_FILE: &str = "games.jsonl";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    version: u32,
    /// The engines' names, all different.
    pub names: Vec<String>,
    pub shard: Shard,
    pub plan: Plan,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    Black,
    White,
    Draw,
}

impl From<Outcome> for Winner {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(Color::Black) => Self::Black,
            Outcome::Win(Color::White) => Self::White,
            Outcome::Draw => Self::Draw,
        }
    }
}

impl From<Winner> for Outcome {
    fn from(winner: Winner) -> Self {
        [Self::Win(Color::Black), Self::Win(Color::White), Self::Draw][winner as usize]
    }
}

/// How a game ended. All after `Limit` are forfeits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Five,
    Full,
    Limit,
    Foul,
    Illegal,
    Time,
    Memory,
    Crash,
    Flood,
    Nonsense,
}

impl Reason {
    pub fn is_forfeit(self) -> bool {
        self > Self::Limit
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameRecord {
    pub game: u64,
    /// Places in the list of engines.
    pub black: usize,
    pub white: usize,
    pub winner: Winner,
    pub reason: Reason,
    pub detail: String,
    /// How many of the moves are the opening's.
    pub opening: usize,
    /// In pos notation. A move that forfeits is in `detail` instead.
    pub moves: String,
    pub ms: Vec<u64>,
    pub scores: Vec<Option<String>>,
}

impl Header {
    pub fn new(plan: Plan, names: Vec<String>, shard: Shard) -> Self {
        Self { version: VERSION, names, shard, plan }
    }

    /// `None` if the folder holds no match.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(HEADER_FILE);
        let check = |header: Self| {
            header.plan.validate()?;
            ensure!(
                header.names.len() == header.plan.engines.len(),
                "it does not name every engine"
            );
            Ok(header)
        };
        let header = storage::read_versioned(&path, VERSION)?.map(check).transpose();
        header.with_context(|| format!("cannot read {}", path.display()))
    }

    /// The same, if the folder's match is this one.
    pub fn resume(folder: &Path, plan: &Plan, shard: Shard) -> Result<Option<Self>> {
        let Some(stored) = Self::read(folder)? else { return Ok(None) };
        let mut differences = plan.differences(&stored.plan);
        // The built-in books may change between releases; a match keeps the one it began with.
        differences.retain(|setting| setting != "openings" || !plan.builtin_openings);
        differences.extend((stored.shard != shard).then(|| "shard".to_owned()));
        ensure!(
            differences.is_empty(),
            "{} holds a different match (it differs in: {}); use the same command to resume it, or another --out",
            folder.display(),
            differences.join(", ")
        );
        Ok(Some(stored))
    }

    pub fn to_record(&self, game: &GameRecord) -> Result<Record> {
        let points = parse_pos(&game.moves, self.plan.size)?;
        let times = game.ms.iter().copied().chain(std::iter::repeat(0));
        Ok(Record {
            rule: Some(self.plan.rule),
            players: [game.black, game.white].map(|engine| self.names[engine].clone()),
            outcome: Some(game.winner.into()),
            moves: points
                .into_iter()
                .zip(times)
                .map(|(point, milliseconds)| Move { point, milliseconds })
                .collect(),
            ..Record::new(self.plan.size)
        })
    }
}

/// Calls `each` with every stored game, and returns the bytes they fill. A killed match can
/// leave part of one more line, which is no game.
pub fn read_games(
    folder: &Path,
    header: &Header,
    mut each: impl FnMut(GameRecord) -> Result<()>,
) -> Result<u64> {
    let path = folder.join(GAMES_FILE);
    if !path.exists() {
        return Ok(0);
    }
    let mut file = BufReader::new(
        File::open(&path).with_context(|| format!("cannot read {}", path.display()))?,
    );
    let (mut line, mut length) = (Vec::new(), 0);
    for number in 1.. {
        line.clear();
        file.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            break;
        }
        length += line.len() as u64;
        if !line.trim_ascii().is_empty() {
            let parse = || {
                let game: GameRecord = serde_json::from_slice(&line)?;
                ensure!(
                    game.black != game.white && game.black.max(game.white) < header.names.len(),
                    "its players are not of this match"
                );
                Ok(game)
            };
            each(
                parse()
                    .with_context(|| format!("line {number} of {} is damaged", path.display()))?,
            )?;
        }
    }
    Ok(length)
}

/// A folder that this process alone is adding games to.
pub struct Journal {
    folder: PathBuf,
    games: File,
    _lock: File,
}

impl Journal {
    /// Creates the match or reopens it, and passes the games already played to `each`.
    pub fn open(
        folder: &Path,
        header: &Header,
        each: impl FnMut(GameRecord) -> Result<()>,
    ) -> Result<Self> {
        // The lock is on a file of its own, because on Windows it would keep readers out.
        let lock = storage::open_exclusive(&folder.join("lock"))?;
        let mut games = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(GAMES_FILE))?;
        if !folder.join(HEADER_FILE).exists() {
            ensure!(
                games.metadata()?.len() == 0,
                "{} has games but no {HEADER_FILE}",
                folder.display()
            );
            storage::write_whole(&folder.join(HEADER_FILE), &serde_json::to_vec_pretty(header)?)?;
        }
        games.set_len(read_games(folder, header, each)?)?;
        games.seek(SeekFrom::End(0))?;
        Ok(Self { folder: folder.to_owned(), games, _lock: lock })
    }

    pub fn append(&mut self, game: &GameRecord) -> Result<()> {
        let line = serde_json::to_string(game)? + "\n";
        self.games
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot store a game in {}", self.folder.display()))
    }
}
