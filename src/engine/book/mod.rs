//! A tree of searched positions, with their values backed up. `tengen explore` grows it.

pub mod file;
mod keys;

use std::path::Path;

use anyhow::{Context, Result};
use rand::{Rng, seq::IndexedRandom};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    game::{Game, Point, Position},
    search::{Line, Score},
};
use file::Entry;
pub use keys::Keys;

/// What one more ply counts for, in the win rate that a line gives up, when choosing where to grow.
const PLY_COST: f32 = 0.02;
/// The same, for looking at more of a position's moves.
const WIDENING_COST: f32 = 0.04;
/// The win rate that play may give up for variety.
const VARIETY: f32 = 0.01;

pub struct Book {
    pub root: Game,
    places: FxHashMap<u64, u32>,
    nodes: Vec<Node>,
}

struct Node {
    /// In the stored orientation, with the search's own scores.
    moves: SmallVec<[(Point, Score); 4]>,
    rest: Score,
    /// `None` until it has been backed up.
    worth: Option<Worth>,
}

#[derive(Clone, Copy)]
struct Worth {
    score: Score,
    /// Of the most useful search below: the errors and plies on the way to it. Infinite if there is none.
    cost: f32,
}

/// One of a position's moves, or with no point all those that are unlisted.
#[derive(Clone, Copy)]
pub struct Branch {
    pub point: Option<Point>,
    /// For the side that makes it.
    pub score: Score,
    pub is_expanded: bool,
    pub cost: f32,
}

/// Says whether the tree below a position may be grown.
pub type Share<'a> = &'a dyn Fn(&Keys, usize) -> bool;

impl Book {
    pub fn new(root: Game) -> Self {
        Self { root, places: FxHashMap::default(), nodes: Vec::new() }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(Self::from_bytes(&std::fs::read(path)?)?.0);
        let mut book =
            read().with_context(|| format!("cannot read the book {}", path.display()))?;
        book.back_up(&|_, _| true);
        Ok(book)
    }

