//! The whole search, through the engine.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use rand::RngExt;
use tengen::internals::{
    RULES,
    engine::{Engine, Level, bench},
    game::{Position, Rule, Size, notation::parse_pos},
    net::Nets,
    pattern::Board,
    position_of,
    search::{Limits, Observer, Report, Score},
};

use crate::{cases, oracle, patterns::any_tangle, position, rng, tactics::small_positions};

fn engine() -> Engine {
    let mut engine = Engine::new(Nets::Embedded, 1 << 20);
    engine.set_threads(1).unwrap();
    engine
}

fn think(engine: &mut Engine, position: &Position) -> Report {
    engine.think(position, &Limits::nodes(20_000), &()).unwrap()
}

/// Plays the engine's moves against every defence, until brute force can finish the proof.
fn assert_wins(engine: &mut Engine, position: &Position) {
    let report = think(engine, position);
    assert!(report.score().is_win(), "the win was lost in {position:?}");
    let (first, plies) = (report.best_move(), report.score().plies_to_end().unwrap());
    if plies <= 5 {
        return assert!(oracle::wins_by(position, first, plies), "{first} in {position:?}");
    }
    position.check_move(first).unwrap();
    let next = oracle::after(position, first);
    for reply in next.legal_moves() {
        assert!(!next.would_win(reply, next.to_move), "{first} {reply} in {position:?}");
        assert_wins(engine, &oracle::after(&next, reply));
    }
}

#[test]
fn every_claimed_win_holds_against_every_defence() {
    let mut engine = engine();
    for rule in RULES {
        let mut wins = 0;
        for position in
            small_positions(rule, 300).filter(|position| Board::new(position).verdict().is_none())
        {
            let score = engine.think(&position, &Limits::nodes(1500), &()).unwrap().score();
            if score >= Score::win_in(9) {
                assert_wins(&mut engine, &position);
                wins += 1;
            }
        }
        assert!(wins >= 3, "{rule}: {wins}");
    }
}

#[test]
fn a_long_proof_survives_the_hurried_searches_that_follow() {
    for opening in ["h8a1i9", "h8a1h9o1", "h8b2j8a9", "h8e5i7n2"] {
        let (mut engine, mut position) = (engine(), position(Rule::Freestyle, opening));
        engine.set_table_bytes(16 << 20);
        let mut report = think(&mut engine, &position);
        while !report.score().is_win() {
            position.place(report.best_move()).unwrap();
            report = think(&mut engine, &position);
        }
        while report.score() != Score::win_in(1) {
            position.place(report.best_move()).unwrap();
            let hurried = Limits { depth: Some(2), ..Limits::default() };
            report = engine.think(&position, &hurried, &()).unwrap();
            assert!(report.score().is_proven(), "{} after {opening}", report.score());
        }
    }
}

/// Tengen played these moves in lost games, while its net was sure of the lines that refute them.
#[test]
fn a_quiet_refutation_is_found_where_the_net_is_sure() {
    for (rule, moves, blunder) in [
        (
            Rule::Freestyle,
            "e12b13c10c11i12f13c9e13d13f11f12g12e11d10e9h13e10e8f9d9g8i14j15d11",
            "d12",
        ),
        (Rule::Standard, "f15m13l15i10k10k11i11o11j10m11l11", "k12"),
    ] {
        let blunder = parse_pos(blunder, Size::STANDARD).unwrap()[0];
        let excluded = Size::STANDARD.points().filter(|&point| point != blunder).collect();
        let limits = Limits { excluded, ..Limits::nodes(400_000) };
        let score = engine().think(&position(rule, moves), &limits, &()).unwrap().score();
        assert!(score.win_rate() < 0.1, "{score} for {blunder} after {moves}");
    }
}

#[test]
fn every_level_moves_legally_on_any_board() {
    let mut engine = engine();
    engine.set_threads(2).unwrap();
    for rule in RULES {
        for seed in cases(60) {
            let rng = &mut rng(seed);
            let (position, level) =
                (any_tangle(rule, rng), Level::new(1 + seed as u8 % 6).unwrap());
            let report = engine.play(&position, &Limits::nodes(1500), level, rng, &()).unwrap();
            assert_eq!(position.check_move(report.best_move()), Ok(()), "{position:?}");
            assert!(report.reach > 0 || report.depth == 0);
        }
    }
}

/// A change to the search or the net changes this number. Any other change must not.
#[test]
fn the_bench_signature_is_the_recorded_one() {
    let mut engine = Engine::new(Nets::Embedded, tengen::internals::engine::DEFAULT_TABLE_BYTES);
    engine.set_threads(1).unwrap();
    let (nodes, _) = bench::run(&mut engine, bench::DEFAULT_DEPTH, |_, _| {}).unwrap();
    assert_eq!(nodes.to_string(), include_str!("../../benches/signature.txt").trim());
}

#[test]
fn several_lines_are_distinct_and_in_order() {
    let excluded = parse_pos("h9", Size::STANDARD).unwrap();
    let limits =
        Limits { lines: 4, excluded: excluded.clone(), depth: Some(6), ..Limits::default() };
    let lines = engine().think(&position(Rule::Renju, "h8i9h11"), &limits, &()).unwrap().lines;
    let firsts: std::collections::HashSet<_> = lines.iter().map(|line| line.moves[0]).collect();
    assert!(firsts.len() == 4 && !firsts.contains(&excluded[0]), "{lines:?}");
    assert!(lines.is_sorted_by_key(|line| -line.score));
}

