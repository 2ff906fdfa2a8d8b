//! SOAP (Vyas and others, 2024): Adam, along the principal axes of a matrix's gradients.
//!
//! A board's sums rise and fall together, so a few directions are steep and the rest nearly flat.
//! Adam alone must creep along all of them at the pace of the steepest.

use nalgebra::{DMatrix, SymmetricEigen};

pub type Matrix = DMatrix<f32>;

const MOMENTUM_KEPT: f32 = 0.9;
const VARIANCE_KEPT: f32 = 0.99;
/// Damps the steps of weights that are seldom used. Gradients are sums over a batch.
const EPSILON: f32 = 1e-3;
/// Added to every slope, so that an unused weight's averages never decay into slow subnormals.
const TRICKLE: f32 = 1e-12;
/// Steps between searches for the axes.
const PERIOD: i32 = 20;

/// The principal axes of some vectors.
struct Axes {
    covariance: Matrix,
    /// As columns, the steepest first.
    vectors: Matrix,
}

impl Axes {
    fn new(count: usize) -> Self {
        Self { covariance: Matrix::zeros(count, count), vectors: Matrix::identity(count, count) }
    }

    fn observe(&mut self, columns: &Matrix, transposed: &Matrix) {
        self.covariance.gemm(1.0, columns, transposed, VARIANCE_KEPT);
    }

    /// The axes keep their order, so each inherits about the right variance from the last in its place.
    fn find(&mut self) {
        let (count, covariance) = (self.vectors.ncols(), self.covariance.clone().cast::<f64>());
        if let Some(eigen) = SymmetricEigen::try_new(covariance, 1e-9, 30 * count) {
            let mut order: Vec<_> = (0..count).collect();
            order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
            self.vectors = eigen.eigenvectors.select_columns(&order).cast();
        }
    }
}

/// The state of one matrix of weights.
pub struct Soap {
    of_columns: Axes,
    of_rows: Option<Axes>,
    /// Both are along the axes.
    momentum: Matrix,
    variance: Matrix,
    steps: i32,
}

impl Soap {
    /// Finding axes takes the cube of their number, so a wide matrix goes without those of its rows.
    pub fn new(height: usize, width: usize, turns_rows: bool) -> Self {
        Self {
            of_columns: Axes::new(height),
            of_rows: turns_rows.then(|| Axes::new(width)),
            momentum: Matrix::zeros(height, width),
            variance: Matrix::zeros(height, width),
            steps: 0,
        }
    }

    /// What to take from the weights, at a rate of 1.
    #[inline(always)]
    pub fn step(&mut self, gradient: &Matrix) -> Matrix {
        let transposed = gradient.transpose();
        self.of_columns.observe(gradient, &transposed);
        self.of_rows.iter_mut().for_each(|axes| axes.observe(&transposed, gradient));
        if self.steps % PERIOD == 0 {
            let momentum = self.off_axes(&self.momentum);
            self.of_rows.iter_mut().chain([&mut self.of_columns]).for_each(Axes::find);
            self.momentum = self.onto_axes(&momentum);
        }

        self.steps += 1;
        let correction =
            (1.0 - VARIANCE_KEPT.powi(self.steps)).sqrt() / (1.0 - MOMENTUM_KEPT.powi(self.steps));
        let mut slopes = self.onto_axes(gradient);
        let averages = self.momentum.as_mut_slice().iter_mut().zip(self.variance.as_mut_slice());
        for (slope, (mean, square)) in slopes.as_mut_slice().iter_mut().zip(averages) {
            *slope += TRICKLE;
            *mean += (1.0 - MOMENTUM_KEPT) * (*slope - *mean);
            *square += (1.0 - VARIANCE_KEPT) * (*slope * *slope - *square);
            *slope = correction * *mean / (square.sqrt() + EPSILON);
        }
        self.off_axes(&slopes)
    }

    fn onto_axes(&self, matrix: &Matrix) -> Matrix {
        let turned = self.of_columns.vectors.transpose() * matrix;
        self.of_rows.iter().fold(turned, |turned, axes| turned * &axes.vectors)
    }

    fn off_axes(&self, matrix: &Matrix) -> Matrix {
        let turned = &self.of_columns.vectors * matrix;
        self.of_rows.iter().fold(turned, |turned, axes| turned * axes.vectors.transpose())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::jobs::shard::item_rng;

    #[test]
    fn it_reaches_the_bottom_of_a_narrow_valley_that_lies_askew() {
        const STEPS: usize = 600;
        let rng = &mut item_rng(1, 1);
        let mut random =
            |rows, columns| Matrix::from_fn(rows, columns, |_, _| rng.random_range(-1.0..1.0));
        // Each side is a hundred times as steep along the sum of its weights as along the rest.
        let [left, right] = [4, 6].map(|size| {
            Matrix::repeat(size, size, 100.0 / size as f32) + Matrix::identity(size, size)
        });
        let start = random(4, 6);
        let distance_left = |turns_rows| {
            let (mut weights, mut soap) = (start.clone(), Soap::new(4, 6, turns_rows));
            for step in 0..STEPS {
                let rate = 0.03 * (1.0 - step as f32 / STEPS as f32);
                weights -= soap.step(&(&left * &weights * &right)) * rate;
            }
            weights.norm() / start.norm()
        };
        let [turned, half_turned] = [true, false].map(distance_left);
        assert!(turned < 0.01 && half_turned > 10.0 * turned, "{turned} and {half_turned}");
    }
}
