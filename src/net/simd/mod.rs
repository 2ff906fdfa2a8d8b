//! The net's inner loops. Each has a portable form and an AVX2 form that give the same integers.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use super::{CLIP, WIDTH};
use crate::game::Point;

/// The fixed-point forms of 1: in a point's values, in a hidden layer, and in a weight.
pub const POINT_ONE: i32 = 128;
pub const ACTIVATION_ONE: i32 = 512;
pub const WEIGHT_ONE: i32 = 2048;
/// Low enough that one move's 33 points cannot change a sum by more than an `i16` holds.
pub const POINT_CEILING: i16 = (CLIP * POINT_ONE as f32) as i16;

/// Black's and white's views of a pattern or a point: two cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Views(pub [[i16; WIDTH]; 2]);

impl Views {
    pub const ZERO: Self = Self([[0; WIDTH]; 2]);
}

/// A dense layer of `2 * PAIRS` inputs. Weights come in pairs, as multiply-add takes them.
#[repr(C, align(64))]
pub struct Layer<const PAIRS: usize> {
    pub weights: [[[i16; 2]; WIDTH]; PAIRS],
    pub bias: [i32; WIDTH],
}

/// One of a point's four patterns giving way to another.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub point: Point,
    pub old_slot: u16,
    pub old_pattern: u16,
    pub new_pattern: u16,
}

/// An instruction set that this processor has: only detection can make one that is not portable.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Isa {
    avx2: bool,
}

/// Calls a kernel in the form that `$isa` names.
macro_rules! dispatch {
    ($isa:expr, $kernel:ident($($argument:expr),*)) => {{
        #[cfg(target_arch = "x86_64")]
        if $isa.avx2 {
            // SAFETY: `avx2` is set only after the processor has reported the feature.
            return unsafe { avx2::$kernel($($argument),*) };
        }
        portable::$kernel($($argument),*)
    }};
}

impl Isa {
    pub const PORTABLE: Self = Self { avx2: false };

    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
        {
            return Self { avx2: true };
        }
        Self::PORTABLE
    }

    pub fn name(self) -> &'static str {
        if self.avx2 { "avx2" } else { "portable" }
    }

    /// Writes each change's new sum to the slots from `first` on, and keeps `pool` in step.
    #[inline]
    pub fn apply(
        self,
        patterns: &[Views],
        changes: &[Change],
        sums: &mut [Views],
        first: usize,
        pool: &mut [[i32; WIDTH]; 2],
    ) {
        dispatch!(self, apply(patterns, changes, sums, first, pool))
    }

    /// The layer's outputs, saturated, and raised to at least `floor`.
    #[inline]
    pub fn dense<const PAIRS: usize>(
        self,
        layer: &Layer<PAIRS>,
        input: &[i16],
        floor: i16,
    ) -> [i16; WIDTH] {
        dispatch!(self, dense(layer, &input.as_chunks().0[..PAIRS], floor))
    }

    /// Calls `each` with the dot product of the query and each point's clipped sum.
    #[inline]
    pub fn dots<'a>(
        self,
        query: &Views,
        sums: impl Iterator<Item = (Point, &'a Views)>,
        each: impl FnMut(Point, i32),
    ) {
        dispatch!(self, dots(query, sums, each))
    }

    /// Runs plain code with this instruction set at the compiler's disposal. It reaches only what
    /// is inlined into `work`.
    #[inline]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self, run(work))
    }
}
