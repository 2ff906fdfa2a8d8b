//! Adam, with decoupled weight decay.

use rayon::prelude::*;

use crate::net::{
    Shape, Weights,
    simd::Isa,
    weights::{Row, add_row},
};

const MOMENTUM_KEPT: f32 = 0.9;
const VARIANCE_KEPT: f32 = 0.999;
/// Damps the steps of rows that are seldom used. Gradients are sums over a batch.
const EPSILON: f32 = 1e-2;
/// Keeps a shared weight plus a bucket's within the range of the quantised net.
const LIMIT: f32 = 7.9;
/// Added to every gradient, so that an unused row's averages never decay into slow subnormals.
const TRICKLE: f32 = 1e-12;
/// The rows that a thread takes at a time.
const CHUNK: usize = 1024;

pub struct Adam {
    momentum: Weights,
    variance: Weights,
    steps: i32,
}

impl Adam {
    pub fn new(shape: Shape) -> Self {
        Self { momentum: Weights::zeroed(shape), variance: Weights::zeroed(shape), steps: 0 }
    }

    /// Takes one step along the sum of the gradients, and clears them.
    pub fn step(&mut self, weights: &mut Weights, gradients: &mut [Weights], rate: f32) {
        self.steps += 1;
        let correction =
            (1.0 - VARIANCE_KEPT.powi(self.steps)).sqrt() / (1.0 - MOMENTUM_KEPT.powi(self.steps));
        // Rows that serve one pattern or one bucket decay fastest, so the shared rows learn what they can.
        let shape = weights.shape();
        let groups = [
            (shape.pattern_rows(), 0.15),
            (shape.window_rows(), 0.02),
            (shape.shared_rows(), 0.005),
            (shape.bucket_rows(), 0.1),
        ];
        let mut rests: Vec<&mut [Row]> = [weights, &mut self.momentum, &mut self.variance]
            .into_iter()
            .chain(gradients)
            .map(|weights| &mut weights.rows[..])
            .collect();
        let mut chunks = Vec::new();
        for (rows, decay) in groups {
            for start in rows.clone().step_by(CHUNK) {
                let length = CHUNK.min(rows.end - start);
                let parts = rests.iter_mut().filter_map(|rest| rest.split_off_mut(..length));
                chunks.push((parts.collect::<Vec<_>>(), 1.0 - rate * decay));
            }
        }
        chunks.into_par_iter().for_each(|(mut parts, kept)| {
            Isa::best().run(
                #[inline(always)]
                || update(&mut parts, kept, rate * correction),
            )
        });
    }
}

#[inline(always)]
fn update(parts: &mut [&mut [Row]], kept: f32, stride: f32) {
    let [weights, momentum, variance, gradients @ ..] = parts else { return };
    for row in 0..weights.len() {
        let mut slopes = [TRICKLE; _];
        for gradient in &mut *gradients {
            add_row(&mut slopes, &std::mem::take(&mut gradient[row]));
        }
        // Copies, which the compiler knows not to overlap.
        let (mut weight, mut mean, mut square) = (weights[row], momentum[row], variance[row]);
        for (lane, slope) in slopes.into_iter().enumerate() {
            mean[lane] += (1.0 - MOMENTUM_KEPT) * (slope - mean[lane]);
            square[lane] += (1.0 - VARIANCE_KEPT) * (slope * slope - square[lane]);
            let step = stride * mean[lane] / (square[lane].sqrt() + EPSILON);
            weight[lane] = (weight[lane] * kept - step).clamp(-LIMIT, LIMIT);
        }
        (weights[row], momentum[row], variance[row]) = (weight, mean, square);
    }
}
