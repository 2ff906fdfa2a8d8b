//! Making a net: self-play, and training on its games. docs/net.md has the recipe.

mod adam;
mod backprop;
mod batch;
pub mod bootstrap;
pub mod data;
pub mod evolve;
mod head;
mod lanes;
pub mod samples;
pub mod selfplay;
#[cfg(feature = "tune")]
pub mod spsa;
pub mod trainer;
mod trunk;