#[test]
fn a_win_that_comes_after_the_draw_is_none() {
    // Black has a double three to play, and white delays with two fours: nine plies from eight stones.
    let position = position(Rule::Standard, "h8a1i8c1j9e1j10o15");
    let score = |draw_at| {
        engine()
            .think(&position, &Limits { draw_at, ..Limits::nodes(50_000) }, &())
            .unwrap()
            .score()
    };
    assert_eq!(score(Some(17)), Score::win_in(9));
    assert_eq!(score(Some(16)), Score::EVEN);
}

#[test]
fn a_static_result_that_comes_after_the_draw_is_none() {
    let score = |moves, draw_at| {
        let limits = Limits { draw_at: Some(draw_at), ..Limits::nodes(5000) };
        engine().think(&position(Rule::Freestyle, moves), &limits, &()).unwrap().score()
    };
    let (open_three, open_four) = ("h8a1i8c1j8e1", "h8a1i8c1j8e1k8");
    assert_eq!([score(open_three, 9), score(open_three, 8)], [Score::win_in(3), Score::EVEN]);
    assert_eq!([score(open_four, 9), score(open_four, 8)], [Score::loss_in(2), Score::EVEN]);
}

#[test]
fn with_one_five_point_excluded_the_other_is_played() {
    let position = position(Rule::Freestyle, "h8a1i8c1j8e1k8g1");
    let fives = parse_pos("g8l8", Size::STANDARD).unwrap();
    for (blocked, other) in [(fives[0], fives[1]), (fives[1], fives[0])] {
        let limits = Limits { excluded: vec![blocked], ..Limits::nodes(1000) };
        let report = engine().think(&position, &limits, &()).unwrap();
        assert_eq!((report.best_move(), report.score()), (other, Score::win_in(1)));
    }
}

#[test]
fn a_stopped_search_does_not_take_one_lost_move_for_a_lost_position() {
    let moves = "j5k5g6h7k7j6i7l6i4h5h6g5k9k8j4i5l9j8j9m9l8m7k6h3m8l7i11j10f5h9f6e6f8f7g8e8e9g7g11k11l10g3h4g4";
    let (mut engine, position) = (engine(), position(Rule::Freestyle, moves));
    for nodes in (32..1000).step_by(32) {
        engine.forget();
        let score = engine.think(&position, &Limits::nodes(nodes), &()).unwrap().score();
        assert!(!score.is_proven(), "{score} after {nodes} nodes");
    }
}

/// A proof is true if a search that is left to finish finds it too: other tests check those.
#[test]
fn wherever_a_search_is_stopped_its_proofs_are_true() {
    let (mut engine, mut judge, mut proofs) = (engine(), engine(), 0);
    for (seed, rule) in cases(15).zip(RULES.into_iter().cycle()) {
        let rng = &mut rng(seed);
        engine.set_threads(1 + seed as usize % 2).unwrap();
        let mut game = engine.plausible_opening(rule, Size::STANDARD, 6, 200, rng);
        while game.outcome().is_none() && game.moves().len() < 60 {
            let position = position_of(&game).clone();
            for _ in 0..8 {
                engine.forget();
                let lines = rng.random_range(1..=2);
                let limits = Limits { lines, ..Limits::nodes(rng.random_range(1..700)) };
                let report = engine.think(&position, &limits, &()).unwrap();
                if report.score().is_proven() {
                    let truth = judge.think(&position, &Limits::nodes(300_000), &()).unwrap();
                    assert_eq!(report.score().win_rate(), truth.score().win_rate(), "{position:?}");
                    proofs += 1;
                    break;
                }
            }
            game.play(engine.think(&position, &Limits::nodes(300), &()).unwrap().best_move())
                .unwrap();
        }
    }
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn a_helper_does_not_end_the_search() {
    let mut engine = engine();
    engine.set_threads(3).unwrap();
    for position in bench::positions() {
        let depths = Depths::default();
        let limits = Limits { depth: Some(9), ..Limits::default() };
        assert_eq!(engine.think(&position, &limits, &depths).unwrap().depth, 9);
        assert_eq!(depths.0.into_inner(), 9);
    }
}

/// Keeps the last depth that the main thread reported, and holds it up so that helpers finish first.
#[derive(Default)]
struct Depths(AtomicU32);

impl Observer for Depths {
    fn progress(&self, report: &Report) {
        self.0.store(report.depth, Relaxed);
        std::thread::sleep(Duration::from_millis(3));
    }
}

struct Saboteur;

impl Observer for Saboteur {
    fn progress(&self, report: &Report) {
        assert!(report.depth < 3, "a deliberate panic");
    }
}

#[test]
fn a_panic_in_the_search_is_an_error() {
    let (mut engine, position) = (engine(), position(Rule::Freestyle, "h8i9h11"));
    engine.set_threads(2).unwrap();
    let error = engine.think(&position, &Limits::default(), &Saboteur).unwrap_err();
    assert!(error.to_string().ends_with("a deliberate panic"), "{error}");
    assert!(think(&mut engine, &position).depth > 3, "the engine goes on working");
}

#[cfg(feature = "tune")]
#[test]
fn a_search_uses_the_tuning_of_the_thread_that_asks() {
    use tengen::internals::search::tunables::Tuning;
    let nodes = || bench::run(&mut engine(), 6, |_, _| {}).unwrap().0;
    let (usual, tuning) = (nodes(), Tuning::DEFAULT.with("futility_base", 40).unwrap());
    tuning.during(|| {
        assert_ne!(nodes(), usual);
        assert_eq!(std::thread::spawn(nodes).join().unwrap(), usual);
    });
    assert_eq!(nodes(), usual);
}
