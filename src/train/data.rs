//! The `.games` file of self-play, laid out in docs/formats.md.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    game::{League, Outcome, Point, Rule, Size},
    search::Score,
    storage,
};

const MAGIC: &[u8; 8] = b"TENGENSP";
const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Debug)]
pub struct PlayedGame {
    /// The job's seed and the game's number in the job, which together name the game.
    pub seed: u64,
    pub number: u64,
    pub league: League,
    pub opening: Vec<Point>,
    pub turns: Vec<Turn>,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Turn {
    /// Differs from `best` when the game explored.
    pub played: Point,
    pub best: Point,
    pub score: Score,
}

impl PlayedGame {
    fn to_bytes(&self) -> Vec<u8> {
        let League { rule, size } = self.league;
        let point = |point: &Point| [point.x() as u8, point.y() as u8];
        let outcome = Outcome::ALL.iter().position(|&outcome| outcome == self.outcome).unwrap_or(0);
        let mut bytes = [self.seed.to_le_bytes(), self.number.to_le_bytes()].concat();
        bytes.extend([rule.code(), size.width() as u8, size.height() as u8, outcome as u8]);
        bytes.extend(
            [self.opening.len(), self.turns.len()].map(|n| (n as u16).to_le_bytes()).concat(),
        );
        bytes.extend(self.opening.iter().flat_map(point));
        for turn in &self.turns {
            bytes.extend(
                [point(&turn.played), point(&turn.best), turn.score.to_bits().to_le_bytes()]
                    .concat(),
            );
        }
        bytes
    }

    /// Takes one game off the front of `bytes`, if a whole one is there.
    fn take_from(bytes: &mut &[u8]) -> Result<Option<Self>> {
        let Some((head, rest)) = bytes.split_first_chunk::<24>() else { return Ok(None) };
        let count = |at: usize| usize::from(u16::from_le_bytes([head[at], head[at + 1]]));
        let size = Size::new(head[17].into(), head[18].into())?;
        let league = League { rule: Rule::from_code(head[16].into())?, size };
        ensure!(
            count(20) + count(22) <= size.area(),
            "it has more moves than the board has points"
        );
        let Some((body, rest)) = rest.split_at_checked(2 * count(20) + 6 * count(22)) else {
            return Ok(None);
        };
        let (opening, turns) = body.split_at(2 * count(20));
        let point = |x: u8, y: u8| size.point(x.into(), y.into());
        let turn = |&[x, y, best_x, best_y, low, high]: &[u8; 6]| {
            let score = Score::from_bits(i16::from_le_bytes([low, high]));
            Ok(Turn { played: point(x, y)?, best: point(best_x, best_y)?, score })
        };
        let game = Self {
            seed: u64::from_le_bytes(head[..8].try_into()?),
            number: u64::from_le_bytes(head[8..16].try_into()?),
            league,
            opening: opening
                .as_chunks()
                .0
                .iter()
                .map(|&[x, y]| point(x, y))
                .collect::<Result<_>>()?,
            turns: turns.as_chunks().0.iter().map(turn).collect::<Result<_>>()?,
            outcome: *Outcome::ALL.get(usize::from(head[19])).context("its result is unknown")?,
        };
        *bytes = rest;
        Ok(Some(game))
    }
}

fn header() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

/// The whole games in a file, and the bytes they fill. An interrupted run can leave part of one more.
fn parse(bytes: &[u8]) -> Result<(Vec<PlayedGame>, usize)> {
    if header().starts_with(bytes) {
        return Ok((Vec::new(), 0));
    }
    let Some((version, mut rest)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk)
    else {
        bail!("it is not a file of Tengen's self-play");
    };
    let version = u32::from_le_bytes(*version);
    ensure!(version == VERSION, "its format is version {version}, and this Tengen reads {VERSION}");
    let mut games = Vec::new();
    while let Some(game) = PlayedGame::take_from(&mut rest)
        .with_context(|| format!("game {} is damaged", games.len() + 1))?
    {
        games.push(game);
    }
    Ok((games, bytes.len() - rest.len()))
}

pub fn read(path: &Path) -> Result<Vec<PlayedGame>> {
    let read = || anyhow::Ok(parse(&fs::read(path)?)?.0);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The files named, and the `.games` files in the folders named.
pub fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let entries =
                fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))?;
            let found = entries.filter_map(|entry| Some(entry.ok()?.path()));
            files.extend(found.filter(|file| file.extension().is_some_and(|end| end == "games")));
        } else {
            files.push(path.clone());
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}

pub struct Writer(File);

impl Writer {
    /// Opens a file to add to, and returns the games that it already holds.
    pub fn open(path: &Path) -> Result<(Self, Vec<PlayedGame>)> {
        let mut file = storage::open_exclusive(path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let (games, length) =
            parse(&bytes).with_context(|| format!("cannot add to {}", path.display()))?;
        file.set_len(length as u64)?;
        file.seek(SeekFrom::End(0))?;
        if length == 0 {
            file.write_all(&header())?;
        }
        Ok((Self(file), games))
    }

    pub fn append(&mut self, game: &PlayedGame) -> Result<()> {
        self.0.write_all(&game.to_bytes()).context("cannot store a game")
    }
}
