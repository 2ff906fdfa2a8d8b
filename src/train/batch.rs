//! A batch of boards, read as patterns, with those patterns' values and gradients.
//!
//! Training is bound by cache misses. So the boards are all read first, and the patterns that they
//! use are composed in one sweep into a table with no gaps.

use super::{
    lanes::{Four, Lanes},
    samples::Sample,
};
use crate::{
    game::{Color, Direction, League, Point, Position},
    net::{
        Weights,
        patterns::{self, PATTERNS, Patterns},
        weights::{Recipe, add_row, recipes},
    },
    pattern::Lines,
};

/// A point that differs from the empty board, or that the policy ranks. The others cancel out.
#[derive(Clone, Copy, Default)]
pub struct Site {
    pub point: Point,
    /// Which of `Boards::blanks` this point is on the empty board.
    pub blank: u16,
    pub patterns: [u16; 4],
}

/// One league's boards. It is used again for each batch, since fresh memory is slow.
pub struct Boards {
    empty_lines: Lines,
    empty_sites: Vec<Site>,
    /// The few kinds of point on the empty board, each as its patterns in order.
    pub blanks: Vec<[u16; 4]>,
    /// A board's worth of room for each sample, and how much of it is filled.
    sites: Vec<Site>,
    site_counts: Vec<usize>,
}

impl Boards {
    pub fn new(league: League) -> Self {
        let empty_lines = Lines::new(&Position::new(league.rule, league.size));
        let mut blanks = Vec::new();
        let site = |point| {
            let patterns = patterns_at(&PATTERNS, &empty_lines, point);
            let mut kind = patterns;
            kind.sort_unstable();
            let blank = blanks.iter().position(|&known| known == kind).unwrap_or_else(|| {
                blanks.push(kind);
                blanks.len() - 1
            });
            Site { point, blank: blank as u16, patterns }
        };
        let empty_sites = league.size.points().map(site).collect();
        Self { empty_lines, empty_sites, blanks, sites: Vec::new(), site_counts: Vec::new() }
    }

    /// Reads the samples' boards, and returns the patterns in use.
    #[inline(always)]
    pub fn read(&mut self, samples: &[&Sample]) -> Vec<u16> {
        let (area, numbers) = (self.empty_sites.len(), &*PATTERNS);
        let mut is_used = [false; patterns::COUNT];
        self.sites.resize(samples.len() * area, Site::default());
        self.site_counts.clear();
        for (sample, sites) in samples.iter().zip(self.sites.chunks_mut(area)) {
            let mut lines = self.empty_lines.clone();
            for (number, &point) in sample.moves().iter().enumerate() {
                lines.toggle(point, Color::of_move(number));
            }
            let mut count = 0;
            for empty in &self.empty_sites {
                let patterns = patterns_at(numbers, &lines, empty.point);
                patterns.iter().for_each(|&id| is_used[usize::from(id)] = true);
                sites[count] = Site { patterns, ..*empty };
                let matters = (patterns != empty.patterns) | sample.choices.contains(empty.point);
                count += usize::from(matters);
            }
            self.site_counts.push(count);
        }
        self.blanks.as_flattened().iter().for_each(|&id| is_used[usize::from(id)] = true);
        (0..patterns::COUNT as u16).filter(|&id| is_used[usize::from(id)]).collect()
    }

    pub fn sites(&self, sample: usize) -> &[Site] {
        &self.sites[sample * self.empty_sites.len()..][..self.site_counts[sample]]
    }
}

#[inline(always)]
fn patterns_at(patterns: &Patterns, lines: &Lines, point: Point) -> [u16; 4] {
    let mut ids = [0; 4];
    Direction::unrolled(
        #[inline(always)]
        |direction| {
            ids[direction as usize] = patterns.code(lines.strip(point, direction)).id(direction)
        },
    );
    ids
}

/// The values of the patterns that a batch uses, and their gradients.
pub struct Table {
    recipes: Vec<[Recipe; 2]>,
    used: Vec<u16>,
    /// By pattern number: its place in `used`.
    places: Vec<u16>,
    values: Vec<Four>,
    gradients: Vec<Four>,
}

impl Table {
    pub fn new(league: League) -> Self {
        Self {
            recipes: recipes(league.rule).collect(),
            used: Vec::new(),
            places: vec![0; patterns::COUNT],
            values: Vec::new(),
            gradients: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn compose(&mut self, weights: &Weights, used: Vec<u16>) {
        self.values.clear();
        for (place, &id) in used.iter().enumerate() {
            self.places[usize::from(id)] = place as u16;
            let [black, white] = &self.recipes[usize::from(id)];
            self.values.push(Lanes::from_views(&[weights.view(black), weights.view(white)]));
        }
        self.gradients.clear();
        self.gradients.resize(used.len(), [Lanes::ZERO; 4]);
        self.used = used;
    }

    #[inline(always)]
    pub fn values(&self, id: u16) -> &Four {
        &self.values[usize::from(self.places[usize::from(id)])]
    }

    #[inline(always)]
    pub fn gradient(&mut self, id: u16) -> &mut Four {
        &mut self.gradients[usize::from(self.places[usize::from(id)])]
    }

    /// Hands the patterns' gradients on to the rows they were made of.
    #[inline(always)]
    pub fn distribute(&self, gradient: &mut Weights) {
        for (&id, d_values) in self.used.iter().zip(&self.gradients) {
            let d_views = Lanes::to_views(d_values);
            for (recipe, d_view) in self.recipes[usize::from(id)].iter().zip(&d_views) {
                for &row in &recipe.rows {
                    add_row(&mut gradient.rows[usize::from(row)], d_view);
                }
            }
        }
    }
}
