//! One rule's net in integers, ready to play.

use super::{
    Shape, WIDTH, Weights,
    focus::Focus,
    groups::grouped,
    memory::roomy,
    patterns,
    shape::{Dense, OUTPUTS},
    simd::{ACTIVATION_ONE, Embedding, FirstStrip, Isa, LastStrip, POINT_ONE, Strip, WEIGHT_ONE},
    weights::{Recipe, Row, recipes},
};
use crate::game::{Color, Rule};

pub struct Net {
    pub(super) rule: Rule,
    pub(super) isa: Isa,
    /// By trunk, and then by pattern number.
    pub(super) trunks: Vec<Vec<Embedding>>,
    /// By the colour to move.
    pub(super) heads: [Head; 2],
}

pub(super) struct Head {
    pub first: Vec<FirstStrip>,
    pub second: Vec<LastStrip>,
    pub output_bias: [i32; OUTPUTS],
    /// By trunk: for the first two groups of a point's values, then the other two.
    pub query: Vec<[Strip; 2]>,
}

impl Net {
    pub fn new(weights: &Weights, rule: Rule) -> Self {
        Self::with_isa(weights, rule, Isa::best())
    }

    pub fn with_isa(weights: &Weights, rule: Rule, isa: Isa) -> Self {
        let shape = weights.shape();
        let trunk = |trunk| {
            let view = |recipe: Recipe| quantise(&weights.view(&recipe, trunk), POINT_ONE);
            let mut table = roomy(patterns::COUNT);
            table
                .extend(recipes(rule, shape).map(|recipes| Embedding(grouped(&recipes.map(view)))));
            table
        };
        Self {
            rule,
            isa,
            trunks: (0..shape.trunks()).map(trunk).collect(),
            heads: Color::BOTH.map(|color| Head::new(shape, &weights.block(rule, color), color)),
        }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }
}

impl Head {
    /// The weights have the mover's view and then the enemy's, and a board has groups that begin
    /// with black's. Reordering the weights here saves reordering every board.
    fn new(shape: Shape, rows: &[Row], mover: Color) -> Self {
        fn as_on_board<T: Copy>(mut views: [[T; WIDTH]; 2], mover: Color) -> Vec<T> {
            views.swap(0, mover as usize);
            grouped(&views).concat()
        }
        let strips = |layer: Dense| (0..layer.strips).map(move |strip| &rows[layer.strip(strip)]);
        let from_board = |layer: Dense, number: usize| {
            let (views, bias) = rows[layer.strip(number)].as_chunks();
            let inputs = views.as_chunks().0.iter().flat_map(|&views| as_on_board(views, mover));
            strip(&inputs.chain(bias.iter().copied()).collect::<Vec<_>>())
        };
        let first = |number| FirstStrip {
            pool: from_board(shape.first_layer(), number),
            foci: Focus::ALL.map(|focus| from_board(shape.focus_layer(focus), number)),
        };
        let query = |&[own, enemy]: &[&[Row]; 2]| {
            [0, 1].map(|half| {
                let part = |(&own, &enemy)| as_on_board([own, enemy], mover).as_chunks().0[half];
                strip(&own.iter().zip(enemy).map(part).collect::<Vec<_>>())
            })
        };
        let (outputs, biases) = rows[shape.output_rows()].as_chunks::<OUTPUTS>();
        let outputs = outputs.iter().map(|rows| rows.map(|row| quantise(&row, WEIGHT_ONE)));
        let query_strips: Vec<_> = strips(shape.query_layer()).collect();
        Self {
            first: (0..shape.first_layer().strips).map(first).collect(),
            second: strips(shape.second_layer()).map(strip).zip(outputs).collect(),
            output_bias: std::array::from_fn(|output| bias(biases[0][output])),
            query: query_strips.as_chunks().0.iter().map(query).collect(),
        }
    }
}

fn strip(rows: &[Row]) -> Strip {
    let (biases, weights) = rows.split_last().expect("a strip ends with its bias");
    let weights: Vec<_> = weights.iter().map(|row| quantise(row, WEIGHT_ONE)).collect();
    Strip::new(&weights, biases.map(bias))
}

fn bias(value: f32) -> i32 {
    (value * (ACTIVATION_ONE * WEIGHT_ONE) as f32) as i32
}

fn quantise(row: &Row, one: i32) -> [i16; WIDTH] {
    // Rounded by hand: `f32::round` is a library call on baseline x86-64, and this is start-up time.
    row.map(|value| (value * one as f32 + 0.5f32.copysign(value)) as i16)
}
