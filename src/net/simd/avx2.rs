//! The kernels in AVX2. `Isa` documents them.

use std::{arch::x86_64::*, ops::Range};

use bytemuck::must_cast as cast;

use super::{Embedding, Layer, POINT_CEILING, POOL_SHIFTS, WEIGHT_ONE};
use crate::{
    game::{Direction, Point},
    net::{
        WIDTH,
        codes::{CENTRE, Swaps},
        groups::{ACROSS, ALONG, FORK_GROUPS, Group, Groups, LINKS, PAIRS},
        sums::Sums,
    },
};

type Two = [__m256i; 2];
type Four = [__m256i; 4];

#[inline]
#[target_feature(enable = "avx2")]
fn clip(values: __m256i) -> __m256i {
    _mm256_min_epi16(
        _mm256_max_epi16(values, _mm256_setzero_si256()),
        _mm256_set1_epi16(POINT_CEILING),
    )
}

/// Adds a x b and c x d to `totals`, lane by lane in 32 bits. These hold the lower four lanes of each
/// half of a group, and then the upper four.
#[inline]
#[target_feature(enable = "avx2")]
fn add_products(totals: &mut Two, [a, b]: Two, [c, d]: Two) {
    let lower = _mm256_madd_epi16(_mm256_unpacklo_epi16(a, c), _mm256_unpacklo_epi16(b, d));
    let upper = _mm256_madd_epi16(_mm256_unpackhi_epi16(a, c), _mm256_unpackhi_epi16(b, d));
    *totals = [_mm256_add_epi32(totals[0], lower), _mm256_add_epi32(totals[1], upper)];
}

