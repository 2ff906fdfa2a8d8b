//! The rooms, for this package's programs, tests and benchmarks. They may change in any release.

macro_rules! rooms {
    ($($room:ident),*) => {$(
        pub mod $room {
            pub use crate::$room::*;
        }
    )*};
}

rooms!(game, pattern, net, search, engine, protocol);
#[cfg(feature = "study")]
rooms!(record, solver, study, table);
#[cfg(feature = "workbench")]
rooms!(cli);
// What `gpu/` is built from and tested against.
#[cfg(feature = "workbench")]
pub use crate::{
    arena::book,
    train::{backprop, data, dataset},
};

use crate::game::{Direction, Game, Point, Position, Rule};

// What the public types keep from everyone else.
pub const RULES: [Rule; 5] = Rule::ALL;

pub fn step(point: Point, direction: Direction, steps: i32) -> Point {
    point.step(direction, steps)
}

pub fn position_of(game: &Game) -> &Position {
    game.position()
}

pub fn game_from(position: Position) -> Game {
    Game::from_position(position)
}
