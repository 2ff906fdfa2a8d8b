//! Random openings that neither side is winning.

use rand::{Rng, RngExt, seq::IndexedRandom};

use super::Engine;
use crate::{
    game::{Game, Rule, Size},
    search::Score,
};

/// The lengths of Gomocup's openings, each about as often as it comes.
const LENGTHS: [usize; 17] = [3, 4, 5, 5, 5, 6, 6, 6, 7, 7, 8, 8, 9, 10, 11, 12, 13];
/// The chance that a cluster begins beside one of two opposite edges. Beside two is a corner.
const EDGE_SHARE: f64 = 0.45;
/// The chance that a stone begins a new cluster.
const STRAY_SHARE: f64 = 0.05;

/// A number of stones for an opening like a tournament's. Small boards get fewer.
pub fn tournament_length(size: Size, rng: &mut impl Rng) -> usize {
    LENGTHS.choose(rng).map_or(3, |&stones| stones.min(size.area() / 7))
}

/// Stones that each lie close to an earlier one, often near an edge or a corner.
fn cluster(rule: Rule, size: Size, stones: usize, rng: &mut impl Rng) -> Game {
    // Drawn as `i64`s, which come out the same on every platform.
    let reach = rng.random_range(3..=6i64) / 2;
    let mut game = Game::new(rule, size);
    while game.moves().len() < stones {
        let [x, y] = match game.moves().choose(rng) {
            Some(stone) if !rng.random_bool(STRAY_SHARE) => {
                [stone.x(), stone.y()].map(|at| at as i64 + rng.random_range(-reach..=reach))
            }
            _ => [size.width(), size.height()].map(|side| first_coordinate(side as i64, rng)),
        };
        if let Ok(point) = size.point(x, y)
            && game.play(point).is_ok()
            && game.outcome().is_some()
        {
            game = Game::new(rule, size);
        }
    }
    game
}

fn first_coordinate(side: i64, rng: &mut impl Rng) -> i64 {
    let border = (side / 2).min(3);
    match rng.random_bool(EDGE_SHARE) {
        true => rng.random_range(-border..border).rem_euclid(side),
        false => rng.random_range(border..=(side - 1 - border).max(border)),
    }
}

impl Engine {
    /// The first random opening that the net, unsearched, puts within `tolerance` of even; or
    /// the closest of a few dozen.
    pub fn plausible_opening(
        &mut self,
        rule: Rule,
        size: Size,
        stones: usize,
        tolerance: i32,
        rng: &mut impl Rng,
    ) -> Game {
        let mut best = (i32::MAX, Game::new(rule, size));
        for _ in 0..60 {
            let game = cluster(rule, size, stones, rng);
            let imbalance = (self.evaluate(game.position()) - Score::EVEN).abs();
            if imbalance < best.0 {
                best = (imbalance, game);
            }
            if imbalance <= tolerance {
                break;
            }
        }
        best.1
    }
}
