//! Making a net: self-play, and training on its games. docs/net.md has the recipe.

mod adam;
mod backprop;
pub mod bootstrap;
pub mod data;
pub mod evolve;
mod head;
pub mod league;
pub mod samples;
pub mod selfplay;
#[cfg(feature = "tune")]
pub mod spsa;
pub mod trainer;
