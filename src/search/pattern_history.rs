//! What searches learn of a move from the stones around it.
//!
//! A fight in one corner comes up again after every move elsewhere. The transposition table sees a
//! new position each time, but the lines through the fight's moves are the same.

use bytemuck::Zeroable;

use super::{
    logits::{CERTAIN, odds, share, sigmoid},
    tunables::*,
};
use crate::{
    game::{Color, Direction, Point},
    net::{Evaluation, POLICY_UNIT, VALUE_UNIT, memory::prefetch},
    pattern::Board,
};

/// 256 KB, so that most of it stays in the processor's cache.
const SLOTS: usize = 1 << 15;
/// Weights are logits, in these units.
const WEIGHT_UNIT: i32 = 1024;

/// Hashes of a move with each of its four lines, and with all four together. The move's own point
/// is left out, so they are the same before it is played and after.
#[derive(Clone, Copy)]
pub(super) struct Patterns([u32; 5]);

impl Patterns {
    #[inline(always)]
    pub fn of(board: &Board, point: Point, color: Color) -> Self {
        const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut hashes = [0; 5];
        Direction::unrolled(
            #[inline(always)]
            |direction| {
                let name = (point.index() * 2 + color as usize) * 4 + direction as usize;
                let line = name << 16 | board.strip(point, direction).key(0, 4);
                let mixed = (line as u64).wrapping_mul(GOLDEN);
                hashes[direction as usize] = (mixed >> 32 ^ mixed) as u32;
                hashes[4] ^= hashes[direction as usize];
            },
        );
        Self(hashes)
    }
}

/// How a move stands to the node that asks about it.
#[derive(Clone, Copy)]
enum Role {
    Candidate,
    Last,
    BeforeLast,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(8))]
struct Slot {
    /// By role.
    weights: [i16; 3],
    /// The low half of its pattern's hash. The high half picks the slot.
    check: u16,
}

/// A move that is worth a look in the history.
#[derive(Clone, Copy)]
pub(super) struct Contender {
    pub point: Point,
    pub patterns: Patterns,
    /// With the history's bonus.
    pub priority: i32,
}

/// What the history says of a node, from the two moves that led to it.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    recent: [Patterns; 2],
    /// How much likelier than its evaluation suggests the node is to fail high.
    logit: i32,
}

impl Outlook {
    /// What to add to the evaluation. The same odds are worth more in a sharp position.
    #[inline]
    pub fn correction(&self, evaluation: Evaluation) -> i32 {
        let weight = outlook_weight() + outlook_swing() * evaluation.swing() / VALUE_UNIT;
        self.logit * weight / WEIGHT_UNIT
    }
}

/// Two logistic models, which learn as the search goes: whether a node will fail high, and on which
/// move. Each learns only what the net left unexplained.
pub(super) struct PatternHistory(Box<[Slot; SLOTS]>);

impl PatternHistory {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// What to add to a move's priority.
    #[inline(always)]
    pub fn bonus(&self, patterns: &Patterns) -> i32 {
        self.total(patterns, Role::Candidate) * pattern_bonus() / WEIGHT_UNIT
    }

