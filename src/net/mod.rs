//! The evaluation: a small net over line patterns, with a value and a policy.
//!
//! `Weights` is what is trained and stored, and `Nets` picks those for a rule. `Net` is that rule's
//! share of them in integers, and `Evaluator` keeps a net's sums in step with a search. docs/net.md
//! describes the whole.

mod codes;
mod compiled;
mod evaluator;
mod file;
pub mod focus;
pub mod groups;
pub mod memory;
mod nets;
pub mod patterns;
pub mod shape;
pub mod simd;
pub mod sums;
pub mod weights;

pub use compiled::Net;
pub use evaluator::{Evaluation, Evaluator, Hidden};
pub use nets::Nets;
pub use shape::Shape;
pub use weights::Weights;

/// The values that a trunk has in each side's view of a point, and that a strip of a layer gives.
pub const WIDTH: usize = 32;
/// A point's forks and links are clipped to between zero and this.
pub const CLIP: f32 = 4.0;
/// Board sums are scaled by this on their way into the first layer.
pub const POOL_SCALE: f32 = 1.0 / 16.0;
/// Evaluation units per logit of the chance to win.
pub const VALUE_UNIT: i32 = 200;
/// Policy units per logit.
pub const POLICY_UNIT: i32 = 128;
