//! The referee, on cases whose answers are known.

use tengen::internals::pattern::Board;
use tengen::internals::{
    RULES,
    game::{
        Color, Game, Illegal, Outcome, Point, Position, Rule, Size, Square,
        notation::{format_pos, parse_pairs, parse_pos},
    },
    position_of,
};

use crate::position;

fn point(name: &str) -> Point {
    parse_pos(name, Size::STANDARD).unwrap()[0]
}

fn fouls(moves: &str) -> String {
    let mut position = Position::new(Rule::Renju, Size::STANDARD);
    parse_pos(moves, Size::STANDARD)
        .unwrap()
        .into_iter()
        .for_each(|point| position.place(point).unwrap());
    let mut fouls: Vec<Point> =
        position.points_with(Square::Empty).filter(|&p| position.is_foul(p)).collect();
    fouls.sort_by_key(|point| (point.x(), point.y()));
    format_pos(&fouls, " ")
}

/// The rules under which black wins by filling the `?` of a row that starts at the edge.
fn rules_won(row: &str) -> Vec<u8> {
    let wins = |rule: &Rule| {
        let mut position = Position::new(*rule, Size::STANDARD);
        for (x, symbol) in row.chars().enumerate() {
            position.set(
                Point::new(x, 7),
                [Square::Black, Square::White, Square::Wall]
                    .get("XO#".find(symbol).unwrap_or(3))
                    .copied()
                    .unwrap_or(Square::Empty),
            );
        }
        position.would_win(Point::new(row.find('?').unwrap(), 7), Color::Black)
    };
    RULES.into_iter().filter(wins).map(Rule::code).collect()
}

#[test]
fn each_rule_has_its_own_five() {
    assert_eq!(rules_won(".XX?XX."), [0, 1, 4, 8, 9]);
    assert!(rules_won(".XX?X.X").is_empty());
    assert_eq!(rules_won(".XX?XXX."), [0, 8]);
    assert_eq!(rules_won("OXX?XXO"), [0, 1, 4]);
    assert_eq!(rules_won("OXX?XXXO"), [0, 8]);
    assert_eq!(rules_won("XX?XXO"), [0, 1, 4, 8, 9], "the edge is no block");
    assert_eq!(rules_won("#XX?XXO"), [0, 1, 4, 8, 9], "nor is a dead stone");
    assert_eq!(rules_won("O.XX?XXO"), [0, 1, 4, 8, 9], "nor is a stone one gap away");
}

#[test]
fn fouls_are_those_of_gomocups_judge() {
    assert_eq!(
        fouls("g9a15h10o15i10o1j9n1j8i1i7f1h7c5g8d14"),
        "f7 f10 g6 g7 g10 g11 j6 j7 j10 j11 k7 k10"
    );
    assert_eq!(
        fouls("f8a1i8c1h9e1h10g1g4g3g5a15g6c15g7e15"),
        "h7",
        "a three that can only become a five is none"
    );
    assert!(
        !fouls("c8a1d8c1e8e1g8g1h8a15f4f3f5c15f6e15f7g15").contains("f8"),
        "a five outranks an overline"
    );
    assert_eq!(fouls("d8a1f8c1h8e1j8g1"), "g8", "two fours on one line");
}

/// `TENGEN_FOULS` names a file of `size;black;white;forbidden;not forbidden;source` lines.
#[test]
#[ignore = "needs a labelled collection that is not ours to ship"]
fn fouls_agree_with_a_labelled_collection() {
    let text = std::fs::read_to_string(std::env::var("TENGEN_FOULS").unwrap()).unwrap();
    let mut checked = 0;
    for line in text.lines() {
        let fields: Vec<&str> = line.split(';').collect();
        let mut position = Position::new(Rule::Renju, fields[0].parse().unwrap());
        let [black, white, forbidden, allowed] =
            [1, 2, 3, 4].map(|i| parse_pairs(fields[i], position.size()).unwrap());
        black.into_iter().for_each(|point| position.set(point, Square::Black));
        white.into_iter().for_each(|point| position.set(point, Square::White));
        let board = Board::new(&position);
        for (point, is_foul) in
            forbidden.iter().map(|&p| (p, true)).chain(allowed.iter().map(|&p| (p, false)))
        {
            assert_eq!(
                (position.is_foul(point), board.is_foul(point, Color::Black)),
                (is_foul, is_foul),
                "{point} in {line}"
            );
            checked += 1;
        }
    }
    assert!(checked > 0);
    println!("{checked} points agree");
}

#[test]
fn a_game_refuses_illegal_moves_and_stays_as_it_was() {
    let moves = parse_pos("h8h9i7i9h10i6i11i12", Size::STANDARD).unwrap();
    let mut game = Game::from_moves(Rule::Renju, Size::STANDARD, &moves).unwrap();
    assert_eq!(game.play(point("g9")), Err(Illegal::Foul(point("g9"), tengen::Foul::DoubleThree)));
    assert_eq!(game.play(point("h8")), Err(Illegal::Occupied(point("h8"))));
    assert_eq!(game.play(Point::new(15, 0)), Err(Illegal::OffBoard(Point::new(15, 0))));
    assert_eq!(*position_of(&game), position(Rule::Renju, "h8h9i7i9h10i6i11i12"));
}

#[test]
fn a_five_ends_the_game_until_it_is_undone() {
    let moves = parse_pos("A1 a2, B1 b2; c1c2d1d2e1", Size::STANDARD).unwrap();
    let mut game = Game::from_moves(Rule::Standard, Size::STANDARD, &moves).unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Win(Color::Black)));
    assert_eq!(game.play(point("e2")), Err(Illegal::GameOver(point("e2"))));
    game.undo();
    assert_eq!((game.outcome(), game.to_move()), (None, Color::Black));
}

#[test]
fn bad_notation_names_the_move() {
    let error = |text| parse_pos(text, Size::STANDARD).unwrap_err().to_string();
    assert_eq!(error("h8p1"), "move 2: p1 is off the 15x15 board");
    assert_eq!(error("h8i9é3"), "move 3: expected a point such as h8, found \"é3\"");
    assert_eq!(error("h0"), "move 1: h0 is off the 15x15 board");
}
