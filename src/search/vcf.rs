//! The VCF at the leaves: a quick look for a win by continuous fours.
//!
//! Its wins are sound but it is not complete, because each four after the first has to lie on a
//! line with the one before. The main search finds the rest.

use smallvec::SmallVec;

use crate::{
    game::{Direction, Point},
    pattern::{Board, Class, Threat, Verdict},
};

/// The plies to a win for the side to move, if one turns up within about `allowance` moves, and
/// the number of moves made.
pub fn quick_vcf(board: &mut Board, allowance: u64) -> (Option<usize>, u64) {
    let mut vcf = Vcf { board, allowance, moves: 0 };
    (vcf.attack(None), vcf.moves)
}

struct Vcf<'a> {
    board: &'a mut Board,
    allowance: u64,
    moves: u64,
}

impl Vcf<'_> {
    fn attack(&mut self, last: Option<Point>) -> Option<usize> {
        match self.board.verdict() {
            Some(Verdict::Win { plies, .. }) => return Some(plies),
            Some(Verdict::Loss) => return None,
            None => {}
        }
        let (board, us) = (&*self.board, self.board.to_move());
        let mut fours = SmallVec::<[Point; 32]>::new();
        if board.has(!us, Threat::Five) {
            fours.extend(
                board.blocks().into_iter().filter(|&block| board.threat(block, us).is_four()),
            );
        } else {
            for point in board.fours(us) {
                let follows = last.is_none_or(|last| shares_a_five(last, point));
                if follows && self.leads_on(point) && !board.is_foul(point, us) {
                    fours.push(point);
                }
            }
        }
        fours.into_iter().find_map(|point| {
            (self.moves < self.allowance).then(|| self.after(point, |vcf| vcf.defend(point)))?
        })
    }

    fn defend(&mut self, four: Point) -> Option<usize> {
        // With no block, the defender plays anywhere and the five follows.
        self.board.blocks().into_iter().try_fold(2, |longest, block| {
            Some(self.after(block, |vcf| vcf.attack(Some(four)))?.max(longest))
        })
    }

    /// Tries a move, and counts it in the plies of the win that follows.
    fn after(
        &mut self,
        point: Point,
        then: impl FnOnce(&mut Self) -> Option<usize>,
    ) -> Option<usize> {
        self.moves += 1;
        self.board.play(point);
        let plies = then(self);
        self.board.undo();
        plies.map(|plies| plies + 1)
    }

    /// A four is worth playing if it builds a second line, or if its block might be a foul.
    fn leads_on(&self, point: Point) -> bool {
        let us = self.board.to_move();
        let builds =
            |&direction: &Direction| self.board.class(point, direction, us) >= Class::OpenTwo;
        let has_traps = self.board.rule().has_fouls(!us)
            && (self.board.has(!us, Threat::Foul) || self.board.has(!us, Threat::DoubleThree));
        has_traps || Direction::ALL.iter().filter(|direction| builds(direction)).count() > 1
    }
}

pub fn shares_a_five(one: Point, other: Point) -> bool {
    let (across, down) = (one.x().abs_diff(other.x()), one.y().abs_diff(other.y()));
    across.max(down) <= 4 && (across == 0 || down == 0 || across == down)
}
