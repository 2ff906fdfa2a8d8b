//! One rule's net in integers, ready to play.

use super::{
    WIDTH, Weights,
    simd::{ACTIVATION_ONE, Isa, Layer, POINT_ONE, Views, WEIGHT_ONE},
    weights::{Row, block, recipes},
};
use crate::game::{Color, Rule};

pub struct Net {
    pub(super) rule: Rule,
    pub(super) isa: Isa,
    /// By pattern number.
    pub(super) patterns: Vec<Views>,
    /// By the colour to move.
    pub(super) heads: [Head; 2],
}

pub(super) struct Head {
    pub first: Layer<WIDTH>,
    pub second: Layer<{ WIDTH / 2 }>,
    pub value: [i16; WIDTH],
    pub value_bias: i32,
    /// For black's view of a point, then white's.
    pub query: [Layer<{ WIDTH / 2 }>; 2],
}

impl Net {
    pub fn new(weights: &Weights, rule: Rule) -> Self {
        Self::with_isa(weights, rule, Isa::best())
    }

    pub fn with_isa(weights: &Weights, rule: Rule, isa: Isa) -> Self {
        let views = |recipes: [_; 2]| {
            Views(recipes.map(|recipe| quantise(&weights.view(&recipe), POINT_ONE)))
        };
        Self {
            rule,
            isa,
            patterns: recipes(rule).map(views).collect(),
            heads: Color::BOTH.map(|color| Head::new(&weights.block(rule, color), color)),
        }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }
}

impl Head {
    /// The weights put the mover's view first, and a board puts black's first. Reordering the
    /// weights here saves reordering every board.
    fn new(rows: &[Row], mover: Color) -> Self {
        let mut first = rows[block::FIRST].to_vec();
        let mut query = block::QUERY.map(|range| layer(&rows[range]));
        if mover == Color::White {
            first[..2 * WIDTH].rotate_left(WIDTH);
            query.reverse();
        }
        Self {
            first: layer(&first),
            second: layer(&rows[block::SECOND]),
            value: quantise(&rows[block::VALUE.start], WEIGHT_ONE),
            value_bias: bias(rows[block::VALUE.start + 1][0]),
            query,
        }
    }
}

fn layer<const PAIRS: usize>(rows: &[Row]) -> Layer<PAIRS> {
    let weights = std::array::from_fn(|pair| {
        let [even, odd] = [0, 1].map(|input| quantise(&rows[2 * pair + input], WEIGHT_ONE));
        std::array::from_fn(|output| [even[output], odd[output]])
    });
    Layer { weights, bias: rows[2 * PAIRS].map(bias) }
}

fn bias(value: f32) -> i32 {
    (value * (ACTIVATION_ONE * WEIGHT_ONE) as f32) as i32
}

fn quantise(row: &Row, one: i32) -> [i16; WIDTH] {
    // Rounded by hand: `f32::round` is a library call on baseline x86-64, and this is start-up time.
    row.map(|value| (value * one as f32 + 0.5f32.copysign(value)) as i16)
}
