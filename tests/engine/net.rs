//! The evaluator against a recount, and its SIMD paths against the portable one.

use rand::{RngExt, seq::IteratorRandom};
use tengen::internals::{
    RULES,
    game::{Point, Position, Rule, Square},
    net::{Evaluation, Evaluator, Net, Shape, Weights, simd::Isa},
};

use crate::{cases, oracle, patterns::any_tangle, position, rng};

const VERSION_3: &[u8] = include_bytes!("../stored/v3.net");
const VERSION_4: &[u8] = include_bytes!("../stored/v4.net");

fn outputs(evaluator: &mut Evaluator, position: &Position) -> (Evaluation, Vec<(Point, i32)>) {
    let hidden = evaluator.hidden(position.to_move);
    (evaluator.evaluation(&hidden), evaluator.policy(&hidden, position.points_with(Square::Empty)))
}

/// Plays and undoes at random on each instruction set, asking only now and then, and
/// compares with a fresh portable evaluator.
fn assert_lazy_simd_equals_portable_recount(weights: &Weights) {
    for (rule, isa) in Isa::available().flat_map(|isa| RULES.map(|rule| (rule, isa))) {
        let [fast, plain] = [isa, Isa::PORTABLE].map(|isa| Net::with_isa(weights, rule, isa));
        for seed in cases(12) {
            let rng = &mut rng(seed);
            let mut history = vec![any_tangle(rule, rng)];
            let mut evaluator = Evaluator::new(&fast, &history[0]);
            for _ in 0..80 {
                let position = history.last().unwrap();
                match position.points_with(Square::Empty).choose(rng) {
                    Some(point) if history.len() == 1 || rng.random_bool(0.6) => {
                        evaluator.play(point, position.to_move);
                        history.push(oracle::after(position, point));
                    }
                    _ => {
                        evaluator.undo();
                        history.pop();
                    }
                }
                if rng.random_bool(0.4) {
                    let position = history.last().unwrap();
                    assert_eq!(
                        outputs(&mut evaluator, position),
                        outputs(&mut Evaluator::new(&plain, position), position),
                        "{isa:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn incremental_simd_equals_a_portable_recount() {
    assert_lazy_simd_equals_portable_recount(&Weights::embedded());
    assert_lazy_simd_equals_portable_recount(&Weights::from_bytes(VERSION_4).unwrap());
}

#[test]
fn the_paths_agree_even_where_sums_overflow() {
    let (mut weights, mut rng) = (Weights::zeroed(Shape::SMALLEST), rng(1));
    weights.rows.as_flattened_mut().fill_with(|| rng.random_range(-40.0..40.0));
    assert_lazy_simd_equals_portable_recount(&weights);
}

#[test]
fn a_mirrored_position_has_the_same_value() {
    let net = Net::new(&Weights::embedded(), Rule::Renju);
    let [one, other] = ["h8i9h11b2c2", "h8i9k8b2b3"].map(|moves| position(Rule::Renju, moves));
    assert_eq!(
        outputs(&mut Evaluator::new(&net, &one), &one).0,
        outputs(&mut Evaluator::new(&net, &other), &other).0
    );
}

#[test]
fn stored_nets_say_what_they_always_did() {
    let position = position(Rule::Renju, "h8i9h11g9h9h10j7");
    let answers = [VERSION_3, VERSION_4].map(|bytes| {
        let weights = Weights::from_bytes(bytes).unwrap();
        let net = Net::new(&weights, Rule::Renju);
        let (Evaluation { value, fall, rise }, policy) =
            outputs(&mut Evaluator::new(&net, &position), &position);
        let total: i32 = policy.iter().map(|(_, logit)| logit).sum();
        format!("{}: {value} {fall} {rise} {total}", weights.shape())
    });
    assert_eq!(answers, ["32x32x32: 834 -154 601 -278000", "64x64x64: -46 206 194 13079"]);
}

#[test]
fn a_net_survives_being_stored() {
    let weights = Weights::embedded();
    let again = Weights::from_bytes(&weights.to_bytes()).unwrap();
    let pairs = weights.rows.as_flattened().iter().zip(again.rows.as_flattened());
    assert!(pairs.map(|(one, other)| (one - other).abs()).all(|error| error < 1e-5));
}

#[test]
fn a_damaged_net_is_refused_with_the_cause() {
    let bytes = Weights::embedded().to_bytes();
    let error = |bytes: &[u8]| Weights::from_bytes(bytes).err().unwrap().to_string();
    let patched =
        |at: usize, patch: &[u8]| [&bytes[..at], patch, &bytes[at + patch.len()..]].concat();
    assert_eq!(error(b""), "it is not a Tengen net");
    assert!(error(&bytes[..5000]).starts_with("it is damaged"));
    assert!(error(&patched(8, &[99])).contains("version 99"));
    assert!(error(&bytes[..14]).starts_with("it is damaged"));
    assert!(error(&patched(12, &[33])).contains("its shape"));
    assert!(error(&patched(12, &[160])).starts_with("it is damaged"));
    assert!(error(&patched(24, &f32::NAN.to_le_bytes())).contains("row 0"));
}
