//! The kernels in AVX2. `Isa` documents them.

use std::{arch::x86_64::*, array, mem::transmute};

use super::{Change, Layer, POINT_CEILING, Views, WEIGHT_ONE, WIDTH};
use crate::game::Point;

/// The registers that hold both views of a point, or one layer's totals.
const REGISTERS: usize = WIDTH / 8;
type Registers = [__m256i; REGISTERS];

/// Arrays of integers that fill `Registers` exactly.
trait Integers: Copy {}
impl Integers for [[i16; WIDTH]; 2] {}
impl Integers for [[i16; 2]; WIDTH] {}
impl Integers for [i32; WIDTH] {}

#[inline(always)]
fn load<T: Integers>(integers: &T) -> Registers {
    const { assert!(size_of::<T>() == size_of::<Registers>()) };
    // SAFETY: the sizes are equal, and any bits make a valid register.
    unsafe { std::mem::transmute_copy(integers) }
}

#[inline(always)]
fn store<T: Integers>(registers: Registers) -> T {
    const { assert!(size_of::<T>() == size_of::<Registers>()) };
    // SAFETY: the sizes are equal, and any bits make valid integers.
    unsafe { std::mem::transmute_copy(&registers) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn clip(values: __m256i) -> __m256i {
    _mm256_min_epi16(
        _mm256_max_epi16(values, _mm256_setzero_si256()),
        _mm256_set1_epi16(POINT_CEILING),
    )
}

#[target_feature(enable = "avx2")]
pub fn apply(
    patterns: &[Views],
    changes: &[Change],
    sums: &mut [Views],
    first: usize,
    pool: &mut [[i32; WIDTH]; 2],
) {
    let mut growth = [_mm256_setzero_si256(); REGISTERS];
    for (slot, change) in (first..).zip(changes) {
        let mut sum = load(&sums[usize::from(change.old_slot)].0);
        let removed = load(&patterns[usize::from(change.old_pattern)].0);
        let added = load(&patterns[usize::from(change.new_pattern)].0);
        for i in 0..REGISTERS {
            let new = _mm256_add_epi16(_mm256_sub_epi16(sum[i], removed[i]), added[i]);
            growth[i] = _mm256_add_epi16(growth[i], _mm256_sub_epi16(clip(new), clip(sum[i])));
            sum[i] = new;
        }
        sums[slot].0 = store(sum);
    }
    let growth: [[i16; WIDTH]; 2] = store(growth);
    for (total, &growth) in pool.as_flattened_mut().iter_mut().zip(growth.as_flattened()) {
        *total += i32::from(growth);
    }
}

#[target_feature(enable = "avx2")]
pub fn dense<const PAIRS: usize>(
    layer: &Layer<PAIRS>,
    input: &[[i16; 2]],
    floor: i16,
) -> [i16; WIDTH] {
    const SHIFT: i32 = WEIGHT_ONE.ilog2() as i32;
    let mut totals = load(&layer.bias);
    for (&[even, odd], weights) in input.iter().zip(&layer.weights) {
        let pair = _mm256_set1_epi32(i32::from(even as u16) | i32::from(odd) << 16);
        let weights = load(weights);
        for i in 0..REGISTERS {
            totals[i] = _mm256_add_epi32(totals[i], _mm256_madd_epi16(pair, weights[i]));
        }
    }
    let outputs: [__m256i; REGISTERS / 2] = array::from_fn(|i| {
        let (low, high) = (totals[2 * i], totals[2 * i + 1]);
        let packed =
            _mm256_packs_epi32(_mm256_srai_epi32::<SHIFT>(low), _mm256_srai_epi32::<SHIFT>(high));
        // Packing interleaves the halves of its two registers.
        _mm256_max_epi16(
            _mm256_permute4x64_epi64::<0b11_01_10_00>(packed),
            _mm256_set1_epi16(floor),
        )
    });
    // SAFETY: any bits make valid integers.
    unsafe { transmute(outputs) }
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub fn dots<'a>(
    query: &Views,
    sums: impl Iterator<Item = (Point, &'a Views)>,
    mut each: impl FnMut(Point, i32),
) {
    let query = load(&query.0);
    for (point, sum) in sums {
        let sum = load(&sum.0);
        let mut total = _mm256_setzero_si256();
        for i in 0..REGISTERS {
            total = _mm256_add_epi32(total, _mm256_madd_epi16(clip(sum[i]), query[i]));
        }
        let four =
            _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
        each(point, _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two))));
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}
