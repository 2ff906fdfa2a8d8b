//! One turn of the learning loop, as its folder records it.

use serde::{Deserialize, Serialize};

use crate::arena::rating::Rating;

#[derive(Clone, Serialize, Deserialize)]
pub struct Generation {
    pub number: usize,
    pub games: u64,
    pub nodes: u64,
    /// The candidate's, against the best net before it.
    pub losses_draws_wins: [u64; 3],
    pub elo: f64,
    pub error: f64,
    pub promoted: bool,
    /// Version 1 did not measure it.
    pub against_first: Option<Rating>,
}
