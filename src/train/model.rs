//! The whole net in floating point, forwards and backwards, one board of a batch at a time.

use std::{collections::BTreeMap, hint::black_box};

use super::{
    batch::{Batch, View},
    embeddings::Embeddings,
    head::{Head, Pair, ZERO},
    lanes::{self, Four, Lanes},
    trunk::Trunk,
};
use crate::{
    game::{Color, Rule},
    net::{
        Shape, Weights,
        focus::Focus,
        shape::OUTPUTS,
        weights::{Recipe, Row, add_row, recipes},
    },
};

pub struct Model {
    shape: Shape,
    recipes: BTreeMap<Rule, Vec<[Recipe; 2]>>,
    trunks: Vec<(Embeddings, Trunk)>,
    head: Head,
    /// By the colour to move.
    blocks: [Vec<Row>; 2],
    d_blocks: [Vec<Row>; 2],
    /// The sites that are choices, and the policy's logit for each.
    choices: Vec<usize>,
    pub logits: Vec<f32>,
    d_sites: Vec<f32>,
}

impl Model {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            recipes: BTreeMap::new(),
            trunks: (0..shape.trunks()).map(|_| (Embeddings::new(), Trunk::new())).collect(),
            head: Head::new(shape),
            blocks: Default::default(),
            d_blocks: Default::default(),
            choices: Vec::new(),
            logits: Vec::new(),
            d_sites: Vec::new(),
        }
    }

    /// Adds up the rows that a batch needs.
    #[inline(always)]
    pub fn prepare(&mut self, weights: &Weights, rule: Rule, batch: &Batch) {
        let recipes =
            self.recipes.entry(rule).or_insert_with(|| recipes(rule, self.shape).collect());
        for (number, (table, _)) in self.trunks.iter_mut().enumerate() {
            table.compose(weights, number, recipes, &batch.used);
        }
        self.blocks = Color::BOTH.map(|color| weights.block(rule, color));
        self.d_blocks = Color::BOTH.map(|_| vec![ZERO; self.shape.block_length()]);
    }

    /// Returns the value, its fall, its rise and the draw, in logits, and sets `logits`.
    #[inline(always)]
    pub fn forward(&mut self, view: View) -> [f32; OUTPUTS] {
        let foci = view.sites.iter().fold(0, |foci, site| foci | site.foci);
        self.head.present.clear();
        self.head.present.extend(Focus::ALL.iter().filter(|&&focus| foci >> focus as u8 & 1 != 0));
        for (number, (table, trunk)) in self.trunks.iter_mut().enumerate() {
            self.head.pools[number] = for_head(&trunk.forward(table, view), view.mover);
            for (pairs, peaks) in self.head.peaks.iter_mut().zip(&trunk.peaks) {
                pairs[number] = for_head(peaks, view.mover);
            }
        }
        let evaluation = self.head.forward(&self.blocks[view.mover as usize]);
        self.choices.clear();
        self.choices.extend((0..view.sites.len()).filter(|&site| view.sites[site].is_choice));
        self.logits.clear();
        self.logits.resize(self.choices.len(), 0.0);
        for ((_, trunk), &query) in self.trunks.iter().zip(&self.head.queries) {
            let query = for_board(query, view.mover);
            for (logit, &site) in self.logits.iter_mut().zip(&self.choices) {
                *logit += lanes::dot(&trunk.values[site], &query).total();
            }
        }
        evaluation
    }

    /// Follows `forward`, once `logits` have been replaced by their gradients.
    #[inline(always)]
    pub fn backward(&mut self, view: View, d_evaluation: [f32; OUTPUTS]) {
        self.d_sites.clear();
        self.d_sites.resize(view.sites.len(), 0.0);
        for ((_, trunk), d_pair) in self.trunks.iter().zip(&mut self.head.d_queries) {
            let mut d_query = [Lanes::ZERO; 4];
            for (&d_logit, &site) in self.logits.iter().zip(&self.choices) {
                lanes::add_scaled(&mut d_query, &trunk.values[site], d_logit);
                self.d_sites[site] = d_logit;
            }
            *d_pair = for_head(&d_query, view.mover);
        }
        let side = view.mover as usize;
        self.head.backward(&self.blocks[side], &mut self.d_blocks[side], d_evaluation);
        for (number, (table, trunk)) in self.trunks.iter_mut().enumerate() {
            let d_pool = for_board(self.head.d_pools[number], view.mover);
            let query = for_board(self.head.queries[number], view.mover);
            let d_peaks =
                self.head.d_peaks.each_ref().map(|pairs| for_board(pairs[number], view.mover));
            trunk.backward(table, view, (&d_pool, d_peaks), (&query, &self.d_sites));
        }
    }

    /// Adds all that `backward` has found since `prepare`.
    #[inline(always)]
    pub fn add_gradient(&self, gradient: &mut Weights, rule: Rule, batch: &Batch) {
        for (number, (table, _)) in self.trunks.iter().enumerate() {
            table.distribute(gradient, number, &self.recipes[&rule], &batch.used);
        }
        for (color, d_block) in Color::BOTH.into_iter().zip(&self.d_blocks) {
            for start in self.shape.blocks_of(rule, color) {
                let rows = gradient.rows[start..].iter_mut();
                rows.zip(d_block).for_each(|(sum, row)| add_row(sum, row));
            }
        }
    }
}

/// The `black_box` here and in `for_board` keeps the shuffles out of the loops over sites.
#[inline(always)]
fn for_head(groups: &Four, mover: Color) -> Pair {
    let mut views = Lanes::to_views(black_box(groups));
    views.swap(0, mover as usize);
    views
}

#[inline(always)]
fn for_board(mut views: Pair, mover: Color) -> Four {
    views.swap(0, mover as usize);
    black_box(Lanes::from_views(&views))
}
