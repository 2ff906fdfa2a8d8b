//! Adam, with decoupled weight decay.

use crate::net::{
    WIDTH, Weights,
    simd::Isa,
    weights::{PATTERN_ROWS, SEAT_ROWS, SHARED_ROWS, WINDOW_ROWS},
};

const MOMENTUM_KEPT: f32 = 0.9;
const VARIANCE_KEPT: f32 = 0.999;
/// Damps the steps of rows that are seldom used. Gradients are sums over a batch.
const EPSILON: f32 = 1e-2;
/// Keeps a shared weight plus a seat's within the range of the quantised net.
const LIMIT: f32 = 7.9;
/// Added to every gradient, so that an unused row's averages never decay into slow subnormals.
const TRICKLE: f32 = 1e-12;

pub struct Adam {
    momentum: Weights,
    variance: Weights,
    steps: i32,
}

impl Adam {
    pub fn new() -> Self {
        Self { momentum: Weights::zeroed(), variance: Weights::zeroed(), steps: 0 }
    }

    /// Takes one step, and clears the gradient.
    pub fn step(&mut self, weights: &mut Weights, gradient: &mut Weights, rate: f32) {
        self.steps += 1;
        let correction =
            (1.0 - VARIANCE_KEPT.powi(self.steps)).sqrt() / (1.0 - MOMENTUM_KEPT.powi(self.steps));
        // Rows that serve one pattern or one seat decay fastest, so the shared rows learn what they can.
        let groups =
            [(PATTERN_ROWS, 0.15), (WINDOW_ROWS, 0.02), (SHARED_ROWS, 0.005), (SEAT_ROWS, 0.1)];
        Isa::best().run(
            #[inline(always)]
            || {
                for (rows, decay) in groups {
                    let (kept, stride) = (1.0 - rate * decay, rate * correction);
                    for row in rows {
                        let (momentum, variance) =
                            (&mut self.momentum.rows[row], &mut self.variance.rows[row]);
                        let (weight, gradient) =
                            (&mut weights.rows[row], std::mem::take(&mut gradient.rows[row]));
                        for lane in 0..WIDTH {
                            let slope = gradient[lane] + TRICKLE;
                            momentum[lane] += (1.0 - MOMENTUM_KEPT) * (slope - momentum[lane]);
                            variance[lane] +=
                                (1.0 - VARIANCE_KEPT) * (slope * slope - variance[lane]);
                            let step = stride * momentum[lane] / (variance[lane].sqrt() + EPSILON);
                            weight[lane] = (weight[lane] * kept - step).clamp(-LIMIT, LIMIT);
                        }
                    }
                }
            },
        );
    }
}
