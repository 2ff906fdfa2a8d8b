//! Time, chance and interruption, which a browser's worker does not get from an operating system.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod system;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use system::*;

pub type Rng = rand::rngs::Xoshiro256PlusPlus;
