//! Threats, kept up to date move by move, and what follows from them without a search.

mod board;
mod class;
mod defence;
mod foul;
mod lines;
mod set;
mod threat;
mod verdict;

pub use board::Board;
pub use class::{Class, Classes};
pub use defence::Choices;
pub use lines::{Lines, Strip, set_bits};
pub use set::PointSet;
pub use threat::Threat;
pub use verdict::Verdict;
