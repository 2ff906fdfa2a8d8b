//! The `.games` file of self-play, laid out in docs/formats.md.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    game::{League, Outcome, Point, Rule, Size},
    pattern::PointSet,
    search::Score,
    storage,
};

const MAGIC: &[u8; 8] = b"TENGENSP";
const VERSION: u32 = 1;
const HEAD_BYTES: usize = 24;
const SCORE_BYTES: usize = 2;
/// One game in this many is kept for validation.
const VALIDATION_SHARE: u64 = 47;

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
    pub fn moves(&self) -> impl Iterator<Item = Point> {
        self.opening.iter().copied().chain(self.turns.iter().map(|turn| turn.played))
    }

    pub fn is_held_out(&self) -> bool {
        self.number % VALIDATION_SHARE == VALIDATION_SHARE - 1
    }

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

    /// The game that `bytes` begin with, and its length, if a whole and sound one is there.
    fn at_start_of(bytes: &[u8]) -> Option<(Self, usize)> {
        let (head, rest) = bytes.split_first_chunk::<HEAD_BYTES>()?;
        let count = |at: usize| usize::from(u16::from_le_bytes([head[at], head[at + 1]]));
        let rule = Rule::ALL.into_iter().find(|rule| rule.code() == head[16])?;
        let (outcome, stones) = (*Outcome::ALL.get(usize::from(head[19]))?, count(20) + count(22));
        let size = (stones > 0).then(|| Size::new(head[17].into(), head[18].into()))?.ok()?;
        let body = rest.get(..2 * count(20) + 6 * count(22))?;
        let (opening, turns) = body.split_at(2 * count(20));
        let point = |x: u8, y: u8| size.point(x.into(), y.into()).ok();
        let turn = |&[x, y, best_x, best_y, low, high]: &[u8; 6]| {
            let score = Score::from_bits(i16::from_le_bytes([low, high]));
            Some(Turn { played: point(x, y)?, best: point(best_x, best_y)?, score })
        };
        let game = Self {
            seed: u64::from_le_bytes(*head.first_chunk()?),
            number: u64::from_le_bytes(*head[8..].first_chunk()?),
            league: League { rule, size },
            opening: opening
                .as_chunks()
                .0
                .iter()
                .map(|&[x, y]| point(x, y))
                .collect::<Option<_>>()?,
            turns: turns.as_chunks().0.iter().map(turn).collect::<Option<_>>()?,
            outcome,
        };
        let is_sound = game.moves().collect::<PointSet>().iter().count() == stones;
        is_sound.then_some((game, HEAD_BYTES + body.len()))
    }
}

fn header() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

/// What reading a file found besides its games.
#[derive(Default, PartialEq, Debug)]
struct Survey {
    games: u64,
    /// Of the last whole game, or of the header.
    end: usize,
    dropped: usize,
}

impl Survey {
    fn warn(&self, path: &Path) {
        let Self { games, dropped, .. } = self;
        if *dropped > 0 {
            eprintln!(
                "warning: {} has {games} whole games; {dropped} bytes that hold none were dropped",
                path.display()
            );
        }
    }
}

/// Passes on every whole game. A kill or a full disk can leave part of a game, even before later
/// ones, and a power cut can leave zeros.
fn parse(bytes: &[u8], mut each: impl FnMut(PlayedGame) -> Result<()>) -> Result<Survey> {
    let written = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    if header().starts_with(written) {
        let end = if bytes.starts_with(&header()) { header().len() } else { 0 };
        return Ok(Survey { games: 0, end, dropped: bytes.len() - end });
    }
    let Some((version, _)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) else {
        bail!("it is not a file of Tengen's self-play");
    };
    let version = u32::from_le_bytes(*version);
    ensure!(version == VERSION, "its format is version {version}, and this Tengen reads {VERSION}");

    let first_in = |starts: Range<usize>| {
        starts
            .into_iter()
            .find_map(|start| Some((start, PlayedGame::at_start_of(&bytes[start..])?)))
    };
    let mut survey =
        Survey { games: 0, end: header().len(), dropped: bytes.len() - header().len() };
    let mut next = first_in(survey.end..written.len());
    while let Some((start, (game, length))) = next {
        let end = start + length;
        // Where no game follows, this one may have been cut short and taken its end from the next.
        next = first_in(end..end + 1).or_else(|| first_in(start + 1..written.len()));
        let is_overlapped = next.as_ref().is_some_and(|&(next, _)| next < end);
        let ends_in_the_zeros = end < bytes.len() && written.len() + SCORE_BYTES < end;
        if !is_overlapped && !ends_in_the_zeros {
            each(game)?;
            survey = Survey { games: survey.games + 1, end, dropped: survey.dropped - length };
        }
    }
    Ok(survey)
}

