//! The moves of a win by continuous threats: what threatens, and what defends.

use super::{Attack, Spent, vcf::Vcf};
use crate::{
    game::{Direction, Point},
    pattern::{Board, Class, Threat},
    search::quick_vcf,
};

/// The moves that a quick look for a VCF may make.
pub(super) const GLANCE_MOVES: u64 = 100;

/// The legal moves that do not lose to the enemy's own threat.
fn playable(board: &Board) -> Vec<Point> {
    let choices = board.choices();
    let points =
        if choices.others_lose_in.is_some() { &choices.points } else { board.empty_points() };
    points.iter().filter(|&point| board.is_legal(point)).collect()
}

impl Vcf {
    /// The fours, and the threats that a quick look finds. A few may turn out to be none.
    pub fn plain_threats(&mut self, board: &mut Board) -> Result<Vec<Point>, Spent> {
        let (us, mut threats) = (board.to_move(), Vec::new());
        let is_forced = board.choices().others_lose_in.is_some();
        for point in playable(board) {
            let makes_three = |direction| board.class(point, direction, us) >= Class::Three;
            if is_forced || Direction::ALL.into_iter().any(makes_three) {
                self.effort.spend()?;
                let threatens = |board: &mut Board| quick_vcf(board, GLANCE_MOVES).0.is_some();
                if board.after(point, |board| board.after_pass(threatens)) {
                    threats.push(point);
                }
            }
        }
        Ok(threats)
    }

    /// Every threat that is not among the known ones.
    pub fn subtle_threats(
        &mut self,
        board: &mut Board,
        known: &[Point],
    ) -> Result<Vec<Point>, Spent> {
        let mut threats = Vec::new();
        for point in playable(board).into_iter().filter(|point| !known.contains(point)) {
            self.effort.spend()?;
            if board.after(point, |board| board.after_pass(|board| self.find(board)))?.is_some() {
                threats.push(point);
            }
        }
        Ok(threats)
    }

    /// The replies that spoil the attacker's win by fours, less those that plainly lose to another.
    pub fn likely_defences(
        &mut self,
        board: &mut Board,
        threat: &Attack,
    ) -> Result<Vec<Point>, Spent> {
        let replies = playable(board);
        self.spoilers(board, threat, replies)
    }

    /// Every legal reply that spoils the attacker's win by fours.
    pub fn all_defences(
        &mut self,
        board: &mut Board,
        threat: &Attack,
    ) -> Result<Vec<Point>, Spent> {
        if board.has(!board.to_move(), Threat::Five) {
            return Ok(board.blocks().to_vec());
        }
        let replies = board.empty_points().iter().filter(|&point| board.is_legal(point)).collect();
        self.spoilers(board, threat, replies)
    }

    /// Trying each reply is slower than reasoning about lines, but cannot miss one that works
    /// through a foul or a counter-four.
    fn spoilers(
        &mut self,
        board: &mut Board,
        threat: &Attack,
        replies: Vec<Point>,
    ) -> Result<Vec<Point>, Spent> {
        let mut spoilers = Vec::new();
        for reply in replies {
            if !board.after(reply, |board| self.transfers(board, threat))? {
                spoilers.push(reply);
            }
        }
        Ok(spoilers)
    }
}
