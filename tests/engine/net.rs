//! The evaluator against a recount, and its SIMD paths against the portable one.

use rand::{RngExt, seq::IteratorRandom};
use tengen::internals::{
    RULES,
    game::{Point, Position, Rule, Square},
    net::{Evaluation, Evaluator, Net, Nets, Shape, Weights, focus::Focus, simd::Isa},
    pattern::Board,
};

use crate::{cases, oracle, patterns::any_tangle, position, rng};

const VERSION_3: &[u8] = include_bytes!("../stored/v3.net");
const VERSION_4: &[u8] = include_bytes!("../stored/v4.net");
const VERSION_5: &[u8] = include_bytes!("../stored/v5.net");
const VERSION_6: &[u8] = include_bytes!("../stored/v6.net");

type Outputs = ((Evaluation, i32), Vec<(Point, i32)>);

fn outputs(evaluator: &mut Evaluator, board: &Board) -> Outputs {
    let hidden = evaluator.hidden(board);
    (evaluator.outputs(&hidden), evaluator.policy(&hidden, board.empty_points().iter()))
}

fn outputs_at_root(net: &Net, position: &Position) -> Outputs {
    outputs(&mut Evaluator::new(net, position), &Board::new(position))
}

/// Plays and undoes at random on each instruction set, asking only now and then, and
/// compares with a fresh portable evaluator.
fn assert_lazy_simd_equals_portable_recount(weights: &Weights) {
    for (rule, isa) in Isa::available().flat_map(|isa| RULES.map(|rule| (rule, isa))) {
        let [fast, plain] = [isa, Isa::PORTABLE].map(|isa| Net::with_isa(weights, rule, isa));
        for seed in cases(12) {
            let rng = &mut rng(seed);
            let mut history = vec![any_tangle(rule, rng)];
            let (mut evaluator, mut board) =
                (Evaluator::new(&fast, &history[0]), Board::new(&history[0]));
            for _ in 0..80 {
                let position = history.last().unwrap();
                match position.points_with(Square::Empty).choose(rng) {
                    Some(point) if history.len() == 1 || rng.random_bool(0.6) => {
                        evaluator.play(point, position.to_move);
                        board.play(point);
                        history.push(oracle::after(position, point));
                    }
                    _ => {
                        evaluator.undo();
                        board.undo();
                        history.pop();
                    }
                }
                if rng.random_bool(0.4) {
                    let fresh = &mut Evaluator::new(&plain, history.last().unwrap());
                    assert_eq!(outputs(&mut evaluator, &board), outputs(fresh, &board), "{isa:?}");
                }
            }
        }
    }
}

#[test]
fn incremental_simd_equals_a_portable_recount() {
    assert_lazy_simd_equals_portable_recount(&Nets::Embedded.general());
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
    let net = Net::new(&Nets::Embedded.general(), Rule::Renju);
    let [one, other] = ["h8i9h11b2c2", "h8i9k8b2b3"].map(|moves| position(Rule::Renju, moves));
    assert_eq!(outputs_at_root(&net, &one).0, outputs_at_root(&net, &other).0);
}

#[test]
fn only_caro_has_an_embedded_net_of_its_own_and_a_file_plays_every_rule() {
    let [general, caro] = ["tengen", "caro"].map(|name| {
        let path = format!("{}/nets/{name}.net", env!("CARGO_MANIFEST_DIR"));
        Nets::load(Some(path.as_ref())).unwrap()
    });
    for rule in RULES {
        let position = position(rule, "h8i9h11g9h9h10j7");
        let [embedded, general, caro] = [&Nets::Embedded, &general, &caro]
            .map(|nets| outputs_at_root(&nets.compile(rule), &position));
        assert_ne!(general, caro, "{rule}");
        let is_caro = matches!(rule, Rule::Caro | Rule::CaroOverline);
        assert_eq!(embedded, if is_caro { caro } else { general }, "{rule}");
    }
}

#[test]
fn the_foci_are_the_last_moves_the_fours_and_the_defences() {
    let mut board = Board::new(&position(Rule::Freestyle, "a1h8b1i8c1"));
    let foci = |board: &Board| {
        Focus::ALL.map(|focus| {
            let mut points = Vec::new();
            focus.for_each_point(board, |point| points.push(point.to_string()));
            points.sort();
            points.join(" ")
        })
    };
    assert_eq!(foci(&board), ["", "", "", "d1 e1", ""]);
    board.play("j8".parse().unwrap());
    assert_eq!(foci(&board), ["j8", "", "d1 e1", "f8 g8 k8 l8", "g8 k8"]);
    board.play("g8".parse().unwrap());
    assert_eq!(foci(&board), ["g8", "j8", "k8 l8", "d1 e1", ""]);
}

#[test]
fn stored_nets_say_what_they_always_did() {
    let position = position(Rule::Renju, "h8i9h11g9h9h10j7");
    let answers = [VERSION_3, VERSION_4, VERSION_5, VERSION_6].map(|bytes| {
        let weights = Weights::from_bytes(bytes).unwrap();
        let net = Net::new(&weights, Rule::Renju);
        let ((Evaluation { value, fall, rise }, draw), policy) = outputs_at_root(&net, &position);
        let total: i32 = policy.iter().map(|(_, logit)| logit).sum();
        format!("{}: {value} {fall} {rise} {total} {draw}", weights.shape())
    });
    assert_eq!(
        answers,
        [
            "32x32x32: 834 -154 601 -278000 0",
            "64x64x64: -46 206 194 13079 0",
            "32x32x32: 737 -11 604 -296640 19",
            "32x32x32: 694 29 602 -284073 -953"
        ]
    );
}

#[test]
fn a_net_survives_being_stored() {
    let weights = Nets::Embedded.general();
    let again = Weights::from_bytes(&weights.to_bytes()).unwrap();
    let pairs = weights.rows.as_flattened().iter().zip(again.rows.as_flattened());
    assert!(pairs.map(|(one, other)| (one - other).abs()).all(|error| error < 1e-5));
}

#[test]
fn a_damaged_net_is_refused_with_the_cause() {
    let bytes = Nets::Embedded.general().to_bytes();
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
