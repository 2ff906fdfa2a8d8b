//! Brute force over the referee. The threat board only orders its moves.

use std::cmp::Reverse;

use tengen::internals::{
    game::{Point, Position, Square},
    pattern::Board,
};

pub fn after(position: &Position, point: Point) -> Position {
    let mut after = position.clone();
    after.place(point).unwrap();
    after
}

/// Whether the side to move can force a five within `plies`.
pub fn wins_within(position: &Position, plies: usize) -> bool {
    let us = position.to_move;
    if position.points_with(Square::Empty).any(|point| position.would_win(point, us)) {
        return true;
    }
    plies >= 3 && {
        let board = Board::new(position);
        let mut moves: Vec<Point> = position.points_with(Square::Empty).collect();
        moves.sort_by_key(|&point| Reverse(board.threat(point, us)));
        moves.into_iter().any(|point| wins_by(position, point, plies))
    }
}

/// Whether this move is legal and forces a five within `plies`, itself included.
pub fn wins_by(position: &Position, point: Point, plies: usize) -> bool {
    position.check_move(point).is_ok()
        && (position.would_win(point, position.to_move)
            || (plies >= 3 && loses_within(&after(position, point), plies - 1)))
}

/// Whether every move of the side to move allows a five within `plies`.
pub fn loses_within(position: &Position, plies: usize) -> bool {
    let us = position.to_move;
    let empty: Vec<Point> = position.points_with(Square::Empty).collect();
    let fives: Vec<Point> =
        empty.iter().copied().filter(|&point| position.would_win(point, !us)).collect();
    !empty.is_empty()
        && fives.iter().chain(&empty).all(|&reply| {
            let next = after(position, reply);
            let five_follows = fives.iter().any(|&five| five != reply && next.would_win(five, !us));
            !position.would_win(reply, us)
                && (five_follows
                    || position.check_move(reply).is_err()
                    || wins_within(&next, plies - 1))
        })
}
