//! The engine's fast code, tested against slow and obvious code.

mod api;
mod contempt;
mod net;
mod openings;
mod oracle;
mod patterns;
mod protocol;
mod rules;
mod search;
#[cfg(feature = "study")]
mod solver;
mod tactics;
mod transcripts;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use tengen::internals::{
    game::{Color, Direction, Game, Position, Rule, Size, Square, notation::parse_pos},
    position_of, step,
};

type Rng = Xoshiro256PlusPlus;

fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// Scales a property test's cases by `TENGEN_SOAK`, for a longer hunt than CI has time for.
fn cases(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("TENGEN_SOAK").map_or(1, |factor| factor.parse().unwrap())
}

fn position(rule: Rule, moves: &str) -> Position {
    let moves = parse_pos(moves, Size::STANDARD).unwrap();
    position_of(&Game::from_moves(rule, Size::STANDARD, &moves).unwrap()).clone()
}

/// Stones strewn in short broken runs, so that threats, overlines and fouls are common. There
/// is no five, the counts need not be equal, and a few points may be dead.
fn tangle(rule: Rule, size: Size, stones: usize, rng: &mut Rng) -> Position {
    let mut position = Position::new(rule, size);
    position.to_move = Color::BOTH[rng.random_range(0..2)];
    let black_share = rng.random_range(0.3..0.8);
    while position.stone_count() < stones {
        let (x, y) = (rng.random_range(0..size.width()), rng.random_range(0..size.height()));
        let (start, direction) =
            (tengen::internals::game::Point::new(x, y), Direction::ALL[rng.random_range(0..4)]);
        let color = if rng.random_bool(black_share) { Color::Black } else { Color::White };
        for point in (0..rng.random_range(1..5)).map(|steps| step(start, direction, steps)) {
            if position.at(point) == Square::Empty
                && rng.random_bool(0.7)
                && !position.would_win(point, color)
            {
                position
                    .set(point, if rng.random_bool(0.02) { Square::Wall } else { color.into() });
            }
        }
    }
    position
}