/// Passes on the games of the files named, and of the `.games` files in the folders named.
pub fn read_all(paths: &[PathBuf], mut each: impl FnMut(PlayedGame) -> Result<()>) -> Result<()> {
    for path in find_files(paths)? {
        let mut read = || parse(&fs::read(&path)?, &mut each);
        read().with_context(|| format!("cannot read {}", path.display()))?.warn(&path);
    }
    Ok(())
}

fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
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

pub struct Writer {
    file: File,
    length: u64,
}

impl Writer {
    /// Opens a file to add to, and passes on the games that it already holds.
    pub fn open(path: &Path, each: impl FnMut(PlayedGame) -> Result<()>) -> Result<Self> {
        let (mut file, mut bytes) = (storage::open_exclusive(path)?, Vec::new());
        let open = || {
            file.read_to_end(&mut bytes)?;
            let survey = parse(&bytes, each)?;
            survey.warn(path);
            let mut writer = Self { file, length: survey.end as u64 };
            writer.cut()?;
            if writer.length == 0 {
                writer.write(&header())?;
            }
            anyhow::Ok(writer)
        };
        open().with_context(|| format!("cannot add to {}", path.display()))
    }

    pub fn append(&mut self, game: &PlayedGame) -> Result<()> {
        self.write(&game.to_bytes()).context("cannot store a game")
    }

    /// Writes all or nothing, so that a game that fits later does not follow part of one.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes).or_else(|error| self.cut().and(Err(error)))?;
        self.length += bytes.len() as u64;
        Ok(())
    }

    fn cut(&mut self) -> io::Result<()> {
        self.file.set_len(self.length)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> (Vec<PlayedGame>, Survey) {
        let mut games = Vec::new();
        let survey = parse(bytes, |game| {
            games.push(game);
            Ok(())
        });
        (games, survey.unwrap())
    }

    #[test]
    fn wherever_a_game_is_torn_every_whole_one_is_kept() {
        let (games, _) = read(include_bytes!("../../tests/stored/v1.games"));
        let stored =
            |games: &[PlayedGame]| games.iter().flat_map(PlayedGame::to_bytes).collect::<Vec<_>>();
        for (place, torn) in games.iter().map(PlayedGame::to_bytes).enumerate() {
            let (before, after) = (&games[..place], &games[place + 1..]);
            for kept in 0..torn.len() {
                let start = [header(), stored(before), torn[..kept].to_vec()].concat();
                let (found, survey) = read(&[&start[..], &stored(after)].concat());
                assert_eq!(
                    (found, survey.dropped),
                    ([before, after].concat(), kept),
                    "{place} {kept}"
                );

                // Zeros in place of the last score alone cannot be told from a score.
                if kept + SCORE_BYTES < torn.len() {
                    let (found, survey) = read(&[&start[..], &[0; 5000]].concat());
                    assert_eq!(
                        (&found[..], survey.end),
                        (before, start.len() - kept),
                        "{place} {kept}"
                    );
                }
            }
        }
        assert!(games.len() > 2);
        assert_eq!(read(&[0; 99]).1, Survey { games: 0, end: 0, dropped: 99 });
    }
}
