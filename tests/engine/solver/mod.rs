//! The solver's wins against a plain checker, and its refutations against brute force.

mod checker;
mod puzzles;

use std::collections::HashMap;

use checker::{accepts, five_points, passed};
use rand::RngExt;
use tengen::internals::{
    RULES,
    game::{
        Color, Position, Rule, Size, Square,
        notation::{format_pos, parse_pos},
    },
    net::{Net, Nets},
    solver::{Effort, Method, Solution, Solver},
};

use crate::{cases, oracle::after, position, rng, tactics::small_positions, tangle};

fn solver(method: Method, net: &Net) -> Solver<'_> {
    Solver::new(method, net, Effort::new(None, Some(30_000)))
}

/// The definition of a win by fours or by threats, searched in full if that is quick enough.
#[derive(Default)]
struct BruteForce(HashMap<(Vec<Square>, Color, bool), bool>);

impl BruteForce {
    fn gave_up(&self) -> bool {
        self.0.len() > 6000
    }

    fn wins(&mut self, position: &Position, method: Method) -> bool {
        let squares = position.size().points().map(|point| position.at(point)).collect();
        let key = (squares, position.to_move, method == Method::Vcf);
        if let Some(known) = self.0.get(&key).copied().or(self.gave_up().then_some(false)) {
            return known;
        }
        let wins = !five_points(position).is_empty()
            || position.legal_moves().any(|point| {
                let next = after(position, point);
                let is_forcing = match method {
                    Method::Vcf => !five_points(&passed(&next)).is_empty(),
                    _ => self.wins(&passed(&next), Method::Vcf),
                };
                is_forcing
                    && five_points(&next).is_empty()
                    && next.legal_moves().all(|reply| self.wins(&after(&next, reply), method))
            });
        self.0.insert(key, wins);
        wins
    }
}

/// Checks each answer, and returns how many were wins of more than one four, and how many none.
fn compare(rule: Rule, method: Method, positions: impl Iterator<Item = Position>) -> [usize; 2] {
    let (net, mut counts) = (Nets::Embedded.compile(rule), [0; 2]);
    for position in positions {
        match solver(method, &net).solve(&position) {
            Solution::Win(proof) => {
                assert!(accepts(&position, &proof, method), "{position:?}");
                counts[0] += usize::from(proof.plies() > 3);
            }
            Solution::None => {
                let mut brute_force = BruteForce::default();
                assert!(!brute_force.wins(&position, method), "{position:?}");
                counts[1] += usize::from(!brute_force.gave_up());
            }
            Solution::Unknown => {}
        }
    }
    counts
}

#[test]
fn wins_by_fours_hold_and_none_is_missed() {
    for rule in RULES {
        let counts = compare(rule, Method::Vcf, small_positions(rule, 400));
        assert!(counts.iter().all(|&count| count >= 5), "{rule}: {counts:?}");
    }
}

#[test]
fn wins_by_threats_hold_and_none_is_missed() {
    for rule in RULES {
        let positions = cases(100).map(|seed| {
            let rng = &mut rng(seed);
            tangle(rule, Size::new(9, 7).unwrap(), rng.random_range(8..20), rng)
        });
        let counts = compare(rule, Method::Vct, positions);
        assert!(counts.iter().all(|&count| count >= 5), "{rule}: {counts:?}");
    }
}

#[test]
fn the_checker_rejects_a_proof_that_a_stone_has_spoilt() {
    let net = Nets::Embedded.compile(Rule::Freestyle);
    let open = position(Rule::Freestyle, "h8a1i8o1j9a15j10o15");
    let solution = solver(Method::Vct, &net).solve(&open);
    let proof = solution.proof().unwrap();
    assert!(accepts(&open, proof, Method::Vct));
    assert!(!accepts(&open, proof, Method::Vcf));
    assert!(!accepts(&position(Rule::Freestyle, "h8g8i8j11j9a15j10o15"), proof, Method::Vct));
}

#[test]
fn white_wins_by_a_four_that_only_a_foul_could_block() {
    // g9 is black's double three.
    let trap = position(Rule::Renju, "h8c9i7d9h10e9i11o15b9");
    let net = Nets::Embedded.compile(Rule::Renju);
    let line = solver(Method::Vcf, &net).solve(&trap).proof().unwrap().main_line(&trap);
    assert_eq!((format_pos(&[line[0], line[2]], " ").as_str(), line.len()), ("f9 g9", 3));
}

#[test]
fn the_defences_are_the_moves_that_leave_no_win() {
    for rule in RULES {
        let (net, mut seen) = (Nets::Embedded.compile(rule), 0);
        for position in small_positions(rule, 40) {
            let mut brute_force = BruteForce::default();
            if !five_points(&position).is_empty()
                || !brute_force.wins(&passed(&position), Method::Vcf)
            {
                continue;
            }
            let defences = Solver::new(Method::Vcf, &net, Effort::new(None, Some(u64::MAX)))
                .defences(&position);
            let mut listed = [defences.holds, defences.delays].concat();
            listed.sort();
            let stops = |&point: &_| !brute_force.wins(&after(&position, point), Method::Vcf);
            let expected: Vec<_> = position.legal_moves().filter(stops).collect();
            if !brute_force.gave_up() {
                assert_eq!(listed, expected, "{position:?}");
                seen += listed.len();
            }
        }
        assert!(seen >= 5, "{rule}");
    }
}

/// One block of the first four loses quickly, and another only to a longer win.
#[test]
fn a_caro_win_is_found_where_a_five_has_several_blocks() {
    let size = Size::square(9).unwrap();
    let mut position = Position::new(Rule::Caro, size);
    for (stones, square) in [("f2h2i2b3f4i4f5h5e7e8i9", Square::Black), ("d1e1f1c9", Square::White)]
    {
        parse_pos(stones, size).unwrap().into_iter().for_each(|point| position.set(point, square));
    }
    assert!(BruteForce::default().wins(&position, Method::Vcf));
    assert_eq!(compare(Rule::Caro, Method::Vcf, [position].into_iter()), [1, 0]);
}
