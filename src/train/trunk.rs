//! The per-point half of the net in floating point: from patterns to the points' values, their
//! pool and their peaks, and backwards.

use super::{
    batch::{Site, View},
    embeddings::Embeddings,
    lanes::{Four, Lanes, add_scaled, dot, sum},
};
use crate::{
    game::Direction,
    net::{
        focus::{FOCI, Foci},
        groups::{ACROSS, ALONG, FORK_GROUPS, LINKS, PAIRS},
        sums::LINES,
    },
};

/// How many sites ahead their patterns are asked for.
const LOOK_AHEAD: usize = 6;

type Forks = [Lanes; FORK_GROUPS];
/// A sum for each line in each direction.
type LineSums = [[Lanes; LINES]; 4];

/// One board's forward pass.
pub struct Trunk {
    /// By site.
    pub values: Vec<Four>,
    /// For each focus, the greatest of each value among its sites.
    pub peaks: Foci<Four>,
    d_values: Vec<Four>,
    links: Vec<Four>,
    lines: LineSums,
    /// By kind of blank: its forks, and how many of the sites are of that kind.
    blanks: Vec<(Forks, f32)>,
}

impl Trunk {
    pub fn new() -> Self {
        let lines = [[Lanes::ZERO; LINES]; 4];
        Self {
            values: Vec::new(),
            peaks: [[Lanes::ZERO; 4]; FOCI],
            d_values: Vec::new(),
            links: Vec::new(),
            lines,
            blanks: Vec::new(),
        }
    }

    /// Returns the pool, and sets `peaks`.
    #[inline(always)]
    pub fn forward(&mut self, table: &Embeddings, View { sites, blanks, .. }: View) -> Four {
        self.values.clear();
        self.links.clear();
        self.blanks.clear();
        self.lines = [[Lanes::ZERO; LINES]; 4];
        for &patterns in blanks {
            self.blanks.push((forks(table, patterns), 0.0));
        }
        for (number, site) in sites.iter().enumerate() {
            table.prefetch_values(sites.get(number + LOOK_AHEAD).unwrap_or(site).patterns);
            let ([first, second], links) = (forks(table, site.patterns), links(table, site));
            add_to_lines(&mut self.lines, site, &links);
            self.values.push([first, second, Lanes::ZERO, sum(links) * 0.5]);
            self.links.push(links);
            self.blanks[usize::from(site.blank)].1 += 1.0;
        }
        let mut pool = [Lanes::ZERO; 4];
        self.peaks = [pool; FOCI];
        for ((site, links), values) in sites.iter().zip(&self.links).zip(&mut self.values) {
            values[PAIRS] = dot(links, &rest_of_lines(&self.lines, site, links)) * 0.5;
            add_scaled(&mut pool, values, 1.0);
            for focus in site.foci() {
                let ([a, b, c, d], [e, f, g, h]) = (self.peaks[focus], *values);
                self.peaks[focus] = [a.max(e), b.max(f), c.max(g), d.max(h)];
            }
        }
        for &([first, second], count) in &self.blanks {
            add_scaled(&mut pool, &[first, second, Lanes::ZERO, Lanes::ZERO], -count);
        }
        pool
    }

