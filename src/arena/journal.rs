//! A match's folder, while this process alone is adding games to it.

use std::{
    collections::HashSet,
    fs::File,
    io::{Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{
    folder::{GAMES_FILE, GameRecord, HEADER_FILE, Header, read_games},
    standings::{Source, Standings},
};
use crate::storage;

pub struct Journal {
    pub standings: Standings,
    source: Source,
    played: HashSet<u64>,
    folder: PathBuf,
    games: File,
    /// The bytes of the whole games.
    length: u64,
    _lock: File,
}

impl Journal {
    /// Creates the match, or reopens it with the games already played.
    pub fn open(folder: &Path, header: &Header) -> Result<Self> {
        // The lock is on a file of its own, because on Windows it would keep readers out.
        let lock = storage::open_exclusive(&folder.join("lock"))?;
        let games = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(GAMES_FILE))?;
        let (stored, shown) = (Header::read(folder)?, folder.display());
        match &stored {
            Some(stored) => {
                ensure!(stored.run == header.run, "another run has begun a match in {shown}")
            }
            None => ensure!(games.metadata()?.len() == 0, "{shown} has games but no {HEADER_FILE}"),
        }
        let (mut standings, mut played) = (Standings::default(), HashSet::new());
        let source = standings.register(header);
        let length = read_games(folder, header, |game| {
            played.insert(game.game);
            standings.add(&source, &game);
            Ok(())
        })?;
        if stored.as_ref() != Some(header) {
            storage::write_whole(&folder.join(HEADER_FILE), &serde_json::to_vec_pretty(header)?)?;
        }
        games.set_len(length)?;
        Ok(Self {
            standings,
            source,
            played,
            folder: folder.to_owned(),
            games,
            length,
            _lock: lock,
        })
    }

    pub fn has(&self, game: u64) -> bool {
        self.played.contains(&game)
    }

    pub fn append(&mut self, game: &GameRecord) -> Result<()> {
        let line = serde_json::to_string(game)? + "\n";
        // A full disk may have left part of a game there, which must not run into this one.
        (self.games.seek(SeekFrom::Start(self.length)))
            .and_then(|_| self.games.write_all(line.as_bytes()))
            .with_context(|| format!("cannot store a game in {}", self.folder.display()))?;
        self.length += line.len() as u64;
        self.played.insert(game.game);
        self.standings.add(&self.source, game);
        Ok(())
    }
}
