//! The stones that bring a position nearest to a score.

use anyhow::Result;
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
const SEARCHED: usize = 54;
/// How far from the other stones most candidates lie.
const REACH: usize = 3;
/// The win rate that may be given up for variety.
pub const WHIM: f32 = 0.015;

pub struct Balance {
    pub stones: Vec<Point>,
    /// After them, for the side that was to move before.
    pub score: Score,
}

impl Purse<'_> {
    /// One stone in each area, by each side in turn. The target is for the side to move.
    pub fn balance(
        &mut self,
        position: &Position,
        areas: &[Area],
        target: Score,
        rng: &mut impl Rng,
    ) -> Result<Balance> {
        let for_mover = |after: &Position, score: Score| {
            if after.to_move == position.to_move { score } else { -score }
        };
        let miss = |score: Score| (score.win_rate() - target.win_rate()).abs();
        let mut candidates: Vec<(f32, Vec<Point>, Position)> = Vec::new();
        for (stones, after) in candidates_in(position, areas, rng) {
            let guess = for_mover(&after, self.engine.evaluate(&after));
            candidates.push((miss(guess), stones, after));
            if self.is_empty() {
                break;
            }
        }
        candidates.sort_by(|one, other| one.0.total_cmp(&other.0));
        candidates.truncate(SEARCHED);
        candidates.iter_mut().for_each(|candidate| candidate.0 = rng.random_range(0.0..WHIM));
        let ((_, stones, _), score) = self.cheapest(candidates, |purse, (whim, _, after)| {
            let score = for_mover(after, purse.score(after)?);
            Ok((miss(score) + whim, score))
        })?;
        Ok(Balance { stones, score })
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
