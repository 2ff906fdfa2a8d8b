//! The net's inner loops, in whichever instruction set the processor has. All give the same integers.

/// Implements operations of `Register` by intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
macro_rules! intrinsics {
    (@type) => { Self };
    (@type $type:ty) => { $type };
    (totals32($four:pat) $body:block) => {
        #[inline(always)]
        fn totals32($four: [Self; 4]) -> [i32; 4] {
            // SAFETY: as below.
            bytemuck::must_cast(unsafe { $body })
        }
    };
    ($($name:ident($one:ident, $other:ident $(: $type:ty)?) = $call:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $other: intrinsics!(@type $($type)?)) -> Self {
            let $one = self;
            // SAFETY: these touch no memory. The trait is private to `simd`, where only `dispatch`
            // picks a register, and only one that the processor has.
            unsafe { $call }
        }
    )*};
}

mod kernels;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod vector;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::{CLIP, WIDTH, codes::Swaps, focus::Foci, groups::Groups, shape::OUTPUTS, sums::Sums};
use crate::{game::Point, pattern::Board};

/// The fixed-point forms of 1: in a point's values, in a hidden layer, and in a weight.
pub const POINT_ONE: i32 = 128;
pub const ACTIVATION_ONE: i32 = 512;
pub const WEIGHT_ONE: i32 = 2048;
/// Low enough that an `i16` holds the sum of a line's links, and that of one move's changes.
pub const POINT_CEILING: i16 = (CLIP * POINT_ONE as f32) as i16;

/// A pattern's values in one trunk: two cache lines, which the processor fetches together.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(128))]
pub struct Embedding(pub Groups<i16>);

/// `WIDTH` outputs of a dense layer.
#[repr(C, align(64))]
pub struct Strip {
    bias: [i32; WIDTH],
    weights: Vec<Tile>,
}

/// A strip of the first layer.
pub struct FirstStrip {
    pub pool: Strip,
    pub foci: Foci<Strip>,
}

/// One trunk's share of the first layer's inputs.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pool: Embedding,
    /// For each focus, the greatest of each value among its points.
    peaks: Foci<Embedding>,
    /// A bit for each focus that has a point.
    present: u64,
}

/// A strip of the last hidden layer, and its weights in each output.
pub type LastStrip = (Strip, [[i16; WIDTH]; OUTPUTS]);

/// The weights of `WIDTH` inputs. They come in pairs, as multiply-add takes them.
#[repr(C, align(64))]
struct Tile([[[i16; 2]; WIDTH]; WIDTH / 2]);

impl Strip {
    /// From a row of weights for each input.
    pub fn new(rows: &[[i16; WIDTH]], bias: [i32; WIDTH]) -> Self {
        use std::array::from_fn;
        let tile = |rows: &[[i16; WIDTH]; WIDTH]| {
            let pair =
                |pair: usize, output: usize| [rows[2 * pair][output], rows[2 * pair + 1][output]];
            Tile(from_fn(|number| vector::dealt(from_fn(|output| pair(number, output)))))
        };
        Self { bias: vector::dealt(bias), weights: rows.as_chunks().0.iter().map(tile).collect() }
    }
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
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl Isa {
    pub const PORTABLE: Self = Self(Form::Portable);

    /// All that this processor has, the slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let forms = [
            Some(Form::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx2().then_some(Form::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx512().then_some(Form::Avx512),
            #[cfg(target_arch = "aarch64")]
            Some(Form::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Form::Simd128),
        ];
        forms.into_iter().flatten().map(Self)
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
}

/// Gives `Isa` a method for each kernel, compiled once for each instruction set. A closure would
/// do, but its captures hide from the compiler which arguments cannot overlap.
macro_rules! dispatch {
    ($($(#[$doc:meta])* fn $name:ident $(<$generic:ident>)? ($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*) => {
        impl Isa {$(
            $(#[$doc])*
            #[inline]
            pub fn $name $(<$generic>)? (self, $($argument: $type),*) $(-> $output)? {
                #[inline(never)]
                fn plain<V: vector::Vector $(, $generic)?>($($argument: $type),*) $(-> $output)? {
                    kernels::$name::<V $(, $generic)?>($($argument),*)
                }
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx2,bmi1,bmi2")]
                fn avx2 $(<$generic>)? ($($argument: $type),*) $(-> $output)? {
                    kernels::$name::<x86::Avx2 $(, $generic)?>($($argument),*)
                }
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vnni,bmi1,bmi2")]
                fn avx512 $(<$generic>)? ($($argument: $type),*) $(-> $output)? {
                    kernels::$name::<x86::Avx512 $(, $generic)?>($($argument),*)
                }
                match self.0 {
                    Form::Portable => plain::<portable::Portable $(, $generic)?>($($argument),*),
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: this form is named only after the processor has reported its features.
                    Form::Avx2 => unsafe { avx2($($argument),*) },
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: likewise.
                    Form::Avx512 => unsafe { avx512($($argument),*) },
                    #[cfg(target_arch = "aarch64")]
                    Form::Neon => plain::<neon::Neon $(, $generic)?>($($argument),*),
                    #[cfg(target_feature = "simd128")]
                    Form::Simd128 => plain::<wasm::Simd128 $(, $generic)?>($($argument),*),
                }
            }
        )*}
    };
}

dispatch! {
    /// Gives each point its sums, from its patterns on the empty board and as they are now.
    fn survey(patterns: &[Embedding], points: &[(Point, [[u16; 4]; 2])], sums: &mut Sums);
    /// Swaps the patterns along the four lines of a move, and keeps the totals in step.
    fn apply(patterns: &[Embedding], centre: Point, swaps: &[Swaps; 4], sums: &mut Sums);
    /// Writes the pool and the foci as the first layer takes them.
    fn summarise(sums: &Sums, board: &Board, summary: &mut Summary);
    /// Runs a strip of the first layer, on every trunk's summary.
    fn first(strip: &FirstStrip, summaries: &[Summary], output: &mut [i16; WIDTH]);
    /// Writes the strip's outputs, saturated.
    fn dense(strip: &Strip, input: &[[i16; WIDTH]], output: &mut [i16; WIDTH]);
    /// Runs the last hidden layer, and the outputs on that.
    fn outputs(layer: &[LastStrip], bias: [i32; OUTPUTS], input: &[[i16; WIDTH]]) -> [i32; OUTPUTS];
    /// Adds the dot product of the query and each point's values, in `POLICY_UNIT`s.
    fn dots(query: &Groups<i16>, sums: &Sums, points: &[[Point; 4]], dots: &mut [[i32; 4]]);
    /// Runs plain code with this instruction set at the compiler's disposal. It reaches only what
    /// is inlined into `work`.
    fn run<T>(work: impl FnOnce() -> T) -> T;
}
