//! The net's inner loops, written once for any `Vector`. `Isa` documents them.
//!
//! Everything here must be inlined, or it is compiled without the instruction set.

mod head;
mod trunk;

pub use head::{dense, dots, first, outputs, summarise};
pub use trunk::{apply, survey};

#[inline(always)]
#[expect(clippy::extra_unused_type_parameters, reason = "it is dispatched like the others")]
pub fn run<V, T>(work: impl FnOnce() -> T) -> T {
    work()
}