#[inline]
#[target_feature(enable = "avx2")]
fn widen(group: __m256i) -> Two {
    let (low, high) = (_mm256_castsi256_si128(group), _mm256_extracti128_si256::<1>(group));
    [_mm256_cvtepi16_epi32(low), _mm256_cvtepi16_epi32(high)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_to_pool(pool: &mut Group<i32>, growth: Two) {
    let [low, high]: Two = cast(*pool);
    *pool = cast([_mm256_add_epi32(low, growth[0]), _mm256_add_epi32(high, growth[1])]);
}

/// Writes a sum moved by `step`. Returns the old sum clipped, and what that grew by.
#[inline]
#[target_feature(enable = "avx2")]
fn update(old: Group<i16>, step: __m256i, new: &mut Group<i16>) -> Two {
    let (before, after) = (clip(cast(old)), _mm256_add_epi16(cast(old), step));
    *new = cast(after);
    [before, _mm256_sub_epi16(clip(after), before)]
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub fn apply(patterns: &[Embedding], centre: Point, swaps: &[Swaps; 4], sums: &mut Sums) {
    sums.make_room();
    apply_direction::<0>(patterns, centre, &swaps[0], sums);
    apply_direction::<1>(patterns, centre, &swaps[1], sums);
    apply_direction::<2>(patterns, centre, &swaps[2], sums);
    apply_direction::<3>(patterns, centre, &swaps[3], sums);
    // All four of the centre's patterns change.
    change_sites(sums, 0..1, |_| {
        let (mut totals, mut links) = ([_mm256_setzero_si256(); 4], [_mm256_setzero_si256(); 4]);
        for (swaps, link) in swaps.iter().zip(&mut links) {
            let steps = steps(patterns, swaps, CENTRE);
            *link = _mm256_sub_epi16(steps[ALONG], steps[ACROSS]);
            for (total, step) in totals.iter_mut().zip(steps) {
                *total = _mm256_add_epi16(*total, step);
            }
        }
        for link in &mut links {
            *link = _mm256_add_epi16(*link, totals[ACROSS]);
        }
        Some((centre, [totals[0], totals[1]], links))
    });
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn apply_direction<const DIRECTION: usize>(
    patterns: &[Embedding],
    centre: Point,
    swaps: &Swaps,
    sums: &mut Sums,
) {
    change_sites(sums, swaps.places(), |place| {
        if place == CENTRE {
            return None;
        }
        let steps = steps(patterns, swaps, place);
        let mut links = [steps[ACROSS]; 4];
        links[DIRECTION] = steps[ALONG];
        let point = centre.step(Direction::ALL[DIRECTION], place as i32 - CENTRE as i32);
        Some((point, [steps[0], steps[1]], links))
    });
}

/// Gives some points new sums. `change` names the point at a place, if it has one to change, and
/// the steps to add to its forks and its links.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn change_sites(
    sums: &mut Sums,
    places: Range<usize>,
    change: impl Fn(usize) -> Option<(Point, Two, Four)>,
) {
    let Sums { totals, slots, sites, next_slot } = sums;
    let first_slot = std::mem::replace(next_slot, *next_slot + places.end);
    let (older, newer) = sites.split_at_mut(first_slot);
    let newer = &mut newer[..places.end];
    let zero = _mm256_setzero_si256();
    let (mut forks, mut pairs, mut links) = ([zero; FORK_GROUPS], [zero; 2], zero);
    for place in places {
        let Some((point, fork_steps, link_steps)) = change(place) else { continue };
        let old_slot = std::mem::replace(&mut slots[point.index()], (first_slot + place) as u16);
        let (old, new) = (&older[usize::from(old_slot)], &mut newer[place]);
        for (group, total) in forks.iter_mut().enumerate() {
            let [_, growth] = update(old.forks[group], fork_steps[group], &mut new.forks[group]);
            *total = _mm256_add_epi16(*total, growth);
        }
        // Two directions at a time, for want of registers.
        for first in [0, 2] {
            let mut factors = [[zero; 2]; 2];
            for (i, factors) in (first..).zip(&mut factors) {
                let [link, growth] = update(old.links[i], link_steps[i], &mut new.links[i]);
                let line = &mut totals.lines[i][point.line(Direction::ALL[i])];
                *factors = [growth, _mm256_sub_epi16(cast(*line), link)];
                *line = cast(_mm256_add_epi16(cast(*line), growth));
                links = _mm256_add_epi16(links, growth);
            }
            add_products(&mut pairs, factors[0], factors[1]);
        }
    }
    let pairs = [
        _mm256_permute2x128_si256::<0x20>(pairs[0], pairs[1]),
        _mm256_permute2x128_si256::<0x31>(pairs[0], pairs[1]),
    ];
    add_to_pool(&mut totals.pool[0], widen(forks[0]));
    add_to_pool(&mut totals.pool[1], widen(forks[1]));
    add_to_pool(&mut totals.pool[PAIRS], pairs);
    add_to_pool(&mut totals.pool[LINKS], widen(links));
}

/// The new pattern's values less the old one's.
#[inline]
#[target_feature(enable = "avx2")]
fn steps(patterns: &[Embedding], swaps: &Swaps, place: usize) -> Four {
    let old: Four = cast(patterns[usize::from(swaps.old[place])].0);
    let mut steps: Four = cast(patterns[usize::from(swaps.new[place])].0);
    for (step, old) in steps.iter_mut().zip(old) {
        *step = _mm256_sub_epi16(*step, old);
    }
    steps
}

#[target_feature(enable = "avx2")]
pub fn dense<const INPUT_PAIRS: usize>(
    layer: &Layer<INPUT_PAIRS>,
    input: &[[i16; 2]],
    floor: i16,
) -> [i16; WIDTH] {
    const SHIFT: i32 = WEIGHT_ONE.ilog2() as i32;
    let mut totals: Four = cast(layer.bias);
    for (&[even, odd], weights) in input.iter().zip(&layer.weights) {
        let pair = _mm256_set1_epi32(i32::from(even as u16) | i32::from(odd) << 16);
        let weights: Four = cast(*weights);
        for i in 0..4 {
            totals[i] = _mm256_add_epi32(totals[i], _mm256_madd_epi16(pair, weights[i]));
        }
    }
    let narrow = |low, high| {
        let packed =
            _mm256_packs_epi32(_mm256_srai_epi32::<SHIFT>(low), _mm256_srai_epi32::<SHIFT>(high));
        // Packing interleaves the halves of its two registers.
        _mm256_max_epi16(
            _mm256_permute4x64_epi64::<0b11_01_10_00>(packed),
            _mm256_set1_epi16(floor),
        )
    };
    cast([narrow(totals[0], totals[1]), narrow(totals[2], totals[3])])
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub fn dots(query: &Groups<i16>, sums: &Sums, points: &[Point], dots: &mut [i32]) {
    let query: Four = cast(*query);
    for (&point, dot) in points.iter().zip(dots) {
        let mut total = _mm256_setzero_si256();
        for (values, query) in values(point, sums).into_iter().zip(query) {
            total = _mm256_add_epi32(total, _mm256_madd_epi16(values, query));
        }
        let mut half =
            _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
        half = _mm_add_epi32(half, _mm_shuffle_epi32::<0b01_00_11_10>(half));
        half = _mm_add_epi32(half, _mm_shuffle_epi32::<0b10_11_00_01>(half));
        *dot = _mm_cvtsi128_si32(half);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn values(point: Point, sums: &Sums) -> Four {
    const SHARE: i32 = POOL_SHIFTS[PAIRS] as i32 + 1;
    let (site, lines, zero) = (sums.site(point), &sums.totals.lines, _mm256_setzero_si256());
    let (mut factors, mut total, mut pairs) = ([[zero; 2]; 4], zero, [zero; 2]);
    for (i, factors) in factors.iter_mut().enumerate() {
        let link = clip(cast(site.links[i]));
        *factors = [link, _mm256_sub_epi16(cast(lines[i][point.line(Direction::ALL[i])]), link)];
        total = _mm256_add_epi16(total, link);
    }
    add_products(&mut pairs, factors[0], factors[1]);
    add_products(&mut pairs, factors[2], factors[3]);
    [
        clip(cast(site.forks[0])),
        clip(cast(site.forks[1])),
        _mm256_packs_epi32(
            _mm256_srai_epi32::<SHARE>(pairs[0]),
            _mm256_srai_epi32::<SHARE>(pairs[1]),
        ),
        _mm256_srai_epi16::<{ POOL_SHIFTS[LINKS] as i32 }>(total),
    ]
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}
