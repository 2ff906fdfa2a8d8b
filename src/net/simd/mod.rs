//! The net's inner loops. Each has a portable form and an AVX2 form that give the same integers.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use super::{
    CLIP, WIDTH,
    groups::{FORK_GROUPS, Group, Groups},
};
use crate::game::{GRID, Point};

/// The fixed-point forms of 1: in a point's values, in a hidden layer, and in a weight.
pub const POINT_ONE: i32 = 128;
pub const ACTIVATION_ONE: i32 = 512;
pub const WEIGHT_ONE: i32 = 2048;
/// Low enough that an `i16` holds the sum of a line's links, and that of one direction's changes.
pub const POINT_CEILING: i16 = (CLIP * POINT_ONE as f32) as i16;
/// What brings each group of the pool to the fixed point of a point's values.
pub const POOL_SHIFTS: [u32; 4] = [0, 0, POINT_ONE.ilog2(), 1];

/// A pattern's values: two cache lines, which the processor fetches together.
#[derive(Clone, Copy, Default)]
#[repr(C, align(128))]
pub struct Embedding(pub Groups<i16>);

/// The sums of a point's four patterns, before they are clipped.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Site {
    forks: [Group<i16>; FORK_GROUPS],
    /// By direction.
    links: [Group<i16>; 4],
}

/// The sum of the links along each line in each direction.
pub type LineSums = [[Group<i16>; GRID]; 4];

/// The sums over a board, less those over the empty board.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Totals {
    pub lines: LineSums,
    pub pool: Groups<i32>,
}

/// A dense layer of `2 * INPUT_PAIRS` inputs. Weights come in pairs, as multiply-add takes them.
#[repr(C, align(64))]
pub struct Layer<const INPUT_PAIRS: usize> {
    pub weights: [[[i16; 2]; WIDTH]; INPUT_PAIRS],
    pub bias: [i32; WIDTH],
}

/// One of a point's four patterns giving way to another.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub point: Point,
    pub old_slot: u16,
    pub new_slot: u16,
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

    /// Makes each direction's changes to the sites, and keeps the totals in step.
    #[inline]
    pub fn apply(
        self,
        patterns: &[Embedding],
        changes: [&[Change]; 4],
        sites: &mut [Site],
        totals: &mut Totals,
    ) {
        dispatch!(self, apply(patterns, changes, sites, totals))
    }

    /// The layer's outputs, saturated, and raised to at least `floor`.
    #[inline]
    pub fn dense<const INPUT_PAIRS: usize>(
        self,
        layer: &Layer<INPUT_PAIRS>,
        input: &[i16],
        floor: i16,
    ) -> [i16; WIDTH] {
        dispatch!(self, dense(layer, &input.as_chunks().0[..INPUT_PAIRS], floor))
    }

    /// Calls `each` with the dot product of the query and each point's values.
    #[inline]
    pub fn dots<'a>(
        self,
        query: &Groups<i16>,
        lines: &LineSums,
        sites: impl Iterator<Item = (Point, &'a Site)>,
        each: impl FnMut(Point, i32),
    ) {
        dispatch!(self, dots(query, lines, sites, each))
    }

    /// Runs plain code with this instruction set at the compiler's disposal. It reaches only what
    /// is inlined into `work`.
    #[inline]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self, run(work))
    }
}

/// Asks for the cache line that holds the start of a value.
#[inline(always)]
pub fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_value).cast());
    }
}
