//! The net as matrices, each with its own pace of learning and of decay.

use std::ops::Range;

use rayon::prelude::*;

use super::soap::{Matrix, Soap};
use crate::net::{Shape, WIDTH, Weights, focus::Focus, shape::Dense, simd::Isa, weights::Row};

/// Keeps a shared weight plus a bucket's within the range of the quantised net.
const LIMIT: f32 = 7.9;
/// No part's rate is higher, whatever its pace.
const FASTEST: f32 = 0.005;
/// The most patterns, windows or classes in one matrix, which is one thread's job.
const CHUNK: usize = 1024;

/// A kind of row's share of the learning rate, and how fast it decays at that pace. Rows that serve
/// one pattern or one bucket are slow and decay fastest, so the shared rows learn what they can.
#[derive(Clone, Copy)]
struct Habit {
    pace: f32,
    decay: f32,
}

const PATTERNS: Habit = Habit { pace: 1.0, decay: 0.15 };
const WINDOWS: Habit = Habit { pace: 1.25, decay: 0.02 };
/// For the classes, and then the layers.
const SHARED: [Habit; 2] = [Habit { pace: 7.5, decay: 0.005 }, Habit { pace: 15.0, decay: 0.005 }];
const BUCKET: [Habit; 2] = [Habit { pace: 1.25, decay: 0.1 }, Habit { pace: 5.0, decay: 0.1 }];

/// A run of the net's rows. Its matrix has a column for each input: a pattern, say, in every trunk.
struct Part {
    length: usize,
    habit: Habit,
    gradient: Matrix,
    soap: Soap,
}

pub struct Optimiser {
    /// In the order of the net's rows.
    parts: Vec<Part>,
}

impl Optimiser {
    pub fn new(shape: Shape) -> Self {
        let trunks = shape.trunks();
        let table = |rows: Range<usize>, habit| {
            rows.clone().step_by(CHUNK * trunks).map(move |start| {
                Part::new(CHUNK.min((rows.end - start) / trunks), trunks, false, habit)
            })
        };
        let strips = |layer: Dense| vec![layer.inputs + 1; layer.strips];
        let layers = [
            strips(shape.first_layer()),
            strips(shape.second_layer()),
            vec![shape.output_rows().len()],
            strips(shape.query_layer()),
            Focus::ALL.map(|focus| strips(shape.focus_layer(focus))).concat(),
        ];
        let mut parts: Vec<_> = table(shape.pattern_rows(), PATTERNS).collect();
        parts.extend(table(shape.window_rows(), WINDOWS));
        for start in shape.blocks() {
            let [classes, dense] = if start == shape.shared_rows().start { SHARED } else { BUCKET };
            parts.extend(table(shape.class_rows(), classes));
            parts.extend(layers.iter().flatten().map(|&rows| Part::new(rows, 1, true, dense)));
        }
        Self { parts }
    }

    /// Takes one step along the sum of the gradients, and clears them.
    pub fn step(&mut self, weights: &mut Weights, gradients: &mut [Weights], rate: f32) {
        let mut rests: Vec<&mut [Row]> =
            [weights].into_iter().chain(gradients).map(|weights| &mut weights.rows[..]).collect();
        let mut jobs = Vec::new();
        for part in &mut self.parts {
            let runs = rests.iter_mut().filter_map(|rest| rest.split_off_mut(..part.length));
            jobs.push((runs.collect::<Vec<_>>(), part));
        }
        jobs.into_par_iter().for_each(|(mut runs, part)| {
            let [weights, gradients @ ..] = &mut runs[..] else { return };
            Isa::best().run(
                #[inline(always)]
                || part.step(weights, gradients, rate),
            )
        });
    }
}

impl Part {
    fn new(inputs: usize, rows_each: usize, is_dense: bool, habit: Habit) -> Self {
        let height = rows_each * WIDTH;
        let (gradient, soap) = (Matrix::zeros(height, inputs), Soap::new(height, inputs, is_dense));
        Self { length: inputs * rows_each, habit, gradient, soap }
    }

    #[inline(always)]
    fn step(&mut self, weights: &mut [Row], gradients: &mut [&mut [Row]], rate: f32) {
        let totals = self.gradient.as_mut_slice();
        totals.fill(0.0);
        for gradient in gradients {
            for (total, slope) in totals.iter_mut().zip(gradient.as_flattened_mut()) {
                *total += std::mem::take(slope);
            }
        }
        // Another league's bucket waits for a batch of its own.
        if totals.iter().all(|&slope| slope == 0.0) {
            return;
        }
        let (steps, rate) = (self.soap.step(&self.gradient), FASTEST.min(rate * self.habit.pace));
        let kept = 1.0 - rate * self.habit.decay;
        for (weight, step) in weights.as_flattened_mut().iter_mut().zip(steps.as_slice()) {
            *weight = (*weight * kept - rate * step).clamp(-LIMIT, LIMIT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Color, Rule};

    #[test]
    fn a_step_moves_every_row_downhill_but_those_of_an_idle_bucket() {
        for shape in ["32x32x32", "96x64x64"].map(|name| name.parse::<Shape>().unwrap()) {
            let [_, start] = shape.blocks_of(Rule::Caro, Color::Black);
            let idle = start..start + shape.block_length();
            let (mut weights, mut gradient) = (Weights::zeroed(shape), Weights::zeroed(shape));
            weights.rows.fill([1.0; WIDTH]);
            gradient.rows.fill([1.0; WIDTH]);
            gradient.rows[idle.clone()].fill([0.0; WIDTH]);
            let mut gradients = [Weights::zeroed(shape), gradient];
            Optimiser::new(shape).step(&mut weights, &mut gradients, 0.001);
            for (number, row) in weights.rows.iter().enumerate() {
                let fall = 1.0 - row.iter().sum::<f32>() / WIDTH as f32;
                assert!(if idle.contains(&number) { fall == 0.0 } else { fall > 0.0 }, "{number}");
            }
            assert!(gradients.iter().all(|gradient| *gradient == Weights::zeroed(shape)));
        }
    }
}
