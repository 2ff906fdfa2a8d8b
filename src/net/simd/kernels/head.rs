//! The kernels that turn a board's sums into its value and its policy.

use bytemuck::{must_cast as cast, must_cast_ref};

use super::trunk::{PAIR_BITS, Three, clip, joined, lines_through};
use crate::{
    game::Point,
    net::{
        POLICY_UNIT, POOL_SCALE, WIDTH,
        focus::{FOCI, Focus},
        groups::Groups,
        shape::OUTPUTS,
        simd::{
            ACTIVATION_ONE, Embedding, FirstStrip, LastStrip, POINT_CEILING, POINT_ONE, Strip,
            Summary, Tile, WEIGHT_ONE,
            vector::{Register, Vector, Wide, narrow},
        },
        sums::Sums,
    },
    pattern::{Board, set_bits},
};

/// Turns a pool into the first layer's input: `POOL_SCALE`, and the change of fixed point.
const POOL_BITS: u32 = ((POINT_ONE as f32 / POOL_SCALE) as i32 / ACTIVATION_ONE).ilog2();
const POLICY_BITS: u32 = (ACTIVATION_ONE * POINT_ONE / POLICY_UNIT).ilog2();

#[inline(always)]
pub fn summarise<V: Vector>(sums: &Sums, board: &Board, summary: &mut Summary) {
    let [forks, pairs_and_links]: [Wide<V>; 2] = cast(sums.totals.pool);
    summary.pool.0 =
        cast([narrow(forks, POOL_BITS), narrow(pairs_and_links, POOL_BITS + PAIR_BITS)]);
    summary.present = 0;
    // Written out, so that each focus has its own branches to predict.
    find_peaks::<V, 0>(sums, board, summary);
    find_peaks::<V, 1>(sums, board, summary);
    find_peaks::<V, 2>(sums, board, summary);
    find_peaks::<V, 3>(sums, board, summary);
    find_peaks::<V, 4>(sums, board, summary);
    const { assert!(FOCI == 5) };
}

#[inline(always)]
fn find_peaks<V: Vector, const FOCUS: usize>(sums: &Sums, board: &Board, summary: &mut Summary) {
    const GAIN: i16 = (ACTIVATION_ONE / POINT_ONE) as i16;
    let mut peaks = [V::zeroed(); 2];
    Focus::ALL[FOCUS].for_each_point(
        board,
        #[inline(always)]
        |point| {
            let [forks, pairs, links] = point_values::<V>(sums, point);
            let ([a, b], [c, d]) = (V::zeroed().sub16(pairs).halves(), links.halves());
            peaks = peaks.max16([forks, V::join(a.add16(b), c.add16(d))]);
            summary.present |= 1 << FOCUS;
        },
    );
    // These also undo the factors in `point_values`.
    let gains = cast([[GAIN; 16], [GAIN; 16], [2 * GAIN; 16], [GAIN / 2; 16]]);
    summary.peaks[FOCUS].0 = cast(peaks.min16([V::splat16(i16::MAX / (2 * GAIN)); 2]).mul16(gains));
}

#[inline(always)]
fn add_products<V: Vector>(mut totals: Wide<V>, tiles: &[Tile], input: &[[i16; WIDTH]]) -> Wide<V> {
    for (input, weights) in input.iter().zip(tiles) {
        for (pair, &weights) in cast::<_, [i32; WIDTH / 2]>(*input).into_iter().zip(&weights.0) {
            let pair: V = cast([pair; 16]);
            totals = totals.add32([pair; 2].dot16(cast(weights)));
        }
    }
    totals
}

#[inline(always)]
pub fn first<V: Vector>(strip: &FirstStrip, summaries: &[Summary], output: &mut [i16; WIDTH]) {
    let mut totals = add_part::<V>([V::zeroed(); 2], &strip.pool, summaries, |trunk| &trunk.pool);
    for focus in set_bits(summaries[0].present) {
        totals = add_part(totals, &strip.foci[focus], summaries, |trunk| &trunk.peaks[focus]);
    }
    *output = cast(narrow(totals, WEIGHT_ONE.ilog2()).max16(V::zeroed()));
}

/// Adds the pool's part of the first layer, or a focus's.
#[inline(always)]
fn add_part<V: Vector>(
    totals: Wide<V>,
    strip: &Strip,
    summaries: &[Summary],
    part: impl Fn(&Summary) -> &Embedding,
) -> Wide<V> {
    let mut totals = totals.add32(cast(strip.bias));
    for (summary, tiles) in summaries.iter().zip(strip.weights.as_chunks::<2>().0) {
        totals = add_products(totals, tiles, must_cast_ref::<_, [_; 2]>(part(summary)));
    }
    totals
}

#[inline(always)]
fn run_strip<V: Vector>(strip: &Strip, input: &[[i16; WIDTH]]) -> V {
    narrow(add_products(cast(strip.bias), &strip.weights, input), WEIGHT_ONE.ilog2())
}

#[inline(always)]
pub fn dense<V: Vector>(strip: &Strip, input: &[[i16; WIDTH]], output: &mut [i16; WIDTH]) {
    *output = cast(run_strip::<V>(strip, input));
}

#[inline(always)]
pub fn outputs<V: Vector>(
    layer: &[LastStrip],
    mut totals: [i32; OUTPUTS],
    input: &[[i16; WIDTH]],
) -> [i32; OUTPUTS] {
    for (strip, weights) in layer {
        let values = run_strip::<V>(strip, input).max16(V::zeroed());
        let mut products = [V::zeroed(); 4];
        for (product, &weights) in products.iter_mut().zip(weights) {
            *product = values.dot16(cast(weights));
        }
        for (total, more) in totals.iter_mut().zip(V::totals32(products)) {
            *total = total.wrapping_add(more);
        }
    }
    totals
}

/// A point's forks, then its pairs times -1/2 and its links times 2. Each of those is left as two
/// groups to be added, since crossing between them costs more than the rest.
#[inline(always)]
fn point_values<V: Vector>(sums: &Sums, point: Point) -> Three<V> {
    /// Makes a link a fraction of its ceiling of 4. A fraction can be -1, but not 1.
    const TO_FRACTION: i16 = i16::MIN / POINT_CEILING;
    const { assert!(POINT_CEILING as i32 == 4 * POINT_ONE) };
    let [forks, straight, diagonal]: Three<V> = cast(*sums.site(point));
    let links = [clip(straight), clip(diagonal)];
    let partners = joined::<V>(&lines_through::<V>(point, &sums.totals)).sub16(links);
    let pairs = links.mul16([V::splat16(TO_FRACTION); 2]).mul_fraction(partners);
    [clip(forks), pairs[0].add16(pairs[1]), links[0].add16(links[1]).gathered(Register::add16)]
}

#[inline(always)]
pub fn dots<V: Vector>(
    query: &Groups<i16>,
    sums: &Sums,
    points: &[[Point; 4]],
    dots: &mut [[i32; 4]],
) {
    let [forks, rest]: [V; 2] = cast(*query);
    let [pairs, links] = rest.halves();
    let query =
        [forks, V::join(pairs, pairs).mul16(V::splat16(-2)), V::join(links, links).shift16(1)];
    for (points, dots) in points.iter().zip(dots) {
        let mut products = [V::zeroed(); 4];
        for (product, &point) in products.iter_mut().zip(points) {
            let values = point_values::<V>(sums, point);
            for part in 0..3 {
                *product = product.add32(values[part].dot16(query[part]));
            }
        }
        for (dot, total) in dots.iter_mut().zip(V::totals32(products)) {
            *dot += total >> POLICY_BITS;
        }
    }
}
