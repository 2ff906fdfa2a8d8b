//! The position that a search starts from, and what can be said of it unsearched.

use super::{Line, Score};
use crate::{
    game::{Point, Position},
    net::{Evaluator, Net},
    pattern::{Board, Choices, PointSet, Threat, Verdict},
};

/// Built once for each search. Every thread takes a copy.
pub struct Start<'a> {
    pub(super) board: Board,
    pub(super) evaluator: Evaluator<'a>,
    pub(super) stones: usize,
}

impl<'a> Start<'a> {
    pub fn new(position: &Position, net: &'a Net) -> Self {
        Self {
            board: Board::new(position),
            evaluator: Evaluator::new(net, position),
            stones: position.stone_count(),
        }
    }

    /// The move to play with no search: a static win, or the policy's choice among the legal moves
    /// that do not lose at once. `None` only on a full board.
    pub fn first_impression(&mut self, excluded: &[Point]) -> Option<Line> {
        let Self { board, evaluator, stones } = self;
        let us = board.to_move();
        let hidden = evaluator.hidden(us);
        let mut score = Score::estimate(evaluator.outlook(&hidden).value);
        let preferred = match board.verdict() {
            Some(Verdict::Win { plies, first }) if !excluded.contains(&first) => {
                return Some(Line { score: Score::win_in(plies), moves: vec![first] });
            }
            Some(Verdict::Loss) => {
                score = Score::loss_in(2);
                board.points(!us, Threat::Five).clone()
            }
            _ if *stones == 0 => PointSet::from_iter([board.size().centre()]),
            _ => match board.choices() {
                Choices { points, others_lose_in: Some(plies) }
                    if !points.iter().any(|p| board.is_legal(p)) =>
                {
                    score = Score::loss_in(plies);
                    board.fours(!us).take(1).collect()
                }
                choices => choices.points,
            },
        };
        let rank = |(point, logit)| {
            let merits =
                (board.is_legal(point), !excluded.contains(&point), preferred.contains(point));
            (merits, logit, point)
        };
        let best =
            evaluator.policy(&hidden, board.empty_points().iter()).into_iter().map(rank).max();
        best.map(|(.., point)| Line { score, moves: vec![point] })
    }
}
