//! The results of one or more match folders, taken together.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
};

use anyhow::{Context, Result};

use super::{
    folder::{self, GameRecord, Header, Reason, Winner},
    plan::Plan,
    rating::{Rating, Share, Tally, rate_all},
    sprt::{Hypothesis, Sprt},
};
use crate::game::{Color, Outcome};

/// Engines are the same if their names are. Folders with the same plan are shards or copies of
/// one match, so a game that is in two of them counts once.
#[derive(Default)]
pub struct Standings {
    pub names: Vec<String>,
    pub plans: Vec<Plan>,
    /// By the engines' places in `names`, the lower first, and from its side.
    tallies: BTreeMap<[usize; 2], Tally>,
    pub forfeits: BTreeMap<(usize, Reason), u64>,
    /// The first bound that the test reached. Games that were still running do not undo it.
    pub verdict: Option<Hypothesis>,
    /// Of the pairs, those in which one colour won both games: the measure of an unfair book.
    pub one_colour: Share,
    seen: HashSet<(usize, u64)>,
    /// The games that wait for their partner, by plan and pair: who played, the half-points, and the winner.
    unpaired: HashMap<(usize, u64), ([usize; 2], usize, Winner)>,
}

/// How a folder's games enter the standings.
pub struct Source {
    plan: usize,
    pub engines: Vec<usize>,
}

impl Standings {
    /// Reads folders, and passes each game that counts to `each` once it is in the standings.
    pub fn read(
        folders: &[PathBuf],
        mut each: impl FnMut(&Self, &Header, GameRecord) -> Result<()>,
    ) -> Result<Self> {
        let mut standings = Self::default();
        for path in folders {
            let header = Header::read(path)?
                .with_context(|| format!("{} is not a match's folder", path.display()))?;
            let source = standings.register(&header);
            folder::read_games(path, &header, |game| {
                if standings.add(&source, &game) { each(&standings, &header, game) } else { Ok(()) }
            })?;
        }
        Ok(standings)
    }

    pub fn register(&mut self, header: &Header) -> Source {
        fn place<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) -> usize {
            list.iter().position(|known| known == item).unwrap_or_else(|| {
                list.push(item.clone());
                list.len() - 1
            })
        }
        let engines = header.names.iter().map(|name| place(&mut self.names, name)).collect();
        Source { plan: place(&mut self.plans, &header.plan), engines }
    }

    pub fn has(&self, source: &Source, game: u64) -> bool {
        self.seen.contains(&(source.plan, game))
    }

    /// Returns whether the game was new.
    pub fn add(&mut self, source: &Source, game: &GameRecord) -> bool {
        if !self.seen.insert((source.plan, game.game)) {
            return false;
        }
        let (outcome, players) = (
            Outcome::from(game.winner),
            [game.black, game.white].map(|engine| source.engines[engine]),
        );
        if let (Outcome::Win(winner), true) = (outcome, game.reason.is_forfeit()) {
            *self.forfeits.entry((players[!winner as usize], game.reason)).or_default() += 1;
        }
        let side = if players[0] < players[1] { Color::Black } else { Color::White };
        let (pairing, halves) = (
            [side, !side].map(|color| players[color as usize]),
            (2.0 * outcome.points_for(side)) as usize,
        );
        let pair = (source.plan, game.game / 2);
        let partner =
            self.unpaired.remove(&pair).filter(|&(its_pairing, ..)| its_pairing == pairing);
        match partner {
            Some((.., winner)) => {
                self.one_colour.add(winner == game.winner && winner != Winner::Draw)
            }
            None => drop(self.unpaired.insert(pair, (pairing, halves, game.winner))),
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
            [only] => only.sprt,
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
            (0..self.names.len()).map(|other| self.tally(engine, other).games[result]).sum()
        })
    }

    pub fn ratings(&self) -> Vec<Rating> {
        rate_all(self.names.len(), &self.pairings())
    }
}
