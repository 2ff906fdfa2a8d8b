//! Verdicts, defences and the leaf VCF against brute force.

use rand::RngExt;
use tengen::internals::{
    RULES,
    game::{Position, Rule, Size, Square},
    pattern::{Board, Verdict},
    search::quick_vcf,
};

use crate::{cases, oracle, rng, tangle};

pub fn small_positions(rule: Rule, count: u64) -> impl Iterator<Item = Position> {
    cases(count).map(move |seed| {
        let rng = &mut rng(seed);
        let size = Size::new(rng.random_range(7..10), rng.random_range(6..9)).unwrap();
        tangle(rule, size, rng.random_range(7..22), rng)
    })
}

#[test]
fn every_verdict_holds_against_every_defence() {
    for rule in RULES {
        let mut seen = [0; 6];
        for position in small_positions(rule, 1200) {
            match Board::new(&position).verdict() {
                Some(Verdict::Win { plies, first }) => {
                    assert!(oracle::wins_by(&position, first, plies), "{first} in {position:?}");
                    seen[plies] += 1;
                }
                Some(Verdict::Loss) => {
                    assert!(oracle::loses_within(&position, 2), "{position:?}");
                    seen[2] += 1;
                }
                None => assert!(
                    !oracle::wins_within(&position, 1) && !oracle::loses_within(&position, 2),
                    "{position:?}"
                ),
            }
        }
        assert!([1, 2, 3, 5].iter().all(|&plies| seen[plies] >= 5), "{rule}: {seen:?}");
    }
}

#[test]
fn no_saving_defence_is_omitted() {
    for rule in RULES {
        let mut seen = [0; 7];
        for position in small_positions(rule, 1200) {
            let board = Board::new(&position);
            if board.verdict().is_some() {
                continue;
            }
            let choices = board.choices();
            let Some(plies) = choices.others_lose_in else { continue };
            seen[plies] += 1;
            for omitted in position.legal_moves().filter(|&point| !choices.points.contains(point)) {
                assert!(
                    oracle::wins_within(&oracle::after(&position, omitted), plies - 1),
                    "{omitted} in {position:?}"
                );
            }
        }
        assert!([2, 4, 6].iter().all(|&plies| seen[plies] >= 5), "{rule}: {seen:?}");
    }
}

/// Whether the mover wins within `plies` by fours alone, or within five by any means.
fn wins_by_fours(position: &Position, plies: usize) -> bool {
    let us = position.to_move;
    let by_a_four = |point| {
        let next = oracle::after(position, point);
        let has_five = |board: &Position, color| {
            board.points_with(Square::Empty).any(|p| board.would_win(p, color))
        };
        has_five(&next, us)
            && !has_five(&next, !us)
            && next
                .legal_moves()
                .all(|reply| wins_by_fours(&oracle::after(&next, reply), plies - 2))
    };
    let by_verdict = match Board::new(position).verdict() {
        Some(Verdict::Win { plies: needed, first }) => {
            needed <= plies && oracle::wins_by(position, first, needed)
        }
        _ => false,
    };
    by_verdict || (plies >= 3 && position.legal_moves().any(by_a_four))
}

#[test]
fn every_win_of_the_leaf_vcf_holds() {
    for rule in RULES {
        let mut wins = 0;
        for position in small_positions(rule, 3000) {
            let mut board = Board::new(&position);
            if let (None, (Some(plies), _)) = (board.verdict(), quick_vcf(&mut board, 200)) {
                assert!(wins_by_fours(&position, plies), "{position:?}");
                wins += 1;
            }
            assert_eq!(board.key(), Board::new(&position).key());
        }
        assert!(wins >= 3, "{rule}: {wins}");
    }
}
