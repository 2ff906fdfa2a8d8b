//! A net of one shape, made from a net of another.

use std::ops::Range;

use rand::{Rng, RngExt};

use crate::{
    jobs::shard::item_rng,
    net::{Shape, Weights, shape::Dense, weights::Row},
};

/// What parts a new trunk from the one that it copies.
const TRUNK_NOISE: f32 = 0.05;
/// A new hidden value's weights, times the root of their number.
const LAYER_NOISE: f32 = 1.2;

/// Nothing listens to the new parts yet, so a net that only grows plays just as it did. One that
/// shrinks loses the parts that it has no room for, and needs the old net as a teacher.
pub fn reshaped(old: &Weights, shape: Shape, seed: u64) -> Weights {
    let (was, mut new, rng) = (old.shape(), Weights::zeroed(shape), &mut item_rng(seed, 0));
    let mut copy_trunks = |new_rows: Range<usize>, old_rows: Range<usize>, noise: f32| {
        let rows = new.rows[new_rows].chunks_mut(shape.trunks());
        for (rows, old_rows) in rows.zip(old.rows[old_rows].chunks(was.trunks())) {
            rows.iter_mut().zip(old_rows.iter().cycle()).for_each(|(row, old)| *row = *old);
            add_noise(rows.get_mut(was.trunks()..).unwrap_or_default(), noise, rng);
        }
    };
    copy_trunks(shape.pattern_rows(), was.pattern_rows(), 0.0);
    copy_trunks(shape.window_rows(), was.window_rows(), TRUNK_NOISE);
    for (start, old_start) in shape.blocks().zip(was.blocks()) {
        let classes = |start: usize, shape: Shape| start..start + shape.class_rows().end;
        copy_trunks(classes(start, shape), classes(old_start, was), TRUNK_NOISE);
    }

    for (start, old_start) in shape.blocks().zip(was.blocks()) {
        let (block, old_block) = (&mut new.rows[start..], &old.rows[old_start..]);
        copy_weights(&mut block[shape.output_rows()], &old_block[was.output_rows()]);
        for (layer, old_layer) in shape.layers().zip(was.layers()) {
            for strip in 0..layer.strips.min(old_layer.strips) {
                copy_weights(&mut block[layer.strip(strip)], &old_block[old_layer.strip(strip)]);
            }
        }
    }
    let shared = &mut new.rows[shape.shared_rows()];
    for layer in [Shape::first_layer, Shape::second_layer] {
        let (layer @ Dense { inputs, .. }, old_layer) = (layer(shape), layer(was));
        for strip in old_layer.strips..layer.strips {
            add_noise(&mut shared[layer.strip(strip)], LAYER_NOISE / (inputs as f32).sqrt(), rng);
        }
    }
    new
}

/// The weights of the inputs that both have, and the last row, which is the bias.
fn copy_weights(new: &mut [Row], old: &[Row]) {
    let common = new.len().min(old.len()) - 1;
    new[..common].copy_from_slice(&old[..common]);
    new[new.len() - 1] = old[old.len() - 1];
}

fn add_noise(rows: &mut [Row], spread: f32, rng: &mut impl Rng) {
    rows.as_flattened_mut()
        .iter_mut()
        .for_each(|value| *value += rng.random_range(-spread..=spread));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::{Engine, bench},
        net::Nets,
    };

    #[test]
    fn a_grown_net_plays_as_before_and_shrinks_back() {
        let narrow = Nets::Embedded.general();
        let widths = narrow.shape().widths().map(|width| width + 32);
        let wide = reshaped(&narrow, Shape::new(widths).unwrap(), 1);
        assert!(reshaped(&wide, narrow.shape(), 2) == *narrow);
        let [before, after] = [narrow, wide.into()].map(|weights| {
            let mut engine = Engine::new(Nets::One(weights), 1 << 20);
            engine.set_threads(1).unwrap();
            bench::run(&mut engine, 7, |_, _| {}).unwrap().0
        });
        assert_eq!(before, after);
    }
}
