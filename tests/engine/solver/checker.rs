//! Verifies proofs with the referee alone, by trying every reply.

use std::collections::HashSet;

use tengen::internals::{
    game::{Outcome, Point, Position, Square},
    game_from,
    solver::{Attack, Method},
};

use crate::oracle::after;

pub fn five_points(position: &Position) -> Vec<Point> {
    let wins = |&point: &Point| position.would_win(point, position.to_move);
    position.points_with(Square::Empty).filter(wins).collect()
}

pub fn passed(position: &Position) -> Position {
    let mut passed = position.clone();
    passed.to_move = !position.to_move;
    passed
}

/// Whether the proof holds, and its main line is a legal game that the attacker wins.
pub fn accepts(position: &Position, proof: &Attack, method: Method) -> bool {
    let mut game = game_from(position.clone());
    proof.main_line(position).into_iter().all(|point| game.play(point).is_ok())
        && game.outcome() == Some(Outcome::Win(position.to_move))
        && wins(position, proof, method, &mut HashSet::new())
}

/// `verified` holds the positions whose listed replies have all been followed before.
fn wins(
    position: &Position,
    attack: &Attack,
    method: Method,
    verified: &mut HashSet<String>,
) -> bool {
    let attacker = position.to_move;
    if !five_points(position).is_empty() {
        return true;
    }
    if position.check_move(attack.point).is_err() {
        return false;
    }
    let attacked = after(position, attack.point);
    let fives = five_points(&passed(&attacked));
    let threat = attack.threat.as_deref().filter(|_| method == Method::Vct);
    let threatens = |threat| wins(&passed(&attacked), threat, Method::Vcf, verified);
    if !five_points(&attacked).is_empty() || (fives.is_empty() && !threat.is_some_and(threatens)) {
        return false;
    }
    if threat.is_some() && !verified.insert(attacked.to_string()) {
        return true;
    }
    attacked.points_with(Square::Empty).all(|reply| {
        let next = after(&attacked, reply);
        fives.iter().any(|&five| five != reply && next.would_win(five, attacker))
            || attacked.check_move(reply).is_err()
            || match attack.answer_to(reply) {
                Some(answer) => wins(&next, answer, method, verified),
                None => threat.is_some_and(|threat| wins(&next, threat, Method::Vcf, verified)),
            }
    })
}
