//! Playing for a win. One side counts a game as worth more while it may yet be decided, since that
//! is where a weaker opponent can go wrong.

use anyhow::{Context, Result};

use super::{
    Line, Report, Score, Start,
    logits::{CERTAIN, sigmoid},
};
use crate::{
    game::Color,
    net::{Evaluation, POLICY_UNIT, VALUE_UNIT},
};

/// Added to the net's logit of a draw. It learned from games that explore, and matches draw more.
const MATCH_SHIFT: i32 = 2 * VALUE_UNIT;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Contempt {
    /// What a game that is sure to be decided is worth to black, beyond its value.
    for_black: i32,
}

impl Contempt {
    /// The weight in a game, unless the user chooses another.
    pub const USUAL: i32 = 240;
    /// The greatest weight, either way.
    const MAX: i32 = 2 * VALUE_UNIT;

    /// `weight` is how much more `side` likes an even game that will be decided than a dead draw,
    /// in `VALUE_UNIT`s. Below zero, it plays for the draw.
    pub fn new(side: Color, weight: i32) -> Self {
        Self { for_black: if side == Color::Black { weight } else { -weight } }
    }

    pub fn read_weight(text: &str) -> Result<i32> {
        let weight = text.parse().ok().filter(|weight| (-Self::MAX..=Self::MAX).contains(weight));
        weight.with_context(|| format!("contempt is a whole number from -{0} to {0}", Self::MAX))
    }

    /// Sets the table's entries apart from those of any other contempt, and of any draw rule.
    pub(super) fn key(self) -> u64 {
        u64::from(self.for_black as u16) << 16
    }

    /// The mover's evaluation, from the net's outputs.
    #[inline]
    pub(super) fn apply(self, mover: Color, (evaluation, draw): (Evaluation, i32)) -> Evaluation {
        Evaluation { value: evaluation.value + self.bonus(mover, draw), ..evaluation }
    }

    #[inline]
    fn bonus(self, mover: Color, draw: i32) -> i32 {
        if self.for_black == 0 {
            return 0;
        }
        let decided = sigmoid(-(draw + MATCH_SHIFT) * POLICY_UNIT / VALUE_UNIT);
        let for_black = self.for_black * decided / CERTAIN;
        if mover == Color::Black { for_black } else { -for_black }
    }

    /// Takes the bonus of the position at its end out of each line's score, so that a score
    /// means the same with any contempt.
    pub(super) fn discount(self, start: &Start, mut report: Report) -> Report {
        let is_searched = self != Self::default() && report.depth > 0;
        for Line { score, moves } in &mut report.lines {
            if is_searched && !score.is_proven() {
                let bonus = self.bonus(start.board.to_move(), start.draw_after(moves));
                *score = Score::estimate(*score - Score::EVEN - bonus);
            }
        }
        report
    }
}
