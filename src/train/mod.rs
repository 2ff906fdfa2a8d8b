//! Making a net: self-play, training on its games, and the loop of the two. docs/training.md has
//! the recipe.

pub mod average;
pub mod backprop;
mod batch;
pub mod bootstrap;
pub mod data;
pub mod dataset;
mod embeddings;
pub mod evolve;
pub mod folder;
pub mod generation;
mod head;
mod lanes;
mod loss;
pub mod mine;
mod model;
mod optimiser;
mod plot;
pub mod priority;
pub mod reshape;
mod rounding;
pub mod selfplay;
mod soap;
#[cfg(feature = "tune")]
pub mod spsa;
pub mod starts;
pub mod trainer;
mod trunk;
pub mod yardstick;
