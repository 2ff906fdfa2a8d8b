//! What a player asks of the engine, and its answers: shared by the commands and the browser board.

mod analysis;
pub mod explore;
pub mod json;
mod review;
pub mod svg;
pub mod words;

pub use analysis::{PLAYABLE, analyze, playable_fifths};
pub use review::{Review, ReviewedMove};
