//! The weighted mean of nets. Runs from one start differ mostly by noise, which a mean cancels.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::net::Weights;

/// Each net comes with its share, in any unit. One is loaded at a time.
pub fn average(nets: &[(PathBuf, f64)]) -> Result<Weights> {
    let total: f64 = nets.iter().map(|(_, share)| share).sum();
    let mut mean = None;
    for (path, share) in nets {
        let net = Weights::load(path)?;
        let mean = mean.get_or_insert_with(|| Weights::zeroed(net.shape()));
        ensure!(
            net.shape() == mean.shape(),
            "the nets must have one shape, but {} is {} and {} is {}",
            nets[0].0.display(),
            mean.shape(),
            path.display(),
            net.shape()
        );
        let part = (share / total) as f32;
        for (sum, weight) in mean.rows.as_flattened_mut().iter_mut().zip(net.rows.as_flattened()) {
            *sum += part * weight;
        }
    }
    mean.context("there are no nets to average")
}
