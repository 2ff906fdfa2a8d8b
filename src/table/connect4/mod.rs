//! Connect Four, and an opponent for it. It shares nothing with the gomoku engine.

mod frame;
#[cfg(test)]
mod tests;
mod uct;

pub use frame::{Cell, Frame};
pub use uct::{Allowance, rank_columns};
