//! The dense layers in floating point, forwards and backwards.

use crate::net::{
    POOL_SCALE, Shape, WIDTH,
    focus::{Foci, Focus},
    shape::{Dense, OUTPUTS},
    weights::{Row, add_row},
};

pub const ZERO: Row = [0.0; WIDTH];
/// Two views: the mover's first here, black's first on a board.
pub type Pair = [Row; 2];

/// One board's values in each layer, and their gradients. The pairs are by trunk.
pub struct Head {
    shape: Shape,
    pub pools: Vec<Pair>,
    pub peaks: Foci<Vec<Pair>>,
    /// The foci that have a point.
    pub present: Vec<Focus>,
    first: Vec<Row>,
    second: Vec<Row>,
    pub queries: Vec<Pair>,
    pub d_pools: Vec<Pair>,
    pub d_peaks: Foci<Vec<Pair>>,
    d_first: Vec<Row>,
    d_second: Vec<Row>,
    pub d_queries: Vec<Pair>,
}

impl Head {
    pub fn new(shape: Shape) -> Self {
        let pairs = vec![[ZERO; 2]; shape.trunks()];
        let [first, second] =
            [shape.first_layer(), shape.second_layer()].map(|layer| vec![ZERO; layer.strips]);
        Self {
            shape,
            d_pools: pairs.clone(),
            d_peaks: Focus::ALL.map(|_| pairs.clone()),
            d_first: first.clone(),
            d_second: second.clone(),
            d_queries: pairs.clone(),
            pools: pairs.clone(),
            peaks: Focus::ALL.map(|_| pairs.clone()),
            present: Vec::new(),
            first,
            second,
            queries: pairs,
        }
    }

    /// From `pools` and `peaks`, sets `queries` and returns the outputs, in logits.
    #[inline(always)]
    pub fn forward(&mut self, block: &[Row]) -> [f32; OUTPUTS] {
        let Self { shape, pools, peaks, present, first, second, queries, .. } = self;
        let input = pools.as_flattened_mut();
        map(input, |total| total * POOL_SCALE);
        forward(block, shape.first_layer(), input, first);
        for &focus in &*present {
            add_layer(block, shape.focus_layer(focus), peaks[focus as usize].as_flattened(), first);
        }
        map(first, |value| value.max(0.0));
        forward(block, shape.second_layer(), first, second);
        map(second, |value| value.max(0.0));
        forward(block, shape.query_layer(), first, queries.as_flattened_mut());

        let (weights, biases) = block[shape.output_rows()].as_chunks::<OUTPUTS>();
        let mut evaluation: [f32; OUTPUTS] = std::array::from_fn(|output| biases[0][output]);
        for (weights, values) in weights.iter().zip(second) {
            evaluation
                .iter_mut()
                .zip(weights)
                .for_each(|(output, row)| *output += dot(row, values));
        }
        evaluation
    }

    /// From `d_queries` too, adds to the block's gradient and sets `d_pools` and `d_peaks`.
    #[inline(always)]
    pub fn backward(&mut self, block: &[Row], gradient: &mut [Row], d_evaluation: [f32; OUTPUTS]) {
        let Self { shape, pools, first, second, d_pools, d_first, d_second, d_queries, .. } = self;
        let rows = shape.output_rows();
        d_second.fill(ZERO);
        for (output, slope) in d_evaluation.into_iter().enumerate() {
            gradient[rows.end - 1][output] += slope;
            for (strip, d_values) in d_second.iter_mut().enumerate() {
                let row = rows.start + strip * OUTPUTS + output;
                add_scaled(&mut gradient[row], &second[strip], slope);
                add_scaled(d_values, &block[row], slope);
            }
        }
        keep_active(second, d_second);
        d_first.fill(ZERO);
        backward(block, gradient, shape.second_layer(), (first, d_first), d_second);
        backward(block, gradient, shape.query_layer(), (first, d_first), d_queries.as_flattened());
        keep_active(first, d_first);
        let d_input = d_pools.as_flattened_mut();
        d_input.fill(ZERO);
        backward(block, gradient, shape.first_layer(), (pools.as_flattened(), d_input), d_first);
        map(d_input, |slope| slope * POOL_SCALE);
        for &focus in &self.present {
            let peaks = self.peaks[focus as usize].as_flattened();
            let d_peaks = self.d_peaks[focus as usize].as_flattened_mut();
            d_peaks.fill(ZERO);
            backward(block, gradient, shape.focus_layer(focus), (peaks, d_peaks), d_first);
        }
    }
}

#[inline(always)]
fn forward(block: &[Row], layer: Dense, input: &[Row], outputs: &mut [Row]) {
    outputs.fill(ZERO);
    add_layer(block, layer, input, outputs);
}

#[inline(always)]
fn add_layer(block: &[Row], layer: Dense, input: &[Row], outputs: &mut [Row]) {
    for (strip, output) in outputs.iter_mut().enumerate() {
        let rows = &block[layer.strip(strip)];
        let mut total = *output;
        add_row(&mut total, &rows[layer.inputs]);
        for (weights, &x) in rows.iter().zip(input.as_flattened()) {
            add_scaled(&mut total, weights, x);
        }
        *output = total;
    }
}

#[inline(always)]
fn backward(
    block: &[Row],
    gradient: &mut [Row],
    layer: Dense,
    (input, d_input): (&[Row], &mut [Row]),
    d_outputs: &[Row],
) {
    for (strip, d_output) in d_outputs.iter().enumerate() {
        let (rows, d_rows) = (&block[layer.strip(strip)], &mut gradient[layer.strip(strip)]);
        for (index, (&x, d_x)) in
            input.as_flattened().iter().zip(d_input.as_flattened_mut()).enumerate()
        {
            // Or the compiler takes sixteen rows at a time, with slow gathers.
            let index = std::hint::black_box(index);
            add_scaled(&mut d_rows[index], d_output, x);
            *d_x += dot(&rows[index], d_output);
        }
        add_row(&mut d_rows[layer.inputs], d_output);
    }
}

#[inline(always)]
fn map(rows: &mut [Row], change: impl Fn(f32) -> f32) {
    rows.as_flattened_mut().iter_mut().for_each(|value| *value = change(*value));
}

#[inline(always)]
fn keep_active(activations: &[Row], gradient: &mut [Row]) {
    for (slope, &value) in gradient.as_flattened_mut().iter_mut().zip(activations.as_flattened()) {
        *slope = if value > 0.0 { *slope } else { 0.0 };
    }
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
