//! Everything that decides a match's games, and the order they come in.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{adjudication::Adjudication, sprt::Sprt, time_control::TimeControl};
use crate::game::{
    Point, Rule, Size,
    notation::parse_pos,
    opening::{Opening, OpeningRule},
    symmetry,
};

pub const MAX_ENGINES: usize = 100;
const GOMOCUP_MEMORY_MB: u64 = 350;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub command: String,
    /// As the user gave it. The folder stores the names in use.
    pub name: Option<String>,
    pub dir: Option<PathBuf>,
    pub tc: TimeControl,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub threads: Option<usize>,
    /// Zero is no limit. `None` is the default, which `memory` gives.
    pub memory_mb: Option<u64>,
    pub info: BTreeMap<String, String>,
    /// Whether the referee makes its opening decisions for it, at random.
    #[serde(default)]
    pub opens_at_random: bool,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub engines: Vec<Entrant>,
    /// For each pairing.
    pub games: u64,
    pub gauntlet: bool,
    pub rule: Rule,
    pub size: Size,
    pub swap2: bool,
    /// Any but swap2.
    pub opening_rule: Option<OpeningRule>,
    pub builtin_openings: bool,
    /// In pos notation. Empty under an opening rule.
    pub openings: Vec<String>,
    pub draw_after: Option<usize>,
    pub tolerance_ms: u64,
    pub startup_ms: u64,
    pub suspend: bool,
    pub fresh: bool,
    pub sprt: Option<Sprt>,
    /// The seed that `openings` were shuffled with.
    pub shuffle: Option<u64>,
    #[serde(default)]
    pub adjudication: Adjudication,
}

/// One game. Games `2n` and `2n + 1` are a pair: the same opening, with the colours exchanged.
#[derive(Clone, Copy, Debug)]
pub struct Fixture {
    pub game: u64,
    /// The first side plays black, or under an opening rule acts first.
    pub engines: [usize; 2],
    pub round: u64,
}

impl Entrant {
    /// Whether the two are told the same things.
    pub fn is_set_like(&self, other: &Self) -> bool {
        let Self { command, name, dir, .. } = other.clone();
        *other == Self { command, name, dir, ..self.clone() }
    }

    /// The megabytes that the engine is told of, and those at which it forfeits. By default
    /// there is slack, because some engines give all that they are offered to their table.
    pub fn memory(&self) -> [u64; 2] {
        self.memory_mb
            .map_or([GOMOCUP_MEMORY_MB, 2 * GOMOCUP_MEMORY_MB], |megabytes| [megabytes; 2])
    }
}

impl Plan {
    pub fn validate(&self) -> Result<()> {
        let count = self.engines.len();
        ensure!(
            (2..=MAX_ENGINES).contains(&count),
            "a match needs 2 to {MAX_ENGINES} engines, not {count}"
        );
        ensure!((1..=100_000_000).contains(&self.games), "--games must be from 1 to 100000000");
        ensure!(self.sprt.is_none() || count == 2, "--sprt compares two engines, not {count}");
        ensure!(
            self.first_moves()?.is_some() || !self.openings.is_empty(),
            "there are no openings"
        );
        Ok(())
    }

    pub fn opening_rule(&self) -> Option<OpeningRule> {
        self.opening_rule.or(self.swap2.then_some(OpeningRule::Swap2))
    }

    pub fn first_moves(&self) -> Result<Option<Opening>> {
        Ok(self.opening_rule().map(|rule| Opening::new(rule, self.rule, self.size)).transpose()?)
    }

    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let challengers = if self.gauntlet { 1 } else { count };
        (0..challengers).flat_map(|one| (one + 1..count).map(move |other| [one, other])).collect()
    }

    /// Every game, round by round, so that an unfinished match is still even-handed.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send + use<> {
        let (pairings, games) = (self.pairings(), self.games);
        let count = pairings.len() as u64;
        (0..2 * games.div_ceil(2) * count).filter_map(move |game| {
            let (round, [one, other]) = (game / 2 / count, pairings[(game / 2 % count) as usize]);
            let engines = if game.is_multiple_of(2) { [one, other] } else { [other, one] };
            (2 * round + game % 2 < games).then_some(Fixture { game, engines, round })
        })
    }

    /// The same games, two by two. With an odd number, each pairing's last is alone.
    pub fn pairs(&self) -> impl Iterator<Item = Vec<Fixture>> + Send + use<> {
        let mut fixtures = self.fixtures().peekable();
        std::iter::from_fn(move || {
            let first = fixtures.next()?;
            Some(
                [Some(first), fixtures.next_if(|next| next.game == first.game + 1)]
                    .into_iter()
                    .flatten()
                    .collect(),
            )
        })
    }

    /// Each time the book runs out, it is turned or mirrored another way.
    pub fn opening(&self, fixture: &Fixture) -> Result<Vec<Point>> {
        let count = self.openings.len() as u64;
        let Some(index) = fixture.round.checked_rem(count) else { return Ok(Vec::new()) };
        let moves = parse_pos(&self.openings[index as usize], self.size)?;
        let image = |point| symmetry::image(point, fixture.round / count, self.size);
        Ok(moves.into_iter().map(image).collect())
    }

    /// The settings in which two plans differ, other than their number of games.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let fields = |plan| match serde_json::to_value(plan) {
            Ok(serde_json::Value::Object(fields)) => fields,
            _ => Default::default(),
        };
        let theirs = fields(other);
        fields(self)
            .into_iter()
            .filter(|(name, value)| name != "games" && theirs.get(name) != Some(value))
            .map(|(name, _)| name)
            .collect()
    }
}
