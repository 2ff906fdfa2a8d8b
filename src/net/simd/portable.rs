//! The kernels in plain Rust. `Isa` documents them.

use super::{Change, Layer, POINT_CEILING, Views, WEIGHT_ONE, WIDTH};
use crate::game::Point;

fn clip(value: i16) -> i16 {
    value.clamp(0, POINT_CEILING)
}

pub fn apply(
    patterns: &[Views],
    changes: &[Change],
    sums: &mut [Views],
    first: usize,
    pool: &mut [[i32; WIDTH]; 2],
) {
    let mut growth = [0i16; 2 * WIDTH];
    for (slot, change) in (first..).zip(changes) {
        let mut sum = sums[usize::from(change.old_slot)];
        let removed = patterns[usize::from(change.old_pattern)].0.as_flattened();
        let added = patterns[usize::from(change.new_pattern)].0.as_flattened();
        for (lane, value) in sum.0.as_flattened_mut().iter_mut().enumerate() {
            let new = value.wrapping_sub(removed[lane]).wrapping_add(added[lane]);
            growth[lane] = growth[lane].wrapping_add(clip(new) - clip(*value));
            *value = new;
        }
        sums[slot] = sum;
    }
    for (total, growth) in pool.as_flattened_mut().iter_mut().zip(growth) {
        *total += i32::from(growth);
    }
}

pub fn dense<const PAIRS: usize>(
    layer: &Layer<PAIRS>,
    input: &[[i16; 2]],
    floor: i16,
) -> [i16; WIDTH] {
    let mut totals = layer.bias;
    for (pair, weights) in input.iter().zip(&layer.weights) {
        for (total, weight) in totals.iter_mut().zip(weights) {
            let [even, odd] = [0, 1].map(|half| i32::from(pair[half]) * i32::from(weight[half]));
            *total = total.wrapping_add(even.wrapping_add(odd));
        }
    }
    totals.map(|total| (total >> WEIGHT_ONE.ilog2()).clamp(floor.into(), i16::MAX.into()) as i16)
}

pub fn dots<'a>(
    query: &Views,
    sums: impl Iterator<Item = (Point, &'a Views)>,
    mut each: impl FnMut(Point, i32),
) {
    for (point, sum) in sums {
        let pairs = sum.0.as_flattened().iter().zip(query.0.as_flattened());
        each(
            point,
            pairs.map(|(&value, &weight)| i32::from(clip(value)) * i32::from(weight)).sum(),
        );
    }
}

pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}
