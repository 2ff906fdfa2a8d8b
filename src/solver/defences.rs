//! Every answer to the opponent's threat.

use super::{Solver, Spent};
use crate::{
    game::{Point, Position},
    pattern::{Board, Threat},
};

/// The legal moves that are not shown to lose, each list in reading order.
#[derive(Default, Debug)]
pub struct Defences {
    /// The opponent is left with no win by the solver's method.
    pub holds: Vec<Point>,
    /// Fours, after whose block the threat stands again.
    pub delays: Vec<Point>,
    /// The effort ran out before either was shown.
    pub unknown: Vec<Point>,
}

enum Fate {
    Holds,
    Delays,
    Loses,
}

/// What each move is given in the first round. Later rounds give the undecided ones more.
const FIRST_RATION: u64 = 20_000;

impl Solver<'_> {
    pub fn defences(&mut self, position: &Position) -> Defences {
        let mut defences =
            Defences { unknown: position.legal_moves().collect(), ..Defences::default() };
        let mut ration = FIRST_RATION;
        while !defences.unknown.is_empty() && !self.vcf.effort.is_spent() {
            for point in std::mem::take(&mut defences.unknown) {
                let outer = self.vcf.effort.ration(ration);
                match self.fate(position, point) {
                    Ok(Fate::Holds) => defences.holds.push(point),
                    Ok(Fate::Delays) => defences.delays.push(point),
                    Ok(Fate::Loses) => {}
                    Err(Spent) => defences.unknown.push(point),
                }
                self.vcf.effort.restore(outer);
            }
            ration = ration.saturating_mul(4);
        }
        defences.holds.sort();
        defences.delays.sort();
        defences
    }

    fn fate(&mut self, position: &Position, point: Point) -> Result<Fate, Spent> {
        let (defender, mut after) = (position.to_move, position.clone());
        if position.would_win(point, defender) {
            return Ok(Fate::Holds);
        }
        after.set(point, defender.into());
        after.to_move = !defender;
        let board = Board::new(&after);
        if board.has(defender, Threat::Five) && !board.has(!defender, Threat::Five) {
            for block in board.blocks() {
                let mut blocked = after.clone();
                blocked.set(block, (!defender).into());
                let is_four = board.threat(block, !defender).is_four();
                if is_four && self.find(&after, usize::MAX)?.is_some() {
                    return Ok(Fate::Loses);
                }
                if self.find(&blocked, usize::MAX)?.is_some() {
                    return Ok(Fate::Delays);
                }
            }
            return Ok(Fate::Holds);
        }
        Ok(self.find(&after, usize::MAX)?.map_or(Fate::Holds, |_| Fate::Loses))
    }
}
