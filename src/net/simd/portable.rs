//! The kernels in plain Rust. `Isa` documents them.

use std::array::from_fn;

use super::{Embedding, Layer, POINT_CEILING, POOL_SHIFTS, WEIGHT_ONE};
use crate::{
    game::{Direction, Point},
    net::{
        WIDTH,
        codes::{CENTRE, Swaps},
        groups::{ACROSS, ALONG, FORK_GROUPS, Group, Groups, LINKS, PAIRS},
        sums::{Site, Sums, Totals},
    },
};

fn clip(group: &Group<i16>) -> Group<i16> {
    from_fn(|lane| group[lane].clamp(0, POINT_CEILING))
}

impl Site {
    /// Replaces the pattern that runs in one direction.
    #[inline(always)]
    pub fn swap(&mut self, direction: Direction, old: &Embedding, new: &Embedding) {
        let update = |sums: &mut Group<i16>, group: usize| {
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum = sum.wrapping_sub(old.0[group][lane]).wrapping_add(new.0[group][lane]);
            }
        };
        self.forks.iter_mut().enumerate().for_each(|(group, sums)| update(sums, group));
        for (line, sums) in self.links.iter_mut().enumerate() {
            update(sums, if line == direction as usize { ALONG } else { ACROSS });
        }
    }
}

impl Totals {
    /// Takes account of a change to one point.
    #[inline(always)]
    pub fn swap(&mut self, point: Point, old: &Site, new: &Site) {
        for group in 0..FORK_GROUPS {
            let (old, new) = (clip(&old.forks[group]), clip(&new.forks[group]));
            for (lane, total) in self.pool[group].iter_mut().enumerate() {
                *total += i32::from(new[lane] - old[lane]);
            }
        }
        for (index, direction) in Direction::ALL.into_iter().enumerate() {
            let (old, new) = (clip(&old.links[index]), clip(&new.links[index]));
            for (lane, line) in self.lines[index][point.line(direction)].iter_mut().enumerate() {
                let (growth, partners) = (new[lane] - old[lane], *line - old[lane]);
                let pairs = &mut self.pool[PAIRS][lane];
                *pairs = pairs.wrapping_add(i32::from(growth) * i32::from(partners));
                self.pool[LINKS][lane] += i32::from(growth);
                *line += growth;
            }
        }
    }
}

pub fn apply(patterns: &[Embedding], centre: Point, swaps: &[Swaps; 4], sums: &mut Sums) {
    let mut centre_site = *sums.site(centre);
    for (direction, swaps) in Direction::ALL.into_iter().zip(swaps) {
        let swap = |site: &mut Site, place: usize| {
            let [old, new] =
                [swaps.old[place], swaps.new[place]].map(|id| &patterns[usize::from(id)]);
            site.swap(direction, old, new);
        };
        swap(&mut centre_site, CENTRE);
        for place in swaps.places().filter(|&place| place != CENTRE) {
            let point = centre.step(direction, place as i32 - CENTRE as i32);
            let mut site = *sums.site(point);
            swap(&mut site, place);
            replace(sums, point, site);
        }
    }
    replace(sums, centre, centre_site);
}

fn replace(sums: &mut Sums, point: Point, new: Site) {
    let old = *sums.site(point);
    sums.totals.swap(point, &old, &new);
    sums.set_site(point, new);
}

pub fn dense<const INPUT_PAIRS: usize>(
    layer: &Layer<INPUT_PAIRS>,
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

pub fn dots(query: &Groups<i16>, sums: &Sums, points: &[Point], dots: &mut [i32]) {
    for (&point, dot) in points.iter().zip(dots) {
        let values = values(point, sums);
        let products = values.as_flattened().iter().zip(query.as_flattened());
        let products = products.map(|(&value, &weight)| i32::from(value) * i32::from(weight));
        *dot = products.fold(0, i32::wrapping_add);
    }
}

fn values(point: Point, sums: &Sums) -> Groups<i16> {
    let (site, lines) = (sums.site(point), &sums.totals.lines);
    let (mut pairs, mut links): (Group<i32>, Group<i16>) = Default::default();
    for (index, direction) in Direction::ALL.into_iter().enumerate() {
        let line = &lines[index][point.line(direction)];
        for (lane, link) in clip(&site.links[index]).into_iter().enumerate() {
            pairs[lane] += i32::from(link) * i32::from(line[lane] - link);
            links[lane] += link;
        }
    }
    // Each of a pair's two points has half of it.
    let share = |pairs: i32| pairs >> (POOL_SHIFTS[PAIRS] + 1);
    [
        clip(&site.forks[0]),
        clip(&site.forks[1]),
        pairs.map(|pairs| share(pairs).clamp(i16::MIN.into(), i16::MAX.into()) as i16),
        links.map(|links| links >> POOL_SHIFTS[LINKS]),
    ]
}

pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}
