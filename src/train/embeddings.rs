//! One trunk's values for the patterns that a batch uses, and their gradients.

use super::lanes::{Four, Lanes};
use crate::net::{
    Weights,
    memory::{prefetch, roomy},
    patterns,
    weights::{Recipe, add_row},
};

pub struct Embeddings {
    values: Vec<Four>,
    gradients: Vec<Four>,
}

impl Embeddings {
    pub fn new() -> Self {
        Self { values: roomy(patterns::COUNT), gradients: roomy(patterns::COUNT) }
    }

    #[inline(always)]
    pub fn compose(
        &mut self,
        weights: &Weights,
        trunk: usize,
        recipes: &[[Recipe; 2]],
        used: &[u16],
    ) {
        self.values.clear();
        for &id in used {
            let [black, white] = &recipes[usize::from(id)];
            self.values
                .push(Lanes::from_views(&[weights.view(black, trunk), weights.view(white, trunk)]));
        }
        self.gradients.clear();
        self.gradients.resize(used.len(), [Lanes::ZERO; 4]);
    }

    #[inline(always)]
    pub fn values(&self, place: u16) -> &Four {
        &self.values[usize::from(place)]
    }

    #[inline(always)]
    pub fn gradient(&mut self, place: u16) -> &mut Four {
        &mut self.gradients[usize::from(place)]
    }

    #[inline(always)]
    pub fn prefetch_values(&self, places: [u16; 4]) {
        prefetch_all(&self.values, places);
    }

    #[inline(always)]
    pub fn prefetch_gradients(&self, places: [u16; 4]) {
        prefetch_all(&self.gradients, places);
    }

    /// Hands the patterns' gradients on to the rows they were made of.
    #[inline(always)]
    pub fn distribute(
        &self,
        gradient: &mut Weights,
        trunk: usize,
        recipes: &[[Recipe; 2]],
        used: &[u16],
    ) {
        for (&id, d_values) in used.iter().zip(&self.gradients) {
            let d_views = Lanes::to_views(d_values);
            for (recipe, d_view) in recipes[usize::from(id)].iter().zip(&d_views) {
                for &row in &recipe.rows {
                    add_row(&mut gradient.rows[row as usize + trunk], d_view);
                }
            }
        }
    }
}

#[inline(always)]
fn prefetch_all(table: &[Four], places: [u16; 4]) {
    for place in places {
        let groups = table.as_ptr().wrapping_add(place.into()).cast::<Lanes>();
        (0..4).for_each(|group| prefetch(groups.wrapping_add(group)));
    }
}
