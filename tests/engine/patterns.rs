//! The threat board against a recount, and against the referee.

use rand::{RngExt, seq::IteratorRandom};
use tengen::internals::{
    RULES,
    game::{Color, Direction, Position, Rule, Size, Square},
    pattern::{Board, Class, Threat},
};

use crate::{Rng, cases, oracle, rng, tangle};

const THREATS: [Threat; 6] = [
    Threat::DoubleThree,
    Threat::Four,
    Threat::FourThree,
    Threat::OpenFour,
    Threat::Foul,
    Threat::Five,
];

pub fn any_tangle(rule: Rule, rng: &mut Rng) -> Position {
    let mut side = || rng.random_range(Size::MIN..=Size::MAX);
    let size = Size::new(side(), side()).unwrap();
    tangle(rule, size, rng.random_range(0..size.points().count() / 2), rng)
}

fn assert_same(board: &Board, position: &Position) {
    let fresh = Board::new(position);
    assert_eq!((board.key(), board.vacancies()), (fresh.key(), fresh.vacancies()), "{position:?}");
    assert_eq!(
        (board.empty_points(), board.near_points()),
        (fresh.empty_points(), fresh.near_points())
    );
    for color in Color::BOTH {
        for threat in THREATS {
            assert_eq!(board.points(color, threat), fresh.points(color, threat), "{position:?}");
        }
        for point in position.points_with(Square::Empty) {
            let classes = Direction::ALL.map(|direction| board.class(point, direction, color));
            assert_eq!(
                board.threat(point, color),
                Threat::of(classes, (position.rule, color) == (Rule::Renju, Color::Black))
            );
            let is_forcing = classes.iter().any(|&class| class >= Class::OpenThree);
            assert_eq!(board.is_forcing(point, color), is_forcing, "{point} in {position:?}");
        }
    }
}

#[test]
fn incremental_state_equals_a_recount() {
    for seed in cases(100) {
        let rng = &mut rng(seed);
        let mut history = vec![any_tangle(RULES[seed as usize % 5], rng)];
        let mut board = Board::new(&history[0]);
        for _ in 0..60 {
            let position = history.last().unwrap();
            match position.points_with(Square::Empty).choose(rng) {
                Some(point) if history.len() == 1 || rng.random_bool(0.65) => {
                    let key = board.key_after(point);
                    board.play(point);
                    assert_eq!(board.key(), key);
                    history.push(oracle::after(position, point));
                }
                _ => {
                    board.undo();
                    history.pop();
                }
            }
            assert_same(&board, history.last().unwrap());
        }
    }
}

#[test]
fn the_key_tells_leagues_and_turns_apart() {
    let mut keys = std::collections::HashSet::new();
    for rule in RULES {
        for size in
            [Size::STANDARD, Size::LARGE, Size::new(15, 20).unwrap(), Size::new(20, 15).unwrap()]
        {
            let mut board = Board::new(&Position::new(rule, size));
            assert!(keys.insert(board.key()));
            board.pass();
            assert!(keys.insert(board.key()));
        }
    }
}

#[test]
fn fives_and_fours_are_the_referees() {
    let mut open_fours = 0;
    for seed in cases(400) {
        let rng = &mut rng(seed);
        let size = Size::new(rng.random_range(5..13), rng.random_range(5..9)).unwrap();
        let mut position = tangle(RULES[seed as usize % 5], size, size.points().count() / 3, rng);
        let board = Board::new(&position);
        for color in Color::BOTH {
            position.to_move = color;
            let has_five = |position: &Position, color| {
                position.points_with(Square::Empty).any(|p| position.would_win(p, color))
            };
            let is_quiet = !has_five(&position, color) && !has_five(&position, !color);
            for point in position.points_with(Square::Empty) {
                let threat = board.threat(point, color);
                assert_eq!(
                    threat == Threat::Five,
                    position.would_win(point, color),
                    "{point} in {position:?}"
                );
                if is_quiet && threat != Threat::Foul {
                    let next = oracle::after(&position, point);
                    let unstoppable = next
                        .points_with(Square::Empty)
                        .all(|stop| has_five(&oracle::after(&next, stop), color));
                    assert_eq!(threat.is_four(), has_five(&next, color), "{point} in {position:?}");
                    assert_eq!(threat == Threat::OpenFour, unstoppable, "{point} in {position:?}");
                    open_fours += usize::from(unstoppable);
                }
            }
        }
    }
    assert!(open_fours > 100);
}

#[test]
fn fouls_are_the_referees() {
    let (mut fouls, mut false_threes) = (0, 0);
    for seed in cases(1500) {
        let position = any_tangle(Rule::Renju, &mut rng(seed));
        let board = Board::new(&position);
        for point in position.points_with(Square::Empty) {
            let is_foul = position.is_foul(point);
            assert_eq!(board.is_foul(point, Color::Black), is_foul, "{point} in {position:?}");
            fouls += usize::from(is_foul);
            false_threes +=
                usize::from(!is_foul && board.threat(point, Color::Black) == Threat::DoubleThree);
        }
    }
    assert!(fouls > 1000 && false_threes > 50, "{fouls} fouls and {false_threes} false threes");
}
