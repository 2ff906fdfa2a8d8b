//! Hands out a node's moves, best first. Most nodes want only a few, so it selects rather than sorts.

use super::{
    history::Bonuses,
    logits::{CERTAIN, log2, odds},
    pattern_history::{Contender, PatternHistory, Patterns},
    tunables,
};
use crate::{
    game::Point,
    net::{Evaluator, Hidden, simd::Isa},
    pattern::{Board, PointSet, set_bits},
};

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub point: Point,
    /// How far its priority falls short of the first move's.
    pub gap: i32,
    /// How unsure the policy is: -log2 of its probability for the first move, in hundredths.
    pub spread: i32,
}

#[derive(Clone, Default)]
pub(super) struct Picker {
    /// Each is a priority with the point in its low bits, so ties fall the same way everywhere.
    /// They are padded to whole registers with `NO_KEY`.
    keys: Vec<[i32; LANES]>,
    last_key: i32,
    top_priority: Option<i32>,
    spread: i32,
    contenders: Vec<Contender>,
}

const LANES: usize = 8;
const NO_KEY: i32 = i32::MIN;
const POINT_BITS: u32 = Point::COUNT.ilog2();
const MAX_PRIORITY: i32 = i32::MAX >> POINT_BITS;
const GREATEST_SPREAD: i32 = 400;

impl Picker {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.contenders.clear();
        self.top_priority = None;
    }

    /// Replaces the points. Gaps are still measured from the first point ever handed out.
    pub fn fill(
        &mut self,
        points: &PointSet,
        evaluator: &Evaluator,
        hidden: &Hidden,
        bonuses: Bonuses,
        board: &Board,
        pattern_history: &PatternHistory,
    ) {
        Isa::best().run(
            #[inline(always)]
            || {
                let mut buffer = [Point::default(); _];
                let count = points.list(&mut buffer);
                self.keys.resize(count.div_ceil(LANES), [NO_KEY; LANES]);
                let keys = self.keys.as_flattened_mut();
                let points = &buffer[..keys.len()];
                // These lookups would keep `make_keys` from being vectorised.
                for (key, &point) in keys.iter_mut().zip(points) {
                    *key = bonuses.successes(point);
                }
                evaluator.add_policy(hidden, points.as_chunks().0, keys.as_chunks_mut().0);
                for (keys, points) in self.keys.iter_mut().zip(points.as_chunks().0) {
                    *keys = make_keys(*keys, points, &bonuses);
                }
                self.last_key = i32::MAX;
                self.weigh_contenders(board, pattern_history);
                self.spread = self.measure_spread();
            },
        )
    }

    /// The moves that the pattern history had a say on.
    pub fn contenders(&self) -> &[Contender] {
        &self.contenders
    }

    /// Asks the pattern history about the few moves that are close to the first.
    #[inline(always)]
    fn weigh_contenders(&mut self, board: &Board, pattern_history: &PatternHistory) {
        let bar = self.next_key().saturating_sub(tunables::contender_gap() << POINT_BITS);
        let is_close = |keys: &[i32; LANES]| {
            (0..LANES).fold(0, |bits, lane| bits | u8::from(keys[lane] > bar) << lane)
        };
        self.contenders.clear();
        // A word of comparisons at a time, since a branch on each would be mispredicted.
        for keys in self.keys.chunks_mut(u64::BITS as usize / LANES) {
            let close =
                keys.iter().rfold(0, |bits, keys| bits << LANES | u64::from(is_close(keys)));
            for place in set_bits(close) {
                let key = &mut keys.as_flattened_mut()[place];
                let point = Point::from_index(*key as usize);
                let patterns = Patterns::of(board, point, board.to_move());
                let priority = (*key >> POINT_BITS) + pattern_history.bonus(&patterns);
                *key = make_key(priority, point);
                self.contenders.push(Contender { point, patterns, priority });
            }
        }
    }

    /// Keys are distinct, so the next is the greatest below the last: one vectorised pass.
    #[inline(always)]
    fn next_key(&self) -> i32 {
        let mut best = [NO_KEY; LANES];
        for keys in &self.keys {
            for (best, &key) in best.iter_mut().zip(keys) {
                *best = (*best).max(if key < self.last_key { key } else { NO_KEY });
            }
        }
        best.into_iter().fold(NO_KEY, i32::max)
    }

    #[inline(always)]
    fn measure_spread(&self) -> i32 {
        let (top, mut totals) = (self.next_key() >> POINT_BITS, [0; LANES]);
        for keys in &self.keys {
            for (total, key) in totals.iter_mut().zip(keys) {
                *total += odds(top - (key >> POINT_BITS));
            }
        }
        let sixteenths = totals.into_iter().sum::<i32>() / (CERTAIN / 16);
        (log2(sixteenths as usize) - log2(16)).clamp(0, GREATEST_SPREAD)
    }
}

/// The default point is off the board, and pads the list.
#[inline(always)]
fn make_keys(mut keys: [i32; LANES], points: &[Point; LANES], bonuses: &Bonuses) -> [i32; LANES] {
    for (key, &point) in keys.iter_mut().zip(points) {
        let packed = make_key(*key + bonuses.recalled(point), point);
        *key = if point == Point::default() { NO_KEY } else { packed };
    }
    keys
}

#[inline(always)]
fn make_key(priority: i32, point: Point) -> i32 {
    priority.clamp(-MAX_PRIORITY, MAX_PRIORITY) << POINT_BITS | point.index() as i32
}

impl Iterator for Picker {
    type Item = Candidate;

    fn next(&mut self) -> Option<Candidate> {
        let key = Isa::best().run(|| self.next_key());
        if key == NO_KEY {
            return None;
        }
        self.last_key = key;
        let priority = key >> POINT_BITS;
        let gap = (*self.top_priority.get_or_insert(priority) - priority).max(0);
        Some(Candidate { point: Point::from_index(key as usize), gap, spread: self.spread })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::POLICY_UNIT;

    #[test]
    fn the_spread_is_close_to_that_of_a_true_softmax() {
        for step in [0, 5, 40, 128, 700, 200_000] {
            let gaps: [i32; LANES] = std::array::from_fn(|place| step * place as i32);
            let keys = vec![gaps.map(|gap| -gap << POINT_BITS), [NO_KEY; LANES]];
            let spread = Picker { keys, last_key: i32::MAX, ..Picker::default() }.measure_spread();
            let odds = gaps.map(|gap| (f64::from(-gap) / f64::from(POLICY_UNIT)).exp());
            let exact = 100.0 * odds.iter().sum::<f64>().log2();
            assert!((f64::from(spread) - exact).abs() < 12.0, "{spread} against {exact}");
        }
    }
}
