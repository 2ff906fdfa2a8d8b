//! A match's folder: `match.json`, and `games.jsonl`, a line for each finished game.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::{
    game::{Color, Outcome, notation::parse_pos, opening::Action},
    jobs::shard::Shard,
    record::{Move, Note, Record},
    storage,
};

const VERSION: u32 = 2;
pub const HEADER_FILE: &str = "match.json";
pub const GAMES_FILE: &str = "games.jsonl";

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Header {
    version: u32,
    /// Random, and shared only by the folder's copies. A folder begun in version 1 has none.
    #[serde(default)]
    pub run: String,
    /// The engines' names, all different.
    pub names: Vec<String>,
    pub shard: Shard,
    pub plan: Plan,
    /// For each engine, unless it was played in this process or under version 1.
    #[serde(default)]
    pub binaries: Vec<Binary>,
}

#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
pub struct Binary {
    /// More than one only if the user allowed a change.
    pub hashes: Vec<String>,
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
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
    Adjudicated,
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
    /// Under an opening rule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Action>,
    /// In pos notation. A move that forfeits is in `detail` instead.
    pub moves: String,
    pub ms: Vec<u64>,
    pub scores: Vec<Option<String>>,
}

impl GameRecord {
    /// A move's time and score, such as `123ms, score +M9`.
    fn remark(&self, number: usize) -> String {
        let time =
            self.ms.get(number).filter(|_| number >= self.opening).map(|ms| format!("{ms}ms"));
        let score =
            self.scores.get(number).and_then(|score| Some(format!(", score {}", score.as_ref()?)));
        time.map_or(String::new(), |time| time + &score.unwrap_or_default())
    }
}

impl Header {
    pub fn new(plan: Plan, names: Vec<String>, shard: Shard) -> Self {
        let run = format!("{:016x}", rand::random::<u64>());
        Self { version: VERSION, run, names, shard, plan, binaries: Vec::new() }
    }

    pub fn hashes_of(&self, engine: usize) -> &[String] {
        self.binaries.get(engine).map_or(&[], |binary| &binary.hashes)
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

    /// The same, if the folder's match is this one, or the start of it.
    pub fn resume(folder: &Path, plan: &Plan, shard: Shard) -> Result<Option<Self>> {
        let Some(mut stored) = Self::read(folder)? else { return Ok(None) };
        let mut differences = plan.differences(&stored.plan);
        // The built-in books may change between releases; a match keeps the one it began with.
        differences.retain(|setting| setting != "openings" || !plan.builtin_openings);
        differences.extend(
            (plan.games < stored.plan.games).then(|| "games, which can only grow".to_owned()),
        );
        differences.extend((stored.shard != shard).then(|| "shard".to_owned()));
        ensure!(
            differences.is_empty(),
            "{} holds a different match (it differs in: {}); use the same command to resume it, or another --out",
            folder.display(),
            differences.join(", ")
        );
        (stored.version, stored.plan.games) = (VERSION, plan.games);
        Ok(Some(stored))
    }

    pub fn to_record(&self, game: &GameRecord, names: [&str; 2]) -> Result<Record> {
        let points = parse_pos(&game.moves, self.plan.size)
            .with_context(|| format!("game {} is damaged", game.game))?;
        let mut record = Record::new(self.plan.size);
        (record.rule, record.players, record.outcome) =
            (Some(self.plan.rule), names.map(str::to_owned), Some(game.winner.into()));
        let mut node = record.root();
        record.add_comment(
            node,
            format!("Game {}: {} {}", game.game, game.reason.name(), game.detail).trim_end(),
        );
        if let Some(mut opening) = self.plan.first_moves()? {
            game.decisions.iter().try_for_each(|&action| opening.apply(action))?;
            record.add_property(node, "OPENING", &opening.rule().to_string());
            let declined = opening.offers().iter().filter(|&offer| points.get(4) != Some(offer));
            declined.for_each(|&offer| record.note(node, Note::Offer(offer)));
        }
        for (number, point) in points.into_iter().enumerate() {
            node = record.add_move(node, Move::Stone(Color::of_move(number), point))?;
            record.add_comment(node, &game.remark(number));
            game.ms
                .get(number)
                .filter(|&&time| time > 0)
                .inspect(|&&time| record.note(node, Note::Milliseconds(time)));
        }
        Ok(record)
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
