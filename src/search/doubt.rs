//! How much of the clock a move deserves: the more, the more a longer search is likely to gain.

use super::{Report, Start, tunables::*};
use crate::{game::Point, net::POLICY_UNIT};

/// The least and the most that a move gets, in ordinary shares.
const LEAST: f32 = 0.05;
const GREATEST: f32 = 8.0;

/// A move further than this below the policy's favourite is no more in doubt.
const GREATEST_GAP: i32 = 2 * POLICY_UNIT;

/// What can be said of a move without searching it.
#[derive(Clone, Copy)]
pub(super) struct FirstSight {
    /// On the board before it.
    stones: usize,
    is_caro: bool,
    /// How far the policy puts it below its favourite, in `POLICY_UNIT`s.
    gap: i32,
    is_four: bool,
}

impl FirstSight {
    /// `policy` is the start's, which need not have the move.
    pub fn of(point: Point, Start { board, stones, .. }: &Start, policy: &[(Point, i32)]) -> Self {
        let logit = policy.iter().find(|&&(choice, _)| choice == point).map(|&(_, logit)| logit);
        let gap = |own: i32| policy.iter().map(|(_, rival)| rival - own).fold(0, i32::max);
        Self {
            stones: *stones,
            is_caro: board.rule().is_caro(),
            gap: logit.map_or(GREATEST_GAP, gap).min(GREATEST_GAP),
            is_four: board.threat(point, board.to_move()).is_four(),
        }
    }
}

/// Follows a search from one iteration to the next.
pub(super) struct Doubt {
    best: Point,
    /// The nodes that the search took to come to that move.
    found_at: u64,
    win_rate: f32,
    /// In win rate. The latest iterations count most.
    fall: f32,
}

impl Doubt {
    pub fn new(unsearched: &Report) -> Self {
        let (best, win_rate) = (unsearched.best_move(), unsearched.score().win_rate());
        Self { best, found_at: 1, win_rate, fall: 0.0 }
    }

    /// Returns the factor for the soft limit, given an iteration's report and its best move.
    pub fn update(&mut self, report: &Report, sight: FirstSight) -> f32 {
        let (best, win_rate) = (report.best_move(), report.score().win_rate());
        if best != self.best && report.depth > 1 {
            self.found_at = report.nodes;
        }
        self.fall = 0.7 * self.fall + self.win_rate - win_rate;
        (self.best, self.win_rate) = (best, win_rate);

        let age = (report.nodes.max(1) as f32 / self.found_at.max(1) as f32).ln();
        // Lines of threats run far past the depth, and that is where surprises come from.
        let overreach = ((report.reach + 1) as f32 / report.depth as f32).ln();
        let terms = [
            (clock_base(), 1.0),
            (-clock_age(), age.min(4.0)),
            (clock_reach(), overreach),
            (clock_fall(), self.fall.clamp(-0.1, 0.15)),
            (clock_gap(), sight.gap as f32 / POLICY_UNIT as f32),
            (-clock_four(), f32::from(sight.is_four)),
            (clock_stones(), (sight.stones.clamp(4, 64) as f32 / 24.0).ln()),
            // Caro is decided late, and its clock has to last until then.
            (-clock_caro(), f32::from(sight.is_caro)),
        ];
        let hundredths: f32 = terms.iter().map(|&(weight, term)| weight as f32 * term).sum();
        (hundredths / 100.0).exp().clamp(LEAST, GREATEST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Game, Rule, Size, notation::parse_pos},
        net::Nets,
        search::{Line, Score},
    };

    const OBVIOUS: FirstSight = FirstSight { stones: 24, is_caro: false, gap: 0, is_four: false };

    /// After ten iterations that each double the nodes and agree, but for a change to the last.
    fn doubt(sight: FirstSight, change: impl Fn(&mut Report)) -> f32 {
        let first = Report::unsearched(Line { score: Score::EVEN, moves: vec![Point::new(7, 7)] });
        let at =
            |depth| Report { depth, reach: depth as usize + 4, nodes: 8 << depth, ..first.clone() };
        let (mut doubt, mut last) = (Doubt::new(&first), at(10));
        for depth in 1..10 {
            doubt.update(&at(depth), OBVIOUS);
        }
        change(&mut last);
        doubt.update(&last, sight)
    }

    #[test]
    fn a_settled_move_saves_time_and_each_sign_of_trouble_takes_more() {
        let settled = doubt(OBVIOUS, |_| {});
        assert!(settled < 0.5, "{settled}");
        assert!(doubt(FirstSight { is_four: true, ..OBVIOUS }, |_| {}) < settled);
        assert!(doubt(OBVIOUS, |last| last.lines[0].moves[0] = Point::new(8, 8)) > 1.0);
        assert!(doubt(OBVIOUS, |last| last.lines[0].score = Score::estimate(-100)) > settled);
        assert!(doubt(FirstSight { stones: 6, ..OBVIOUS }, |_| {}) < settled);
        assert!(doubt(FirstSight { is_caro: true, ..OBVIOUS }, |_| {}) < settled);
        assert!(doubt(OBVIOUS, |last| last.reach = 20) > settled);
        assert!(doubt(FirstSight { gap: POLICY_UNIT, ..OBVIOUS }, |_| {}) > settled);
    }

    #[test]
    fn first_sight_reads_the_rule_the_threat_and_the_policy() {
        let moves = parse_pos("h8g8i8a1j8a3", Size::STANDARD).unwrap();
        let [four, quiet, poor, remote] =
            ["k8", "h9", "a2", "o15"].map(|name| name.parse().unwrap());
        let policy = [(four, -30), (quiet, 20), (poor, -900)];
        for rule in [Rule::Freestyle, Rule::Caro] {
            let game = Game::from_moves(rule, Size::STANDARD, &moves).unwrap();
            let net = Nets::Embedded.compile(rule);
            let start = Start::new(game.position(), &net, None);
            let seen = [four, quiet, poor, remote].map(|point| {
                let sight = FirstSight::of(point, &start, &policy);
                assert_eq!((sight.stones, sight.is_caro), (6, rule == Rule::Caro));
                (sight.gap, sight.is_four)
            });
            assert_eq!(
                seen,
                [(50, true), (0, false), (GREATEST_GAP, false), (GREATEST_GAP, false)]
            );
        }
    }

    #[test]
    fn the_factor_has_bounds() {
        assert_eq!(doubt(OBVIOUS, |last| (last.reach, last.nodes) = (0, 0)), LEAST);
        assert_eq!(doubt(OBVIOUS, |last| last.reach = 240), GREATEST);
    }
}
