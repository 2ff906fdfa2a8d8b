//! Wins by continuous fours, depth first: the defender has no choice, so proof numbers have
//! nothing to count.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Attack, Effort, Finding, Spent};
use crate::{
    game::{Direction, Point},
    pattern::{Board, Class, Threat},
    search::shares_a_five,
};

/// Entries in the table of failures: 32 MB, touched only as it is used.
const FAILURES: usize = 1 << 22;
/// A limit on fours that no board can reach.
const UNLIMITED: u8 = u8::MAX;
/// Tried in turn, so that a short win is not missed for a long detour.
const DEPTHS: [u8; 5] = [1, 2, 4, 7, UNLIMITED];
/// The moves that may go into finding a win with fewer fours.
const SHORTENING_MOVES: u64 = 200_000;

pub(super) struct Vcf {
    pub effort: Effort,
    /// Each is a position's key, with its low byte replaced by the most fours known not to win.
    failures: Vec<u64>,
    /// Whether the limit on fours has cut a line short.
    was_cut: bool,
}

impl Vcf {
    pub fn new(effort: Effort) -> Self {
        Self { effort, failures: vec![0; FAILURES], was_cut: false }
    }

    /// A complete search for the side to move.
    pub fn find(&mut self, board: &mut Board) -> Finding {
        for depth in DEPTHS {
            self.was_cut = false;
            let found = self.attack(board, depth, None)?;
            if found.is_some() || !self.was_cut {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// As `find`, with some work spent on leaving out the fours that the win does not need.
    pub fn find_short(&mut self, board: &mut Board) -> Finding {
        let Some(mut proof) = self.find(board)? else { return Ok(None) };
        let outer = self.effort.ration(SHORTENING_MOVES);
        loop {
            proof = trim(board, &proof);
            let fewer = (proof.plies() / 2).checked_sub(1);
            match fewer.map(|fours| self.attack(board, fours as u8, None)) {
                Some(Ok(Some(shorter))) => proof = shorter,
                _ => break,
            }
        }
        self.effort.restore(outer);
        Ok(Some(proof))
    }

    fn attack(&mut self, board: &mut Board, fours_left: u8, last: Option<Point>) -> Finding {
        if let Some(five) = board.points(board.to_move(), Threat::Five).first() {
            return Ok(Some(Attack::five(five)));
        }
        let fours = ordered_fours(board, last);
        if fours.is_empty() {
            return Ok(None);
        }
        let (slot, tag) = ((board.key() >> 8) as usize % FAILURES, board.key() & !0xFF);
        let known = Some(self.failures[slot]).filter(|entry| entry & !0xFF == tag);
        let failed_with = known.map_or(0, |entry| entry as u8);
        if failed_with >= fours_left {
            self.was_cut |= failed_with != UNLIMITED;
            return Ok(None);
        }
        let was_cut_before = std::mem::take(&mut self.was_cut);
        let next_limit = if fours_left == UNLIMITED { UNLIMITED } else { fours_left - 1 };
        let mut found = None;
        for four in fours {
            self.effort.spend()?;
            found = board.after(four, |board| self.defend(board, next_limit, four))?;
            if found.is_some() {
                break;
            }
        }
        if found.is_none() {
            self.failures[slot] =
                tag | u64::from(if self.was_cut { fours_left } else { UNLIMITED });
        }
        // After a win too: under caro it may answer only one of several blocks, and the next fail.
        self.was_cut |= was_cut_before;
        Ok(found)
    }

    fn defend(&mut self, board: &mut Board, fours_left: u8, four: Point) -> Finding {
        let mut replies = Vec::new();
        for block in board.blocks() {
            self.effort.spend()?;
            match board.after(block, |board| self.attack(board, fours_left, Some(four)))? {
                Some(next) => replies.push((block, next)),
                None => return Ok(None),
            }
        }
        Ok(Some(Attack::new(four, replies, None)))
    }

    /// Whether a win by fours that was found in another position works in this one.
    pub fn transfers(&mut self, board: &mut Board, proof: &Attack) -> Result<bool, Spent> {
        self.effort.spend()?;
        Ok(holds(board, proof))
    }
}

/// The legal fours that leave the enemy no five, those that carry on from the last one first.
fn ordered_fours(board: &Board, last: Option<Point>) -> SmallVec<[Point; 32]> {
    let us = board.to_move();
    if board.has(!us, Threat::Five) {
        return board
            .blocks()
            .into_iter()
            .filter(|&block| board.threat(block, us).is_four())
            .collect();
    }
    let mut fours: SmallVec<_> =
        board.fours(us).filter(|&point| !board.is_foul(point, us)).collect();
    fours.sort_by_cached_key(|&point| {
        let builds = |&direction: &Direction| board.class(point, direction, us) >= Class::Three;
        (
            board.threat(point, us) == Threat::Four,
            last.is_some_and(|last| !shares_a_five(last, point)),
            Direction::ALL.into_iter().filter(builds).count() < 2,
        )
    });
    fours
}

fn holds(board: &mut Board, proof: &Attack) -> bool {
    let us = board.to_move();
    let answers_every_block = |board: &mut Board| {
        board.has(us, Threat::Five)
            && !board.has(!us, Threat::Five)
            && board.blocks().into_iter().all(|block| {
                proof
                    .answer_to(block)
                    .is_some_and(|next| board.after(block, |board| holds(board, next)))
            })
    };
    board.has(us, Threat::Five)
        || (board.is_legal(proof.point) && board.after(proof.point, answers_every_block))
}

/// Drops each four whose sequel wins without it. It goes from the end, since a needless four may
/// be what a later needless one stands on.
fn trim(board: &mut Board, proof: &Rc<Attack>) -> Rc<Attack> {
    if proof.replies.is_empty() {
        return proof.clone();
    }
    let replies: Vec<_> = board.after(proof.point, |board| {
        let trimmed = |(block, next): &(Point, Rc<Attack>)| {
            (*block, board.after(*block, |board| trim(board, next)))
        };
        proof.replies.iter().map(trimmed).collect()
    });
    match replies.iter().find(|(_, next)| holds(board, next)) {
        Some((_, next)) => next.clone(),
        None => Attack::new(proof.point, replies, None),
    }
}
