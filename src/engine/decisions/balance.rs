//! The stones that bring a position nearest to a score.

use anyhow::{Context, Result};
use rand::{
    Rng, RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::Purse;
use crate::{
    game::{Color, Game, Point, Position, opening::Area, symmetry::Symmetries},
    search::Score,
};

/// The sets of stones that the net looks at, and of those the ones that are searched.
const GLANCED: usize = 400;
const SEARCHED: usize = 100;
/// A candidate's searches in turn, in so many of the purse's `PARTS`.
const SEARCHES: [usize; 5] = [1, 4, 16, 48, 144];
const PARTS: usize = 512;
/// The win rate that each search still to come is expected to move a score by.
const DRIFT: f32 = 0.025;
/// A score swings by several points of win rate from one depth to the next, so the mean of this many
/// depths foretells a longer search better than the last does.
const DEPTHS: usize = 5;
/// How far from the other stones most candidates lie.
const REACH: usize = 3;
/// The win rate that may be given up for variety.
pub const WHIM: f32 = 0.015;

pub struct Balance {
    pub stones: Vec<Point>,
    /// After them, for the side that was to move before.
    pub score: Score,
}

struct Candidate {
    stones: Vec<Point>,
    after: Position,
    /// The net's score and then each iteration's, or else one proof.
    by_depth: Vec<Score>,
    searches: usize,
    whim: f32,
}

impl Candidate {
    /// The mean of the latest win rates, and their standard deviation.
    fn mean_and_swing(&self) -> (f32, f32) {
        let rates = || self.by_depth.iter().rev().take(DEPTHS).map(|score| score.win_rate());
        let mean = rates().sum::<f32>() / rates().len() as f32;
        let squares = rates().map(|rate| (rate - mean).powi(2)).sum::<f32>();
        (mean, (squares / rates().len() as f32).sqrt())
    }

    /// How far from the target a far longer search may find it. What swings is likely to swing again.
    fn doubt(&self, target: Score) -> f32 {
        let (mean, swing) = self.mean_and_swing();
        let drift = DRIFT * (SEARCHES.len() - self.searches) as f32;
        (mean - target.win_rate()).hypot(swing) + drift + self.whim
    }

    fn learn(&mut self, scores: &[Score]) {
        self.searches += 1;
        match scores {
            [.., proof] if proof.is_proven() => self.by_depth = vec![*proof],
            // The table answers for the depths that were searched before.
            _ => self.by_depth.extend(scores.iter().skip(self.by_depth.len() - 1)),
        }
    }

    fn into_balance(self) -> Balance {
        let proof = Some(self.by_depth[0]).filter(|score| score.is_proven());
        let score = proof.unwrap_or(Score::of_win_rate(self.mean_and_swing().0));
        Balance { stones: self.stones, score }
    }
}

impl Purse<'_> {
    /// One stone in each area, by each side in turn. The target is for the side to move.
    ///
    /// The most promising candidate is always the one searched further. Few positions that look even
    /// stay so, and when one drifts, those that were passed over come back.
    pub fn balance(
        &mut self,
        position: &Position,
        areas: &[Area],
        target: Score,
        rng: &mut impl Rng,
    ) -> Result<Balance> {
        let for_mover = |score: Score| if areas.len().is_multiple_of(2) { score } else { -score };
        let order =
            |one: &Candidate, other: &Candidate| one.doubt(target).total_cmp(&other.doubt(target));
        let mut candidates = Vec::new();
        for (stones, after) in candidates_in(position, areas, rng) {
            let by_depth = vec![for_mover(self.engine.evaluate(&after))];
            candidates.push(Candidate { stones, after, by_depth, searches: 0, whim: 0.0 });
            if self.is_empty() {
                break;
            }
        }
        candidates.sort_by(order);
        candidates.truncate(SEARCHED);
        candidates.iter_mut().for_each(|candidate| candidate.whim = rng.random_range(0.0..WHIM));
        let mut left = PARTS;
        while !self.is_empty() {
            let is_affordable = |candidate: &&mut Candidate| {
                SEARCHES.get(candidate.searches).is_some_and(|&parts| parts <= left)
            };
            let Some(next) =
                candidates.iter_mut().filter(is_affordable).min_by(|one, other| order(one, other))
            else {
                break;
            };
            let parts = SEARCHES[next.searches];
            let scores = self.part(left.div_ceil(parts)).scores_by_depth(&next.after)?;
            next.learn(&scores.into_iter().map(for_mover).collect::<Vec<_>>());
            left -= parts;
        }
        // A long search is believed over a short one that happens to be nearer.
        let deepest = candidates.iter().map(|candidate| candidate.searches).max().unwrap_or(0);
        candidates.retain(|candidate| candidate.searches + 1 >= deepest);
        Ok(candidates.into_iter().min_by(order).context("there is no legal move")?.into_balance())
    }
}

/// Every distinct single move, or a sample of the longer sets. None ends the game.
fn candidates_in<'a>(
    position: &'a Position,
    areas: &'a [Area],
    rng: &'a mut impl Rng,
) -> Box<dyn Iterator<Item = (Vec<Point>, Position)> + 'a> {
    let (size, symmetries) = (position.size(), Symmetries::of_board(position));
    let mut points: Vec<Point> = position.points_with(crate::game::Square::Empty).collect();
    points.shuffle(rng);
    let played = move |stones: Vec<Point>| {
        let mut game = Game::from_position(position.clone());
        let is_legal = stones
            .iter()
            .zip(areas)
            .all(|(&point, area)| area.contains(point, size) && game.play(point).is_ok());
        (is_legal && game.outcome().is_none()).then(|| (stones, game.position().clone()))
    };
    if areas.len() == 1 {
        return Box::new(
            points
                .into_iter()
                .filter(move |&point| symmetries.is_first(point))
                .map(|point| vec![point])
                .filter_map(played),
        );
    }
    let old: Vec<Point> =
        Color::BOTH.into_iter().flat_map(|color| position.points_with(color.into())).collect();
    let draw = move |_| {
        let mut stones: Vec<Point> = Vec::new();
        for _ in areas {
            // A position that one side is winning may need a stone far from it.
            let anchor =
                [&old[..], &stones].concat().choose(rng).copied().filter(|_| rng.random_bool(0.85));
            let near: Vec<_> = points
                .iter()
                .filter(|point| anchor.is_none_or(|anchor| anchor.distance(**point) <= REACH))
                .collect();
            stones.extend(near.choose(rng).copied());
        }
        stones
    };
    let mut seen = std::collections::HashSet::new();
    let fresh = (0..4 * GLANCED)
        .map(draw)
        .filter(move |stones| stones.len() == areas.len() && seen.insert(stones.clone()));
    Box::new(fresh.filter_map(played).take(GLANCED))
}
