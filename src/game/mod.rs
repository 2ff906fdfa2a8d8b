//! The rules, written plainly. Everything faster is tested against this module.

#[cfg(feature = "study")]
pub(crate) mod as_text;
mod color;
mod error;
mod geometry;
mod history;
#[expect(missing_docs)]
mod league;
#[expect(missing_docs)]
pub mod notation;
pub mod opening;
#[expect(missing_docs)]
mod position;
#[expect(missing_docs)]
mod referee;
mod rule;
#[expect(missing_docs)]
pub mod symmetry;

pub use color::Color;
pub use error::{Foul, Illegal, InvalidInput};
pub use geometry::{Direction, GRID, Point, Size};
pub use history::{Game, Outcome};
pub use league::League;
pub use position::{Position, Square};
pub use rule::Rule;
