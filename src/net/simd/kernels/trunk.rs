//! The kernels that keep a board's sums in step with its patterns.

use bytemuck::{must_cast as cast, must_cast_mut};

use crate::{
    game::{Direction, Point},
    net::{
        codes::{CENTRE, Swaps},
        simd::{
            Embedding, POINT_CEILING, POINT_ONE,
            vector::{Register, Vector, Wide, fold, products},
        },
        sums::{Site, Sums, Totals},
    },
};

/// A product of two links has this many more bits than a point's values.
pub(super) const PAIR_BITS: u32 = POINT_ONE.ilog2();

/// A site's forks, its straight links and its diagonal ones.
pub(super) type Three<V> = [V; 3];
/// The sums of the four lines through a point.
type Lines<V> = [<V as Vector>::Half; 4];

/// What some sites have done to the pool so far. It stays in registers.
struct Growth<V> {
    forks: V,
    /// From here on, only the sum of a vector's two groups means anything.
    pairs: Wide<V>,
    links: Wide<V>,
    /// Not yet in `links`. Sixteen bits hold those of one line's sites.
    latest_links: V,
}

impl<V: Vector> Growth<V> {
    #[inline(always)]
    fn new() -> Self {
        let zero = V::zeroed();
        Self { forks: zero, pairs: [zero; 2], links: [zero; 2], latest_links: zero }
    }

    /// Moves a site by its steps, and the lines through it in step. The new site is written
    /// straight to its place, since AVX2 has no registers to hold it.
    #[inline(always)]
    fn move_site(&mut self, old: &Site, steps: Three<V>, new: &mut Site, lines: &mut Lines<V>) {
        let (old, new): (Three<V>, &mut Three<V>) = (cast(*old), must_cast_mut(new));
        let (mut before, mut rise) = (old, old);
        for part in 0..3 {
            new[part] = old[part].add16(steps[part]);
            before[part] = clip(old[part]);
            rise[part] = clip(new[part]).sub16(before[part]);
        }
        let (link_rise, line_sums) = ([rise[1], rise[2]], joined::<V>(lines));
        self.forks = self.forks.add16(rise[0]);
        self.latest_links =
            self.latest_links.add16(rise[1].add16(rise[2]).gathered(Register::add16));
        let [low, high] = products(link_rise, line_sums.sub16([before[1], before[2]]));
        self.pairs =
            self.pairs.add32([low.gathered(Register::add32), high.gathered(Register::add32)]);
        let [straight, diagonal] = line_sums.add16(link_rise);
        let ([a, b], [c, d]) = (straight.halves(), diagonal.halves());
        *lines = [a, b, c, d];
    }

    /// Moves a site whose lines are all in memory.
    #[inline(always)]
    fn move_lone_site(
        &mut self,
        point: Point,
        old: &Site,
        steps: Three<V>,
        totals: &mut Totals,
    ) -> Site {
        let mut lines = lines_through::<V>(point, totals);
        let mut site = Site::default();
        self.move_site(old, steps, &mut site, &mut lines);
        for (index, line) in lines.into_iter().enumerate() {
            totals.lines[index][point.line(Direction::ALL[index])] = cast(line);
        }
        site
    }

    /// The links are halved, and brought to the fixed point of the pairs.
    #[inline(always)]
    fn widen_links(&mut self) {
        let latest = std::mem::replace(&mut self.latest_links, V::zeroed());
        self.links = self.links.add32(widened(latest, 1 << (PAIR_BITS - 1)));
    }

    #[inline(always)]
    fn add_to_pool(mut self, totals: &mut Totals) {
        self.widen_links();
        let (pairs, links) = (fold(self.pairs), fold(self.links));
        let pairs_and_links = [V::join(pairs[0], links[0]), V::join(pairs[1], links[1])];
        totals.pool = cast([widened(self.forks, 1), pairs_and_links].add32(cast(totals.pool)));
    }
}

#[inline(always)]
fn widened<V: Vector>(values: V, factor: i16) -> Wide<V> {
    products([values, V::zeroed()], [V::splat16(factor), V::zeroed()])
}

#[inline(always)]
pub(super) fn clip<V: Vector>(values: V) -> V {
    values.max16(V::zeroed()).min16(V::splat16(POINT_CEILING))
}

#[inline(always)]
pub(super) fn lines_through<V: Vector>(point: Point, totals: &Totals) -> Lines<V> {
    let mut lines: Lines<V> = bytemuck::Zeroable::zeroed();
    for (index, line) in lines.iter_mut().enumerate() {
        *line = cast(totals.lines[index][point.line(Direction::ALL[index])]);
    }
    lines
}

#[inline(always)]
pub(super) fn joined<V: Vector>(&[a, b, c, d]: &Lines<V>) -> [V; 2] {
    [V::join(a, b), V::join(c, d)]
}

