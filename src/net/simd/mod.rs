//! The net's inner loops. Their portable, AVX2 and AVX-512 forms all give the same integers.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use std::sync::LazyLock;

use super::{CLIP, WIDTH, codes::Swaps, groups::Groups, sums::Sums};
use crate::game::Point;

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

/// A dense layer of `2 * INPUT_PAIRS` inputs. Weights come in pairs, as multiply-add takes them.
#[repr(C, align(64))]
pub struct Layer<const INPUT_PAIRS: usize> {
    pub weights: [[[i16; 2]; WIDTH]; INPUT_PAIRS],
    pub bias: [i32; WIDTH],
}

/// An instruction set that this processor has: only detection can make one that is not portable.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Isa(Form);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Form {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Calls a kernel in the form that `$isa` names.
macro_rules! dispatch {
    ($isa:expr, $kernel:ident($($argument:expr),*)) => {
        match $isa.0 {
            Form::Portable => portable::$kernel($($argument),*),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this form is named only after the processor has reported its features.
            Form::Avx2 => unsafe { avx2::$kernel($($argument),*) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: likewise.
            Form::Avx512 => unsafe { avx512::$kernel($($argument),*) },
        }
    };
}

impl Isa {
    pub const PORTABLE: Self = Self(Form::Portable);

    /// All that this processor has, the slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let vectorised = {
            macro_rules! has {
                ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            let avx2 = has!("avx2", "bmi1", "bmi2");
            // VBMI2 is not used. It rules out the older processors, which AVX-512 slows down.
            let avx512 =
                has!("avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vnni", "avx512vbmi2");
            [avx2.then_some(Form::Avx2), (avx2 && avx512).then_some(Form::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let vectorised = [];
        [Some(Form::Portable)].into_iter().chain(vectorised).flatten().map(Self)
    }

    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<Isa> =
            LazyLock::new(|| Isa::available().last().unwrap_or(Isa::PORTABLE));
        *BEST
    }

    pub fn name(self) -> String {
        format!("{:?}", self.0).to_lowercase()
    }

    /// Swaps the patterns along the four lines of a move, and keeps the totals in step.
    #[inline]
    pub fn apply(self, patterns: &[Embedding], centre: Point, swaps: &[Swaps; 4], sums: &mut Sums) {
        dispatch!(self, apply(patterns, centre, swaps, sums))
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

    /// The dot product of the query and each point's values.
    #[inline]
    pub fn dots(self, query: &Groups<i16>, sums: &Sums, points: &[Point], dots: &mut [i32]) {
        dispatch!(self, dots(query, sums, points, dots))
    }

    /// Runs plain code with this instruction set at the compiler's disposal. It reaches only what
    /// is inlined into `work`.
    #[inline]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self, run(work))
    }
}

/// Asks for the cache line that holds an address, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
