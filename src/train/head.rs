//! The dense layers in floating point, forwards and backwards.

use crate::net::{
    POOL_SCALE, WIDTH,
    weights::{OUTPUTS, Row, add_row, block},
};

pub const ZERO: Row = [0.0; WIDTH];
/// Two views: the mover's first here, black's first on a board.
pub type Pair = [Row; 2];

/// What a forward pass computed.
pub struct Pass {
    input: Pair,
    first: Row,
    second: Row,
    /// The value, its fall and its rise, in logits.
    pub outlook: [f32; OUTPUTS],
    pub query: Pair,
}

impl Pass {
    #[inline(always)]
    pub fn new(rows: &[Row], pool: Pair) -> Self {
        let input = pool.map(|view| view.map(|total| total * POOL_SCALE));
        let first = forward(&rows[block::FIRST], input.as_flattened()).map(|x| x.max(0.0));
        let second = forward(&rows[block::SECOND], &first).map(|x| x.max(0.0));
        let last = &rows[block::OUTLOOK];
        let outlook =
            std::array::from_fn(|output| dot(&last[output], &second) + last[OUTPUTS][output]);
        let [own, enemy] = block::QUERY;
        let query = [forward(&rows[own], &first), forward(&rows[enemy], &first)];
        Self { input, first, second, outlook, query }
    }

    /// Adds to the block's gradient, and returns the pool's.
    #[inline(always)]
    pub fn backward(
        &self,
        rows: &[Row],
        gradient: &mut [Row],
        d_outlook: [f32; OUTPUTS],
        d_query: &Pair,
    ) -> Pair {
        let mut d_second = ZERO;
        for (output, slope) in d_outlook.into_iter().enumerate() {
            add_scaled(&mut gradient[block::OUTLOOK][output], &self.second, slope);
            gradient[block::OUTLOOK][OUTPUTS][output] += slope;
            add_scaled(&mut d_second, &rows[block::OUTLOOK][output], slope);
        }
        let d_second = where_active(&self.second, d_second);
        let mut d_first = ZERO;
        let [own, enemy] = block::QUERY;
        for (layer, d_output) in
            [(block::SECOND, &d_second), (own, &d_query[0]), (enemy, &d_query[1])]
        {
            backward(
                &rows[layer.clone()],
                &mut gradient[layer],
                &self.first,
                d_output,
                &mut d_first,
            );
        }
        let d_first = where_active(&self.first, d_first);
        let mut d_input = [ZERO; 2];
        let (layer, input) = (&rows[block::FIRST], self.input.as_flattened());
        backward(layer, &mut gradient[block::FIRST], input, &d_first, d_input.as_flattened_mut());
        d_input.map(|view| view.map(|d| d * POOL_SCALE))
    }
}

#[inline(always)]
fn forward(layer: &[Row], input: &[f32]) -> Row {
    let mut output = layer[input.len()];
    for (weights, &x) in layer.iter().zip(input) {
        add_scaled(&mut output, weights, x);
    }
    output
}

#[inline(always)]
fn backward(
    layer: &[Row],
    gradient: &mut [Row],
    input: &[f32],
    d_output: &Row,
    d_input: &mut [f32],
) {
    for (index, &x) in input.iter().enumerate() {
        add_scaled(&mut gradient[index], d_output, x);
        d_input[index] += dot(&layer[index], d_output);
    }
    add_row(&mut gradient[input.len()], d_output);
}

#[inline(always)]
fn where_active(activations: &Row, gradient: Row) -> Row {
    std::array::from_fn(|lane| if activations[lane] > 0.0 { gradient[lane] } else { 0.0 })
}

#[inline(always)]
pub fn add_scaled(sum: &mut Row, row: &Row, scale: f32) {
    let mut scaled = *row;
    for value in &mut scaled {
        *value *= scale;
    }
    add_row(sum, &scaled);
}

/// Sums in eight lanes, because the compiler may not reorder floating-point additions itself.
#[inline(always)]
fn dot(one: &Row, other: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += one[lane] * other[lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