    /// Adds to the patterns' gradients, given the pool's, the peaks', and that of each site's dot
    /// product with the query.
    #[inline(always)]
    pub fn backward(
        &mut self,
        table: &mut Embeddings,
        View { sites, blanks, .. }: View,
        (d_pool, mut d_peaks): (&Four, Foci<Four>),
        (query, d_moves): (&Four, &[f32]),
    ) {
        // A link also counts in the pairs of every other point on its line.
        let mut pulls = [[Lanes::ZERO; LINES]; 4];
        self.d_values.clear();
        for (number, site) in sites.iter().enumerate() {
            let mut d_values = *d_pool;
            add_scaled(&mut d_values, query, d_moves[number]);
            // Of the sites that share a peak, only the first answers for it.
            for focus in site.foci() {
                let (values, peaks) = (&self.values[number], &self.peaks[focus]);
                for group in 0..4 {
                    d_values[group] +=
                        d_peaks[focus][group].take_reached(values[group], peaks[group]);
                }
            }
            add_to_lines(&mut pulls, site, &times(&self.links[number], d_values[PAIRS]));
            self.d_values.push(d_values);
        }
        for (number, site) in sites.iter().enumerate() {
            table.prefetch_gradients(sites.get(number + LOOK_AHEAD).unwrap_or(site).patterns);
            let (values, links, d_values) =
                (&self.values[number], &self.links[number], self.d_values[number]);
            let mut d_links = rest_of_lines(&pulls, site, &times(links, d_values[PAIRS]));
            let partners = rest_of_lines(&self.lines, site, links);
            for (line, d_link) in d_links.iter_mut().enumerate() {
                let slope = *d_link + partners[line] * d_values[PAIRS] + d_values[LINKS];
                *d_link = (slope * 0.5).unless_clipped(links[line]);
            }
            let d_forks = through_forks([values[0], values[1]], &d_values);
            add_gradient(table, site.patterns, d_forks, &d_links);
        }
        for (&patterns, &(forks, count)) in blanks.iter().zip(&self.blanks) {
            let [first, second] = through_forks(forks, d_pool);
            add_gradient(table, patterns, [first * -count, second * -count], &[Lanes::ZERO; 4]);
        }
    }
}

#[inline(always)]
fn group_sum(table: &Embeddings, [a, b, c, d]: [u16; 4], group: usize) -> Lanes {
    (table.values(a)[group] + table.values(b)[group])
        + (table.values(c)[group] + table.values(d)[group])
}

#[inline(always)]
fn forks(table: &Embeddings, patterns: [u16; 4]) -> Forks {
    [group_sum(table, patterns, 0).clip(), group_sum(table, patterns, 1).clip()]
}

#[inline(always)]
fn links(table: &Embeddings, site: &Site) -> Four {
    let mut links = [group_sum(table, site.patterns, ACROSS); 4];
    for (link, id) in links.iter_mut().zip(site.patterns) {
        *link = (*link - table.values(id)[ACROSS] + table.values(id)[ALONG]).clip();
    }
    links
}

#[inline(always)]
fn through_forks(forks: Forks, d_values: &Four) -> Forks {
    [d_values[0].unless_clipped(forks[0]), d_values[1].unless_clipped(forks[1])]
}

/// Passes a point's gradient to its four patterns.
#[inline(always)]
fn add_gradient(
    table: &mut Embeddings,
    patterns: [u16; 4],
    [first, second]: Forks,
    d_links: &Four,
) {
    let d_total = sum(*d_links);
    for (id, &d_link) in patterns.into_iter().zip(d_links) {
        add_scaled(table.gradient(id), &[first, second, d_total - d_link, d_link], 1.0);
    }
}

#[inline(always)]
fn times(&[a, b, c, d]: &Four, factor: Lanes) -> Four {
    [a * factor, b * factor, c * factor, d * factor]
}

#[inline(always)]
fn add_to_lines(lines: &mut LineSums, site: &Site, shares: &Four) {
    // As a loop, this and the next are compiled to slow gathers.
    Direction::unrolled(
        #[inline(always)]
        |direction| {
            lines[direction as usize][site.point.line(direction)] += shares[direction as usize];
        },
    );
}

/// The sums of a site's four lines, without its own shares.
#[inline(always)]
fn rest_of_lines(lines: &LineSums, site: &Site, shares: &Four) -> Four {
    let mut rest = *shares;
    Direction::unrolled(
        #[inline(always)]
        |direction| {
            let index = direction as usize;
            rest[index] = lines[index][site.point.line(direction)] - shares[index];
        },
    );
    rest
}
