//! Generation zero: hand-set threat scores, written as a net.
//!
//! Two channels carry the scores to the value and the policy. The others start unheard, ready
//! for training.

use rand::RngExt;

use crate::{
    game::Square,
    jobs::shard::item_rng,
    net::{
        Shape, WIDTH, Weights,
        groups::{ACROSS, ALONG, HALF},
        patterns::SLANTS,
        shape::OUTPUTS,
    },
    pattern::Class,
};

/// The sum of a point's line scores, and the part of that sum that only a fork reaches.
const LINES: usize = 0;
const FORKS: usize = 1;
const FORK_THRESHOLD: f32 = 0.6;
/// Lifts the score clear of the hidden layers' floor at zero.
const LIFT: f32 = 4.0;
const SWING: f32 = 1.0;
/// Each link starts out lit where a move makes the first class across a line, and the second along it.
const LINK_SEEDS: [[Class; 2]; HALF] = {
    use Class::*;
    [
        [OpenTwo, OpenOne],
        [Three, OpenOne],
        [Four, OpenOne],
        [OpenTwo, OpenTwo],
        [OpenThree, Two],
        [Three, OpenTwo],
        [Four, OpenTwo],
        [OpenThree, OpenOne],
    ]
};

fn line_score(class: Class) -> f32 {
    match class {
        Class::Dead | Class::One | Class::Foul => 0.0,
        Class::OpenOne => 0.02,
        Class::Two => 0.05,
        Class::OpenTwo => 0.12,
        Class::Three => 0.25,
        Class::OpenThree => 0.45,
        Class::Four => 0.5,
        Class::OpenFour => 1.2,
        Class::Five => 3.0,
    }
}

pub fn hand_set_weights() -> Weights {
    let shape = Shape::SMALLEST;
    let [first, second] = [shape.first_layer(), shape.second_layer()].map(|layer| layer.strip(0));
    let (mut weights, evaluation) = (Weights::zeroed(shape), shape.output_rows());
    let mut rng = item_rng(0, 0);
    let mut randomise = |rows: &mut [[f32; WIDTH]], spread: f32| {
        for row in rows {
            row[FORKS + 1..].fill_with(|| rng.random_range(-spread..spread));
        }
    };
    randomise(&mut weights.rows[shape.window_rows()], 0.05);
    let shared = &mut weights.rows[shape.shared_rows()];
    randomise(&mut shared[shape.class_rows()], 0.2);
    randomise(&mut shared[first.clone()], 0.15);
    randomise(&mut shared[second.clone()], 0.25);

    for (slant, own) in (0..SLANTS).flat_map(|slant| Class::ALL.map(|own| (slant, own))) {
        for enemy in Class::ALL {
            let row = &mut shared[shape.class_row(slant, Square::Empty as usize, own, enemy)];
            row[LINES] = line_score(own);
            row[FORKS] = line_score(own) - FORK_THRESHOLD / 4.0;
            for (link, [across, along]) in LINK_SEEDS.into_iter().enumerate() {
                row[ACROSS * HALF + link] = if own >= across { 0.6 } else { 0.0 };
                row[ALONG * HALF + link] = if own >= along { -0.15 } else { -0.65 };
            }
        }
    }
    // The mover's threats count for more than the enemy's.
    for (view, (worth, urgency)) in [(3.0, 3.0), (-2.2, 2.2)].into_iter().enumerate() {
        for channel in [LINES, FORKS] {
            shared[first.start + view * WIDTH + channel][0] = worth;
            shared[shape.query_layer().strip(view).end - 1][channel] = urgency;
        }
    }
    shared[first.end - 1][0] = LIFT;
    shared[second.start][0] = 1.0;
    shared[evaluation.start][0] = 1.0;
    shared[evaluation.end - 1][..OUTPUTS].copy_from_slice(&[-LIFT, SWING, SWING, 0.0]);
    weights
}
