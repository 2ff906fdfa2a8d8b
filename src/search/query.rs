//! The window and depth of one call of the search.

use super::{Depth, Score};

/// What a node is asked: its score, if that lies between `alpha` and `beta`.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    /// Whether the parent expects a score of `beta` or more.
    pub expects_cut: bool,
    /// Whether the parent took over a ply from the depth, on the policy's word alone.
    pub is_reduced: bool,
}

impl Query {
    pub fn new(alpha: Score, beta: Score, depth: Depth, expects_cut: bool) -> Self {
        Self { alpha, beta, depth, expects_cut, is_reduced: false }
    }

    /// The same question, put to the opponent after a move.
    pub fn reply(self, depth: Depth) -> Self {
        Self::new(-self.beta, -self.alpha, depth, !self.expects_cut)
    }

    /// Asks the opponent only whether our move beats `alpha`.
    pub fn scout(self, depth: Depth, expects_cut: bool) -> Self {
        Self::new(-self.alpha - 1, -self.alpha, depth, expects_cut)
    }
}