#[inline(always)]
fn values<V: Vector>(patterns: &[Embedding], id: u16) -> [V; 2] {
    cast(patterns[usize::from(id)].0)
}

/// The new pattern's values less the old one's.
#[inline(always)]
fn change<V: Vector>(patterns: &[Embedding], swaps: &Swaps, place: usize) -> [V; 2] {
    values::<V>(patterns, swaps.new[place]).sub16(values(patterns, swaps.old[place]))
}

/// What the values of a pattern that runs in one direction add to a site.
#[inline(always)]
fn steps<V: Vector>([forks, links]: [V; 2], direction: usize) -> Three<V> {
    let [across, along] = links.halves();
    let mut links = [across; 4];
    links[direction] = along;
    let [straight, diagonal] = joined(&links);
    [forks, straight, diagonal]
}

/// The same, for a pattern in each direction.
#[inline(always)]
fn all_steps<V: Vector>(values: impl Fn(usize) -> [V; 2]) -> Three<V> {
    let mut totals = [V::zeroed(); 3];
    Direction::unrolled(
        #[inline(always)]
        |direction| {
            let steps = steps(values(direction as usize), direction as usize);
            for part in 0..3 {
                totals[part] = totals[part].add16(steps[part]);
            }
        },
    );
    totals
}

#[inline(always)]
pub fn survey<V: Vector>(
    patterns: &[Embedding],
    points: &[(Point, [[u16; 4]; 2])],
    sums: &mut Sums,
) {
    for &(point, [blank, ids]) in points {
        let mut site: Site = cast(all_steps::<V>(
            #[inline(always)]
            |i| values(patterns, blank[i]),
        ));
        if ids != blank {
            let steps = all_steps::<V>(
                #[inline(always)]
                |i| values::<V>(patterns, ids[i]).sub16(values(patterns, blank[i])),
            );
            let mut growth = Growth::new();
            site = growth.move_lone_site(point, &site, steps, &mut sums.totals);
            growth.add_to_pool(&mut sums.totals);
        }
        sums.make_room();
        sums.push_site(point, site);
    }
}

#[inline(always)]
pub fn apply<V: Vector>(
    patterns: &[Embedding],
    centre: Point,
    swaps: &[Swaps; 4],
    sums: &mut Sums,
) {
    sums.make_room();
    let mut growth = Growth::<V>::new();
    apply_direction::<V, 0>(patterns, centre, &swaps[0], sums, &mut growth);
    apply_direction::<V, 1>(patterns, centre, &swaps[1], sums, &mut growth);
    apply_direction::<V, 2>(patterns, centre, &swaps[2], sums, &mut growth);
    apply_direction::<V, 3>(patterns, centre, &swaps[3], sums, &mut growth);

    // All four of the centre's patterns change.
    let steps = all_steps(
        #[inline(always)]
        |i| change(patterns, &swaps[i], CENTRE),
    );
    // A site on the stack also aligns the registers that AVX2 spills there.
    let old = *std::hint::black_box(&{ *sums.site(centre) });
    let site = growth.move_lone_site(centre, &old, steps, &mut sums.totals);
    sums.push_site(centre, site);
    growth.add_to_pool(&mut sums.totals);
}

#[inline(always)]
fn apply_direction<V: Vector, const DIRECTION: usize>(
    patterns: &[Embedding],
    centre: Point,
    swaps: &Swaps,
    sums: &mut Sums,
    growth: &mut Growth<V>,
) {
    let (Sums { totals, slots, sites, next_slot }, places) = (sums, swaps.places());
    let first_slot = std::mem::replace(next_slot, *next_slot + places.end);
    let (older, newer) = sites.split_at_mut(first_slot);
    let newer = &mut newer[..places.end];
    // Every site adds to the move's own line, and in memory that would make each wait for the last.
    let own_number = centre.line(Direction::ALL[DIRECTION]);
    let mut own_line = cast(totals.lines[DIRECTION][own_number]);
    for place in places {
        if place == CENTRE {
            continue;
        }
        let point = centre.step(Direction::ALL[DIRECTION], place as i32 - CENTRE as i32);
        let old_slot = std::mem::replace(&mut slots[point.index()], (first_slot + place) as u16);
        let steps = steps(change(patterns, swaps, place), DIRECTION);
        let mut lines = lines_through::<V>(point, totals);
        lines[DIRECTION] = own_line;
        growth.move_site(&older[usize::from(old_slot)], steps, &mut newer[place], &mut lines);
        own_line = lines[DIRECTION];
        for (index, line) in lines.into_iter().enumerate() {
            if index != DIRECTION {
                totals.lines[index][point.line(Direction::ALL[index])] = cast(line);
            }
        }
    }
    totals.lines[DIRECTION][own_number] = cast(own_line);
    growth.widen_links();
}
