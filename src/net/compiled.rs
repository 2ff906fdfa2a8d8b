//! One rule's net in integers, ready to play.

use super::{
    WIDTH, Weights,
    groups::grouped,
    simd::{ACTIVATION_ONE, Embedding, Isa, Layer, POINT_ONE, WEIGHT_ONE},
    weights::{OUTPUTS, Row, block, recipes},
};
use crate::game::{Color, Rule};

pub struct Net {
    pub(super) rule: Rule,
    pub(super) isa: Isa,
    /// By pattern number.
    pub(super) patterns: Vec<Embedding>,
    /// By the colour to move.
    pub(super) heads: [Head; 2],
}

pub(super) struct Head {
    pub first: Layer<WIDTH>,
    pub second: Layer<{ WIDTH / 2 }>,
    /// The weights and the bias of each output.
    pub outlook: [([i16; WIDTH], i32); OUTPUTS],
    /// For the first two groups of a point's values, then the other two.
    pub query: [Layer<{ WIDTH / 2 }>; 2],
}

impl Net {
    pub fn new(weights: &Weights, rule: Rule) -> Self {
        Self::with_isa(weights, rule, Isa::best())
    }

    pub fn with_isa(weights: &Weights, rule: Rule, isa: Isa) -> Self {
        let embedding = |recipes: [_; 2]| {
            Embedding(grouped(&recipes.map(|recipe| quantise(&weights.view(&recipe), POINT_ONE))))
        };
        Self {
            rule,
            isa,
            patterns: recipes(rule).map(embedding).collect(),
            heads: Color::BOTH.map(|color| Head::new(&weights.block(rule, color), color)),
        }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }
}

impl Head {
    /// The weights have the mover's view and then the enemy's, and a board has groups that begin
    /// with black's. Reordering the weights here saves reordering every board.
    fn new(rows: &[Row], mover: Color) -> Self {
        fn as_on_board<T: Copy>(mut views: [[T; WIDTH]; 2], mover: Color) -> Vec<T> {
            views.swap(0, mover as usize);
            grouped(&views).concat()
        }
        let (inputs, first_bias) = rows[block::FIRST].as_chunks();
        let first = [&as_on_board([inputs[0], inputs[1]], mover), first_bias].concat();
        let [own, enemy] = block::QUERY.map(|range| &rows[range]);
        let query = [0, 1].map(|half| {
            let part = |(&own, &enemy)| as_on_board([own, enemy], mover).as_chunks().0[half];
            layer(&own.iter().zip(enemy).map(part).collect::<Vec<_>>())
        });
        let last = &rows[block::OUTLOOK];
        let output =
            |output: usize| (quantise(&last[output], WEIGHT_ONE), bias(last[OUTPUTS][output]));
        Self {
            first: layer(&first),
            second: layer(&rows[block::SECOND]),
            outlook: std::array::from_fn(output),
            query,
        }
    }
}

fn layer<const INPUT_PAIRS: usize>(rows: &[Row]) -> Layer<INPUT_PAIRS> {
    let weights = std::array::from_fn(|pair| {
        let [even, odd] = [0, 1].map(|input| quantise(&rows[2 * pair + input], WEIGHT_ONE));
        std::array::from_fn(|output| [even[output], odd[output]])
    });
    Layer { weights, bias: rows[2 * INPUT_PAIRS].map(bias) }
}

fn bias(value: f32) -> i32 {
    (value * (ACTIVATION_ONE * WEIGHT_ONE) as f32) as i32
}

fn quantise(row: &Row, one: i32) -> [i16; WIDTH] {
    // Rounded by hand: `f32::round` is a library call on baseline x86-64, and this is start-up time.
    row.map(|value| (value * one as f32 + 0.5f32.copysign(value)) as i16)
}