    /// With the length of all that is sound. An entry that is damaged, or cut short, is passed over.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, usize)> {
        let mut rest = bytes;
        let mut book = Self::new(file::read_heading(&mut rest)?);
        let mut length = bytes.len() - rest.len();
        book.places.reserve(rest.len() / file::USUAL_ENTRY_BYTES);
        while !rest.is_empty() {
            match Entry::read(&mut rest, book.root.size()) {
                Some(entry) => {
                    book.add(&entry);
                    length = bytes.len() - rest.len();
                }
                None => rest = &rest[1..],
            }
        }
        Ok((book, length))
    }

    pub fn positions(&self) -> usize {
        self.nodes.len()
    }

    /// Each position as one entry.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.places.iter().map(|(&key, &place)| {
            let Node { moves, rest, .. } = &self.nodes[place as usize];
            Entry { key, moves: moves.clone(), rest: *rest }
        })
    }

    /// Returns whether it told the book anything new.
    pub fn add(&mut self, entry: &Entry) -> bool {
        let place = *self.places.entry(entry.key).or_insert_with(|| {
            self.nodes.push(Node { moves: SmallVec::new(), rest: Score::INFINITE, worth: None });
            self.nodes.len() as u32 - 1
        });
        let node = &mut self.nodes[place as usize];
        let before = (node.moves.len(), node.rest);
        for &(point, score) in &entry.moves {
            if node.moves.len() < u8::MAX.into() && node.moves.iter().all(|known| known.0 != point)
            {
                node.moves.push((point, score));
            }
        }
        node.rest = node.rest.min(entry.rest);
        before != (node.moves.len(), node.rest)
    }

    fn place(&self, keys: &Keys) -> Option<usize> {
        self.places.get(&keys.key()).map(|&place| place as usize)
    }

    /// Works out every value afresh.
    pub fn back_up(&mut self, share: Share) {
        self.nodes.iter_mut().for_each(|node| node.worth = None);
        self.settle(Keys::of(self.root.position()), 0, share);
    }

    /// Brings a position's worth up to date, after that of any child that has none yet.
    pub fn settle(&mut self, keys: Keys, ply: usize, share: Share) {
        if let Some(place) = self.place(&keys) {
            self.settle_at(place, keys, ply, share);
        }
    }

    fn settle_at(&mut self, place: usize, keys: Keys, ply: usize, share: Share) {
        // A damaged book could lead back to a position, which then has a worth already.
        self.nodes[place].worth = Some(Worth { score: Score::EVEN, cost: f32::INFINITY });
        let branches = self.branches_by(place, keys, ply, share, |book, child, keys| {
            if book.nodes[child].worth.is_none() && ply < book.root.size().area() {
                book.settle_at(child, keys, ply + 1, share);
            }
        });
        let score = branches.iter().map(|branch| branch.score).max().unwrap_or(Score::EVEN);
        let cost = branches.iter().map(|branch| branch.cost).fold(f32::INFINITY, f32::min);
        self.nodes[place].worth = Some(Worth { score, cost });
    }

    /// Best first. Empty if the position has not been searched.
    pub fn branches(&mut self, keys: Keys, ply: usize, share: Share) -> SmallVec<[Branch; 8]> {
        let Some(place) = self.place(&keys) else { return SmallVec::new() };
        let mut branches = self.branches_by(place, keys, ply, share, |_, _, _| {});
        branches.sort_by_key(|branch| (-branch.score, branch.point.is_none()));
        branches
    }

    fn branches_by(
        &mut self,
        place: usize,
        keys: Keys,
        ply: usize,
        share: Share,
        visit: impl Fn(&mut Self, usize, Keys),
    ) -> SmallVec<[Branch; 8]> {
        let mut branches: SmallVec<[Branch; 8]> = SmallVec::new();
        let play = |&(stored, searched): &(Point, Score)| {
            let point = keys.as_played(stored);
            (point, searched, keys.after(point))
        };
        let moves: SmallVec<[_; 4]> = self.nodes[place].moves.iter().map(play).collect();
        // Looked up together, the children's cache misses overlap.
        let children: SmallVec<[_; 4]> =
            moves.iter().map(|(.., after)| self.place(after)).collect();
        for (&(point, searched, after), child) in moves.iter().zip(children) {
            let worth = child.and_then(|child| {
                visit(self, child, after);
                self.nodes[child].worth
            });
            // A search that has found a proof is not overruled by one that has missed it.
            let score = worth
                .filter(|_| !searched.is_proven())
                .map_or(searched, |worth| (-worth.score).delayed(1));
            let cost = if share(&after, ply + 1) {
                PLY_COST + worth.map_or(0.0, |worth| worth.cost)
            } else {
                f32::INFINITY
            };
            branches.push(Branch { point: Some(point), score, is_expanded: worth.is_some(), cost });
        }
        branches.push(Branch {
            point: None,
            score: self.nodes[place].rest,
            is_expanded: false,
            cost: WIDENING_COST,
        });
        let best = branches.iter().map(|branch| branch.score).max().unwrap_or(Score::EVEN);
        let best_rate = best.win_rate();
        for branch in &mut branches {
            let is_settled = best.is_win() || branch.score.is_proven();
            branch.cost +=
                if is_settled { f32::INFINITY } else { best_rate - branch.score.win_rate() };
        }
        branches
    }

    /// A move to play, unless the position is not in the book, or no move of the book's is the best.
    pub fn choose(
        &mut self,
        position: &Position,
        excluded: &[Point],
        rng: &mut impl Rng,
    ) -> Option<Line> {
        ((position.rule, position.size()) == (self.root.rule(), self.root.size())).then_some(())?;
        let branches = self.branches(Keys::of(position), 0, &|_, _| true);
        let best =
            branches.first().filter(|best| best.point.is_some() && !best.score.is_loss())?.score;
        let is_good = |branch: &&Branch| {
            branch.score == best
                || (!best.is_win()
                    && best.win_rate() - branch.score.win_rate() <= VARIETY
                    && !branch.score.is_loss())
        };
        let lines = branches
            .iter()
            .filter(is_good)
            .filter_map(|branch| Some(Line { score: branch.score, moves: vec![branch.point?] }));
        let lines: Vec<_> = lines
            .filter(|line| {
                position.check_move(line.moves[0]).is_ok() && !excluded.contains(&line.moves[0])
            })
            .collect();
        lines.choose(rng).cloned()
    }
}
