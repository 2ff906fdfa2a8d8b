//! Random openings that neither side is winning.

use rand::{Rng, RngExt};

use super::Engine;
use crate::{
    game::{Game, Rule, Size},
    search::Score,
};

/// Stones scattered round a random spot, which may be near an edge.
pub fn scatter(rule: Rule, size: Size, stones: usize, rng: &mut impl Rng) -> Game {
    // Drawn as `i64`s, which come out the same on every platform.
    let mut spot =
        |side: usize| (rng.random_range(0..side as i64) + rng.random_range(0..side as i64)) / 2;
    let (x, y) = (spot(size.width()), spot(size.height()));
    let spread = rng.random_range(2..=5).max(stones as i64 / 3);
    let mut game = Game::new(rule, size);
    while game.moves().len() < stones {
        let mut offset = || rng.random_range(-spread..=spread);
        if let Ok(point) = size.point(x + offset(), y + offset())
            && game.play(point).is_ok()
            && game.outcome().is_some()
        {
            game = Game::new(rule, size);
        }
    }
    game
}

impl Engine {
    /// The first scattered opening that the net, unsearched, puts within `tolerance` of even; or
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
            let game = scatter(rule, size, stones, rng);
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
