//! The rules, written plainly. Everything faster is tested against this module.

mod geometry;
mod history;
mod league;
pub mod notation;
mod position;
mod referee;
mod rule;
pub mod symmetry;

pub use geometry::{Direction, GRID, Point, Size};
pub use history::{Game, Outcome};
pub use league::League;
pub use position::{Color, Illegal, Position, Square};
pub use rule::Rule;