    /// Moves each contender's odds towards what happened.
    pub fn record_cut_off(&mut self, contenders: &[Contender], best: Point) {
        const NEGLIGIBLE: i32 = CERTAIN / 32;
        let Some(top) = contenders.iter().map(|contender| contender.priority).max() else { return };
        let odds = |of: &Contender| odds((top - of.priority) * pattern_sharpness() / 100);
        let total = contenders.iter().map(odds).sum();
        let rates = [move_line_rate(), move_star_rate()];
        for contender in contenders {
            let error =
                CERTAIN * i32::from(contender.point == best) - share(odds(contender), total);
            if error.abs() > NEGLIGIBLE {
                self.learn(&contender.patterns, Role::Candidate, error, rates);
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, recent: &[Patterns; 2]) {
        for patterns in recent {
            patterns.0.iter().for_each(|&hash| prefetch(&self.0[place(hash)]));
        }
    }

    /// `recent` is of the last move, and of the one before.
    #[inline(always)]
    pub fn outlook(&self, recent: [Patterns; 2]) -> Outlook {
        let logit = self.total(&recent[0], Role::Last) + self.total(&recent[1], Role::BeforeLast);
        Outlook { recent, logit }
    }

    /// `expected` is the node's logit of failing high, by its evaluation alone.
    pub fn record_result(&mut self, outlook: &Outlook, expected: i32, failed_high: bool) {
        let chance = sigmoid(expected + outlook.logit * POLICY_UNIT / WEIGHT_UNIT);
        let error = CERTAIN * i32::from(failed_high) - chance;
        let rates = [node_line_rate(), node_star_rate()];
        self.learn(&outlook.recent[0], Role::Last, error, rates);
        self.learn(&outlook.recent[1], Role::BeforeLast, error, rates);
    }

    #[inline(always)]
    fn total(&self, patterns: &Patterns, role: Role) -> i32 {
        let weight = |&hash: &u32| {
            let slot = self.0[place(hash)];
            i32::from(slot.weights[role as usize]) * i32::from(slot.check == hash as u16)
        };
        patterns.0.iter().map(weight).sum()
    }

    /// A step of gradient descent. The rates are for each line, and for all four together.
    #[inline(always)]
    fn learn(&mut self, patterns: &Patterns, role: Role, error: i32, rates: [i32; 2]) {
        let [line, star] = rates.map(|rate| error * rate / (100 * CERTAIN / WEIGHT_UNIT));
        for (hash, step) in patterns.0.into_iter().zip([line, line, line, line, star]) {
            let slot = &mut self.0[place(hash)];
            if slot.check != hash as u16 {
                *slot = Slot { weights: [0; 3], check: hash as u16 };
            }
            let old = i32::from(slot.weights[role as usize]);
            let new = old + step - old * pattern_decay() / 1024;
            slot.weights[role as usize] = new.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
    }
}

#[inline(always)]
fn place(hash: u32) -> usize {
    (hash >> (u32::BITS - SLOTS.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Rule, Size, notation::parse_pos};

    const SHARP: Evaluation = Evaluation { value: 0, fall: 200, rise: 200 };

    /// Of a black stone on a point, after some moves.
    fn patterns(moves: &str, point: &str) -> Patterns {
        let moves = parse_pos(moves, Size::STANDARD).unwrap();
        let game = Game::from_moves(Rule::Freestyle, Size::STANDARD, &moves).unwrap();
        Patterns::of(&Board::new(game.position()), point.parse().unwrap(), Color::Black)
    }

    fn contender(history: &PatternHistory, point: &str, priority: i32) -> Contender {
        let patterns = patterns("h8i9", point);
        let priority = priority + history.bonus(&patterns);
        Contender { point: point.parse().unwrap(), patterns, priority }
    }

    #[test]
    fn patterns_see_only_the_stones_in_line_with_the_move() {
        let shared = |moves| {
            let (one, other) = (patterns("h8i9", "j8").0, patterns(moves, "j8").0);
            one.into_iter().zip(other).filter(|(one, other)| one == other).count()
        };
        assert_eq!(["h8i9j8", "h8i9a1k10", "h8i9j13", "h8i9j12"].map(shared), [5, 5, 5, 3]);
    }

    #[test]
    fn a_second_choice_that_keeps_cutting_off_becomes_the_first() {
        let mut history = PatternHistory::new();
        let both =
            |history: &_| [contender(history, "j8", POLICY_UNIT), contender(history, "g7", 0)];
        for _ in 0..5 {
            let contenders = both(&history);
            history.record_cut_off(&contenders, contenders[1].point);
        }
        let [favourite, cutter] = both(&history);
        assert!(cutter.priority > favourite.priority);
        assert_eq!(history.outlook([cutter.patterns; 2]).correction(SHARP), 0);
    }

    #[test]
    fn only_a_result_that_was_not_expected_corrects_the_evaluation() {
        let recent = [patterns("h8i9", "j8"), patterns("h8i9", "g7")];
        let correction = |expected, failed_high| {
            let mut history = PatternHistory::new();
            for _ in 0..20 {
                history.record_result(&history.outlook(recent), expected, failed_high);
            }
            history.outlook(recent).correction(SHARP)
        };
        let sure = 9 * POLICY_UNIT;
        assert_eq!([correction(sure, true), correction(-sure, false)], [0, 0]);
        assert!(correction(-sure, true) > correction(0, true) && correction(0, true) > 0);
        assert_eq!(correction(0, false), -correction(0, true));
    }

    #[test]
    fn a_pattern_does_not_inherit_the_weights_of_its_slot() {
        let (mut history, old) = (PatternHistory::new(), patterns("h8i9", "j8"));
        let new = Patterns(old.0.map(|hash| hash ^ 1));
        history.learn(&old, Role::Candidate, CERTAIN, [50, 50]);
        assert_eq!(
            [old, new].map(|of| history.total(&of, Role::Candidate)),
            [5 * WEIGHT_UNIT / 2, 0]
        );
        history.learn(&new, Role::Last, CERTAIN, [50, 50]);
        assert_eq!([old, new].map(|of| history.total(&of, Role::Candidate)), [0, 0]);
    }
}
