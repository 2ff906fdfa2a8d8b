//! The kernels in AVX-512, with two groups to a register. `Isa` documents them.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::{Embedding, Layer, POINT_CEILING, POOL_SHIFTS, WEIGHT_ONE};
use crate::{
    game::{Direction, Point},
    net::{
        WIDTH,
        codes::{CENTRE, Swaps},
        groups::{Group, Groups, LINKS, PAIRS},
        sums::{Site, Sums, Totals},
    },
};

/// Four groups: a pattern's, or one for each direction.
type Two = [__m512i; 2];

/// For `shuffle_i64x2`: which group of its first register, and then of its second.
const LOW_LOW: i32 = 0b01_00_01_00;
const HIGH_LOW: i32 = 0b01_00_11_10;

/// What a move has done to the totals so far. It stays in registers.
struct Growth {
    forks: __m512i,
    links: Two,
    pairs: Two,
    /// The move's own four lines, whole. Every site adds to one, and memory would make each wait.
    own_lines: Two,
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn clip(values: __m512i) -> __m512i {
    _mm512_min_epi16(
        _mm512_max_epi16(values, _mm512_setzero_si512()),
        _mm512_set1_epi16(POINT_CEILING),
    )
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn join(low: Group<i16>, high: Group<i16>) -> __m512i {
    _mm512_inserti64x4::<1>(_mm512_castsi256_si512(cast(low)), cast(high))
}

/// The forks, the straight links and the diagonal ones.
#[inline]
fn registers(site: &Site) -> [__m512i; 3] {
    let [straight, diagonal]: Two = cast(site.links);
    [cast(site.forks), straight, diagonal]
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn lines_through(point: Point, totals: &Totals) -> Two {
    let line = |i: usize| totals.lines[i][point.line(Direction::ALL[i])];
    [join(line(0), line(1)), join(line(2), line(3))]
}

/// Adds the products of four directions' lanes to `totals`, in 32 bits and in an order of its own.
#[inline]
#[target_feature(enable = "avx512bw,avx512vnni")]
fn add_products(totals: Two, a: Two, b: Two) -> Two {
    [
        _mm512_dpwssd_epi32(
            totals[0],
            _mm512_unpacklo_epi16(a[0], a[1]),
            _mm512_unpacklo_epi16(b[0], b[1]),
        ),
        _mm512_dpwssd_epi32(
            totals[1],
            _mm512_unpackhi_epi16(a[0], a[1]),
            _mm512_unpackhi_epi16(b[0], b[1]),
        ),
    ]
}

/// Adds up what `add_products` made, into one group in the order of its lanes.
#[inline]
#[target_feature(enable = "avx512bw")]
fn fold_products([lower, upper]: Two) -> __m512i {
    let first = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    let second = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
    _mm512_add_epi32(
        _mm512_permutex2var_epi64(lower, first, upper),
        _mm512_permutex2var_epi64(lower, second, upper),
    )
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn add_to_pool(pool: &mut Group<i32>, growth: __m512i) {
    *pool = cast(_mm512_add_epi32(cast(*pool), growth));
}

/// The new pattern's values less the old one's.
#[inline]
#[target_feature(enable = "avx512bw")]
fn steps(patterns: &[Embedding], swaps: &Swaps, place: usize) -> Two {
    let old: Two = cast(patterns[usize::from(swaps.old[place])].0);
    let new: Two = cast(patterns[usize::from(swaps.new[place])].0);
    [_mm512_sub_epi16(new[0], old[0]), _mm512_sub_epi16(new[1], old[1])]
}

/// What a pattern that runs in one direction adds to a site.
#[inline]
#[target_feature(enable = "avx512bw")]
fn site_steps([forks, links]: Two, direction: usize) -> [__m512i; 3] {
    let across = _mm512_shuffle_i64x2::<LOW_LOW>(links, links);
    let mut steps = [forks, across, across];
    steps[1 + direction / 2] = if direction.is_multiple_of(2) {
        _mm512_shuffle_i64x2::<HIGH_LOW>(links, links)
    } else {
        links
    };
    steps
}

/// Moves a site by its steps. Returns the new site, and the new sums of the lines through it.
#[inline]
#[target_feature(enable = "avx512bw,avx512vnni")]
fn update(old: &Site, steps: [__m512i; 3], mut lines: Two, growth: &mut Growth) -> (Site, Two) {
    let mut site = registers(old);
    let (mut before, mut rise) = (site, site);
    for i in 0..3 {
        before[i] = clip(site[i]);
        site[i] = _mm512_add_epi16(site[i], steps[i]);
        rise[i] = _mm512_sub_epi16(clip(site[i]), before[i]);
    }
    growth.forks = _mm512_add_epi16(growth.forks, rise[0]);
    let partners = [_mm512_sub_epi16(lines[0], before[1]), _mm512_sub_epi16(lines[1], before[2])];
    growth.pairs = add_products(growth.pairs, [rise[1], rise[2]], partners);
    for i in 0..2 {
        growth.links[i] = _mm512_add_epi16(growth.links[i], rise[1 + i]);
        lines[i] = _mm512_add_epi16(lines[i], rise[1 + i]);
    }
    (Site { forks: cast(site[0]), links: cast([site[1], site[2]]) }, lines)
}

#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vnni,bmi1,bmi2")]
pub fn apply(patterns: &[Embedding], centre: Point, swaps: &[Swaps; 4], sums: &mut Sums) {
    sums.make_room();
    let zero = _mm512_setzero_si512();
    let mut growth = Growth {
        forks: zero,
        links: [zero; 2],
        pairs: [zero; 2],
        own_lines: lines_through(centre, &sums.totals),
    };
    apply_direction::<0>(patterns, centre, &swaps[0], sums, &mut growth);
    apply_direction::<1>(patterns, centre, &swaps[1], sums, &mut growth);
    apply_direction::<2>(patterns, centre, &swaps[2], sums, &mut growth);
    apply_direction::<3>(patterns, centre, &swaps[3], sums, &mut growth);

    // All four of the centre's patterns change.
    let mut all_steps = [zero; 3];
    for (direction, swaps) in swaps.iter().enumerate() {
        for (total, step) in
            all_steps.iter_mut().zip(site_steps(steps(patterns, swaps, CENTRE), direction))
        {
            *total = _mm512_add_epi16(*total, step);
        }
    }
    let (site, lines) = update(sums.site(centre), all_steps, growth.own_lines, &mut growth);
    sums.push_site(centre, site);
    for (i, line) in cast::<_, Groups<i16>>(lines).into_iter().enumerate() {
        sums.totals.lines[i][centre.line(Direction::ALL[i])] = line;
    }

    let pool = &mut sums.totals.pool;
    for (pool, forks) in pool.iter_mut().zip(cast::<_, [__m256i; 2]>(growth.forks)) {
        add_to_pool(pool, _mm512_cvtepi16_epi32(forks));
    }
    add_to_pool(&mut pool[PAIRS], fold_products(growth.pairs));
    for links in cast::<_, [__m256i; 4]>(growth.links) {
        add_to_pool(&mut pool[LINKS], _mm512_cvtepi16_epi32(links));
    }
}

#[inline]
#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vnni,bmi1,bmi2")]
fn apply_direction<const DIRECTION: usize>(
    patterns: &[Embedding],
    centre: Point,
    swaps: &Swaps,
    sums: &mut Sums,
    growth: &mut Growth,
) {
    let (Sums { totals, slots, sites, next_slot }, places) = (sums, swaps.places());
    let first_slot = std::mem::replace(next_slot, *next_slot + places.end);
    let (older, newer) = sites.split_at_mut(first_slot);
    let newer = &mut newer[..places.end];
    let (own, own_half) = (DIRECTION / 2, 0x0F << (DIRECTION % 2 * 4));
    for place in places {
        if place == CENTRE {
            continue;
        }
        let point = centre.step(Direction::ALL[DIRECTION], place as i32 - CENTRE as i32);
        let old_slot = std::mem::replace(&mut slots[point.index()], (first_slot + place) as u16);
        let steps = site_steps(steps(patterns, swaps, place), DIRECTION);
        let mut lines = lines_through(point, totals);
        lines[own] = _mm512_mask_blend_epi64(own_half, lines[own], growth.own_lines[own]);
        (newer[place], lines) = update(&older[usize::from(old_slot)], steps, lines, growth);
        growth.own_lines[own] =
            _mm512_mask_blend_epi64(own_half, growth.own_lines[own], lines[own]);
        for (i, line) in cast::<_, [__m256i; 4]>(lines).into_iter().enumerate() {
            if i != DIRECTION {
                totals.lines[i][point.line(Direction::ALL[i])] = cast(line);
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vnni,bmi1,bmi2")]
pub fn dense<const INPUT_PAIRS: usize>(
    layer: &Layer<INPUT_PAIRS>,
    input: &[[i16; 2]],
    floor: i16,
) -> [i16; WIDTH] {
    const SHIFT: u32 = WEIGHT_ONE.ilog2();
    let mut totals: Two = cast(layer.bias);
    for (&pair, &weights) in input.iter().zip(&layer.weights) {
        let (pair, weights): (_, Two) = (_mm512_set1_epi32(cast(pair)), cast(weights));
        for i in 0..2 {
            totals[i] = _mm512_add_epi32(totals[i], _mm512_madd_epi16(pair, weights[i]));
        }
    }
    let narrow = |totals| cast(_mm512_cvtsepi32_epi16(_mm512_srai_epi32::<SHIFT>(totals)));
    cast(_mm512_max_epi16(join(narrow(totals[0]), narrow(totals[1])), _mm512_set1_epi16(floor)))
}

#[inline]
#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vnni,bmi1,bmi2")]
pub fn dots(query: &Groups<i16>, sums: &Sums, points: &[Point], dots: &mut [i32]) {
    const SHARE: u32 = POOL_SHIFTS[PAIRS] + 1;
    let query: Two = cast(*query);
    for (&point, dot) in points.iter().zip(dots) {
        let [forks, straight, diagonal] = registers(sums.site(point));
        let (links, lines) = ([clip(straight), clip(diagonal)], lines_through(point, &sums.totals));
        let partners = [_mm512_sub_epi16(lines[0], links[0]), _mm512_sub_epi16(lines[1], links[1])];
        let pairs = fold_products(add_products([_mm512_setzero_si512(); 2], links, partners));
        let pairs = _mm512_cvtsepi32_epi16(_mm512_srai_epi32::<SHARE>(pairs));
        let [even, odd]: [__m256i; 2] = cast(_mm512_add_epi16(links[0], links[1]));
        let links = _mm256_srai_epi16::<{ POOL_SHIFTS[LINKS] as i32 }>(_mm256_add_epi16(even, odd));
        let products = _mm512_madd_epi16(clip(forks), query[0]);
        *dot = _mm512_reduce_add_epi32(_mm512_dpwssd_epi32(
            products,
            join(cast(pairs), cast(links)),
            query[1],
        ));
    }
}

#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vnni,bmi1,bmi2")]
pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}
