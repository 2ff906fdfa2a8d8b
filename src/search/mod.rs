//! Iterative-deepening alpha-beta in threat space. docs/search.md gives the reasons.

mod clock;
mod contempt;
mod deepening;
mod doubt;
mod history;
mod limits;
mod logits;
mod memory;
mod moves;
mod node;
mod pattern_history;
mod picker;
mod pruning;
mod query;
mod score;
mod start;
mod tt;
pub mod tunables;
mod vcf;
mod worker;

pub use clock::{Budget, Clock};
pub use contempt::Contempt;
pub use deepening::search;
pub use limits::{Limits, Line, Observer, Report};
pub use memory::Memory;
pub use score::Score;
pub use start::Start;
pub use tt::TranspositionTable;
pub use vcf::{quick_vcf, shares_a_five};

/// Depth still to search, in hundredths of a ply.
type Depth = i32;
const PLY: Depth = 100;
/// No line is searched further from the root than this.
const MAX_PLY: usize = 240;
pub const MAX_DEPTH: u32 = 99;
/// Room for `MAX_PLY` frames several times over, in any build. Untouched pages cost nothing.
pub const STACK_BYTES: usize = 16 << 20;
