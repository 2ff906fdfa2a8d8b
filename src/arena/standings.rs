//! The results of one or more match folders, taken together.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    path::PathBuf,
};

use anyhow::{Context, Result};

use super::{
    folder::{self, GameRecord, Header, Reason, Winner},
    plan::Plan,
    rating::{Rating, Share, Tally, rate_all},
    roster::Roster,
    sprt::{Hypothesis, Sprt},
};
use crate::game::{Color, Outcome};

/// A game that is in two copies of one run's folder counts once.
#[derive(Default)]
pub struct Standings {
    pub roster: Roster,
    /// Those that differ in more than their number of games.
    pub plans: Vec<Plan>,
    /// By the engines' places in `names`, the lower first, and from its side.
    tallies: BTreeMap<[usize; 2], Tally>,
    pub forfeits: BTreeMap<(usize, Reason), u64>,
    /// The first bound that the test reached. Games that were still running do not undo it.
    pub verdict: Option<Hypothesis>,
    /// Of the pairs, those in which one colour won both games: the measure of an unfair book.
    pub one_colour: Share,
    /// The games that only repeat another's moves between the same engines.
    pub repeats: u64,
    /// Digests of each game, and of its moves and players alone.
    seen: HashSet<u64>,
    seen_moves: HashSet<u64>,
    /// The games that wait for their partner, by source and number: who played, the half-points, and the winner.
    unpaired: HashMap<(u64, u64), ([usize; 2], usize, Winner)>,
}

/// How a folder's games enter the standings.
pub struct Source {
    /// A digest of its run and its plan.
    run: u64,
    engines: Vec<usize>,
}

fn digest(parts: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(parts)
}

impl Standings {
    /// Reads folders, and passes each game that counts to `each` once it is in the standings, with
    /// the names that black and white have there.
    pub fn read(
        folders: &[PathBuf],
        mut each: impl FnMut(&Self, &Header, &GameRecord, [&str; 2]) -> Result<()>,
    ) -> Result<Self> {
        let mut standings = Self::default();
        for path in folders {
            let header = Header::read(path)?
                .with_context(|| format!("{} is not a match's folder", path.display()))?;
            let source = standings.register(&header);
            folder::read_games(path, &header, |game| {
                if !standings.add(&source, &game) {
                    return Ok(());
                }
                let names = [game.black, game.white]
                    .map(|place| &*standings.names()[source.engines[place]]);
                each(&standings, &header, &game, names)
            })?;
        }
        Ok(standings)
    }

    pub fn names(&self) -> &[String] {
        &self.roster.names
    }

    pub fn register(&mut self, header: &Header) -> Source {
        let plan = Plan { games: 0, ..header.plan.clone() };
        let place = self.plans.iter().position(|known| *known == plan).unwrap_or_else(|| {
            self.plans.push(plan);
            self.plans.len() - 1
        });
        Source { run: digest((&header.run, place)), engines: self.roster.register(header) }
    }

    /// Returns whether the game was new. Copies of a folder can go on apart, and version 1 named
    /// no run, so the game's own contents count too.
    pub fn add(&mut self, source: &Source, game: &GameRecord) -> bool {
        if !self.seen.insert(digest((source.run, game.game, &game.moves, &game.ms, game.winner))) {
            return false;
        }
        let (outcome, players) = (
            Outcome::from(game.winner),
            [game.black, game.white].map(|engine| source.engines[engine]),
        );
        self.repeats += u64::from(!self.seen_moves.insert(digest((players, &game.moves))));
        if let (Outcome::Win(winner), true) = (outcome, game.reason.is_forfeit()) {
            *self.forfeits.entry((players[!winner as usize], game.reason)).or_default() += 1;
        }
        let side = if players[0] < players[1] { Color::Black } else { Color::White };
        let (pairing, halves) = (
            [side, !side].map(|color| players[color as usize]),
            (2.0 * outcome.points_for(side)) as usize,
        );
        let partner = self
            .unpaired
            .remove(&(source.run, game.game ^ 1))
            .filter(|&(its_pairing, ..)| its_pairing == pairing);
        match partner {
            Some((.., winner)) => {
                self.one_colour.add(winner == game.winner && winner != Winner::Draw)
            }
            None => {
                _ = self.unpaired.insert((source.run, game.game), (pairing, halves, game.winner))
            }
        }
        self.tallies.entry(pairing).or_default().add(halves, partner.map(|(_, halves, _)| halves));
        self.verdict = self.verdict.or_else(|| self.sprt()?.verdict(&self.tally(0, 1).pairs));
        true
    }

    pub fn games(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn sprt(&self) -> Option<Sprt> {
        match &self.plans[..] {
            [only] if self.names().len() == 2 => only.sprt,
            _ => None,
        }
    }

    /// From the first engine's side.
    pub fn tally(&self, one: usize, other: usize) -> Tally {
        let tally =
            self.tallies.get(&[one.min(other), one.max(other)]).copied().unwrap_or_default();
        if one < other { tally } else { tally.reversed() }
    }

    pub fn pairings(&self) -> Vec<([usize; 2], Tally)> {
        self.tallies.iter().map(|(&pairing, &tally)| (pairing, tally)).collect()
    }

    /// An engine's losses, draws and wins against everyone.
    pub fn totals(&self, engine: usize) -> [u64; 3] {
        [0, 1, 2].map(|result| {
            (0..self.names().len()).map(|other| self.tally(engine, other).games[result]).sum()
        })
    }

    /// For each engine, the last that a chain of games connects it to. Only engines with the same
    /// anchor are on one scale.
    pub fn anchors(&self) -> Vec<usize> {
        let mut anchors: Vec<usize> = (0..self.names().len()).collect();
        for pairing in self.tallies.keys() {
            let [one, other] = pairing.map(|engine| anchors[engine]);
            anchors
                .iter_mut()
                .filter(|anchor| **anchor == one.min(other))
                .for_each(|anchor| *anchor = one.max(other));
        }
        anchors
    }

    /// Each engine's, above its anchor.
    pub fn ratings(&self) -> Vec<Rating> {
        let (anchors, pairings) = (self.anchors(), self.pairings());
        let mut ratings = vec![Rating::default(); anchors.len()];
        for anchor in (0..anchors.len()).filter(|&engine| anchors[engine] == engine) {
            let group: Vec<usize> =
                (0..=anchor).filter(|&engine| anchors[engine] == anchor).collect();
            let place = |engine| group.binary_search(&engine).ok();
            let within = |&([one, other], tally): &([usize; 2], _)| {
                Some(([place(one)?, place(other)?], tally))
            };
            let own: Vec<_> = pairings.iter().filter_map(within).collect();
            group
                .iter()
                .zip(rate_all(group.len(), &own))
                .for_each(|(&engine, rating)| ratings[engine] = rating);
        }
        ratings
    }
}
