//! Reviewing a game, and showing the review: shared by `tengen analyze` and the browser board.

pub mod json;
mod review;
pub mod svg;
pub mod words;

pub use review::{Review, ReviewedMove};
