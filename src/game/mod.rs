//! The rules, written plainly. Everything faster is tested against this module.

mod geometry;
mod history;
pub mod notation;
mod position;
mod referee;
mod rule;

pub use geometry::{Direction, GRID, Point, Size};
pub use history::{Game, Outcome};
pub use position::{Color, Illegal, Position, Square};
pub use rule::Rule;
