//! What a search learns as it goes, and the net cannot know: which moves have been cutting, and
//! which stones the net misjudges in this position.

use super::{Depth, MAX_PLY, PLY, Score, tunables};
use crate::game::Point;

const LIMIT: i32 = 1 << 14;

/// A number for each point and side, from `-LIMIT` to `LIMIT`. The side that moves at the root is
/// side 0, so a ply's side is its parity.
struct Averages([[i16; Point::COUNT]; 2]);

impl Averages {
    const ZERO: Self = Self([[0; Point::COUNT]; 2]);

    #[inline]
    fn get(&self, ply: usize, point: Point) -> i32 {
        self.0[ply % 2][point.index()].into()
    }

    /// Adds the step, and forgets a little of the past in proportion to it.
    fn nudge(&mut self, ply: usize, point: Point, step: i32) {
        let old = self.get(ply, point);
        self.0[ply % 2][point.index()] = (old + step - old * step.abs() / LIMIT) as i16;
    }
}

/// The moves that have lately caused cut-offs. `line` is always the moves from the root to the node.
pub(super) struct History {
    successes: Averages,
    /// The last to succeed at each ply.
    killers: [Option<Point>; MAX_PLY + 1],
    /// The last to succeed, for each side, in answer to each point.
    counters: [[Option<Point>; Point::COUNT]; 2],
}

impl History {
    pub fn new() -> Self {
        Self { successes: Averages::ZERO, killers: [None; _], counters: [[None; _]; 2] }
    }

    #[inline]
    pub fn bonuses(&self, line: &[Point]) -> Bonuses<'_> {
        let ply = line.len();
        let counter = line.last().and_then(|last| self.counters[ply % 2][last.index()]);
        Bonuses {
            successes: &self.successes.0[ply % 2],
            weight: tunables::history_weight(),
            killer: (self.killers[ply].unwrap_or_default(), tunables::killer_bonus()),
            counter: (counter.unwrap_or_default(), tunables::counter_bonus()),
        }
    }

    pub fn record(&mut self, line: &[Point], best: Point, tried: &[Point], depth: Depth) {
        let (ply, step) = (line.len(), (200 + 300 * depth.max(0) / PLY).min(LIMIT / 4));
        let penalty = step * tunables::history_penalty() / 100;
        for &point in tried {
            self.successes.nudge(ply, point, if point == best { step } else { -penalty });
        }
        self.killers[ply] = Some(best);
        if let Some(last) = line.last() {
            self.counters[ply % 2][last.index()] = Some(best);
        }
    }
}

/// What one node's points add to their policy logits.
pub(super) struct Bonuses<'a> {
    successes: &'a [i16; Point::COUNT],
    weight: i32,
    /// The default point is off the board, and plain points are quicker to compare than options.
    killer: (Point, i32),
    counter: (Point, i32),
}

impl Bonuses<'_> {
    /// For the point's record of cut-offs anywhere.
    #[inline(always)]
    pub fn successes(&self, point: Point) -> i32 {
        (i32::from(self.successes[point.index()]) * self.weight) >> LIMIT.ilog2()
    }

    /// For the last cut-off at this ply, and the last in answer to this move.
    #[inline(always)]
    pub fn recalled(&self, point: Point) -> i32 {
        let bonus = |(recalled, bonus)| if point == recalled { bonus } else { 0 };
        bonus(self.killer) + bonus(self.counter)
    }
}

/// How far searches have ended from the evaluation after each stone, for side 0.
pub(super) struct Corrections(Averages);

impl Corrections {
    /// The latest moves of a line, to which an error is put down.
    const RECENT_MOVES: usize = 6;
    const GREATEST_ERROR: i32 = 200;

    pub fn new() -> Self {
        Self(Averages::ZERO)
    }

    /// What to add to the evaluation at the end of the line.
    #[inline]
    pub fn after(&self, line: &[Point]) -> i32 {
        let total: i32 = Self::recent(line).map(|(ply, point)| self.0.get(ply, point)).sum();
        Self::sign(line) * total * tunables::correction_weight() / LIMIT
    }

    pub fn record(&mut self, line: &[Point], eval: Score, score: Score, depth: Depth) {
        let error = (score - eval).clamp(-Self::GREATEST_ERROR, Self::GREATEST_ERROR);
        let step = Self::sign(line) * error * (depth + PLY).clamp(0, 8 * PLY) / PLY;
        Self::recent(line).for_each(|(ply, point)| self.0.nudge(ply, point, step));
    }

    fn recent(line: &[Point]) -> impl Iterator<Item = (usize, Point)> {
        (line.len().saturating_sub(Self::RECENT_MOVES)..line.len()).map(|ply| (ply, line[ply]))
    }

    fn sign(line: &[Point]) -> i32 {
        if line.len().is_multiple_of(2) { 1 } else { -1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: [Point; 3] = [Point::new(7, 7), Point::new(8, 8), Point::new(9, 7)];

    #[test]
    fn an_error_for_one_side_is_the_opposite_for_the_other() {
        let mut corrections = Corrections::new();
        for _ in 0..1000 {
            corrections.record(&LINE[..2], Score::EVEN, Score::win_in(9), 99 * PLY);
        }
        let greatest = 2 * tunables::correction_weight();
        assert_eq!(corrections.after(&LINE[..2]), greatest);
        assert_eq!(corrections.after(&LINE), -greatest);
    }

    #[test]
    fn a_cut_off_favours_its_move_for_its_own_side_only() {
        let (mut history, [last, failed, best]) = (History::new(), LINE);
        history.record(&[last], best, &[failed, best], PLY);
        let bonus = |line: &[Point], point| {
            let bonuses = history.bonuses(line);
            bonuses.successes(point) + bonuses.recalled(point)
        };
        assert!(bonus(&[last], best) > bonus(&[failed], best));
        assert!(bonus(&[last], failed) < 0);
        assert_eq!(bonus(&[], best), 0);
    }
}
