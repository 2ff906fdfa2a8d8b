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
    /// The points still empty when the game is called a draw.
    pub(super) unplayed: usize,
    pub(super) stones: usize,
}

impl<'a> Start<'a> {
    pub fn new(position: &Position, net: &'a Net, draw_at: Option<usize>) -> Self {
        let stones = position.stone_count();
        // A manager that plays on past the limit evidently has none.
        let draw_at = draw_at.filter(|&limit| limit > stones);
        Self {
            board: Board::new(position),
            evaluator: Evaluator::new(net, position),
            unplayed: draw_at.map_or(0, |limit| position.size().area().saturating_sub(limit)),
            stones,
        }
    }

    /// The move to play with no search: a static win, or the policy's choice among the legal moves
    /// that do not lose at once. `None` only on a full board.
    pub fn static_move(&mut self, excluded: &[Point]) -> Option<Line> {
        let Self { board, evaluator, unplayed, stones } = self;
        let us = board.to_move();
        let is_allowed = |point: &Point| !excluded.contains(point);
        if let Some(five) = board.points(us, Threat::Five).iter().find(is_allowed) {
            return Some(Line { score: Score::win_in(1), moves: vec![five] });
        }
        let is_in_time = |plies| plies <= board.vacancies() - *unplayed;
        let loss_in = |plies| if is_in_time(plies) { Score::loss_in(plies) } else { Score::EVEN };
        let hidden = evaluator.hidden(board);
        let mut score = Score::estimate(evaluator.evaluation(&hidden).value);
        let preferred = match board.verdict() {
            Some(Verdict::Win { plies, first }) if is_allowed(&first) && is_in_time(plies) => {
                return Some(Line { score: Score::win_in(plies), moves: vec![first] });
            }
            Some(Verdict::Loss) => {
                score = loss_in(2);
                board.points(!us, Threat::Five).clone()
            }
            _ if *stones == 0 => PointSet::from_iter([board.size().centre()]),
            _ => match board.choices() {
                Choices { points, others_lose_in: Some(plies) }
                    if !points.iter().any(|p| board.is_legal(p)) =>
                {
                    score = loss_in(plies);
                    board.fours(!us).take(1).collect()
                }
                choices => choices.points,
            },
        };
        let rank = |(point, logit)| {
            ((board.is_legal(point), is_allowed(&point), preferred.contains(point)), logit, point)
        };
        let best =
            evaluator.policy(&hidden, board.empty_points().iter()).into_iter().map(rank).max();
        best.map(|(.., point)| Line { score, moves: vec![point] })
    }

    /// The net's logit of a draw at the end of a line.
    pub(super) fn draw_after(&self, moves: &[Point]) -> i32 {
        let (mut board, mut evaluator) = (self.board.clone(), self.evaluator.clone());
        for &point in moves {
            evaluator.play(point, board.to_move());
            board.play(point);
        }
        let hidden = evaluator.hidden(&board);
        evaluator.outputs(&hidden).1
    }

    /// The legal moves that do not lose at once, with their logits.
    pub(super) fn policy(&self) -> Vec<(Point, i32)> {
        let (mut evaluator, choices) = (self.evaluator.clone(), self.board.choices().points);
        let hidden = evaluator.hidden(&self.board);
        evaluator.policy(&hidden, choices.iter().filter(|&point| self.board.is_legal(point)))
    }

    /// The policy's pick among those that are allowed.
    pub(super) fn likeliest_choice(&self, is_allowed: impl Fn(Point) -> bool) -> Option<Point> {
        let allowed = self.policy().into_iter().filter(|&(point, _)| is_allowed(point));
        allowed.max_by_key(|&(point, logit)| (logit, point)).map(|(point, _)| point)
    }
}
