//! Move order: the policy's, nudged by what has caused cut-offs lately.

use super::{Depth, PLY, tunables};
use crate::{
    game::{Color, Point},
    net::{Evaluator, Hidden, simd::Isa},
    pattern::PointSet,
};

/// Hands out points best first. Most nodes want only a few, so it selects rather than sorts.
#[derive(Clone, Default)]
pub(super) struct Picker {
    /// Each is a priority with the point in its low bits, so ties fall the same way everywhere.
    keys: Vec<i32>,
    last_key: Option<i32>,
    top_priority: Option<i32>,
}

const POINT_BITS: u32 = Point::COUNT.ilog2();
const MAX_PRIORITY: i32 = i32::MAX >> POINT_BITS;

impl Picker {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.top_priority = None;
    }

    /// Replaces the points. Gaps are still measured from the first point ever handed out.
    pub fn fill(
        &mut self,
        points: &PointSet,
        evaluator: &Evaluator,
        hidden: &Hidden,
        history: &History,
        mover: Color,
    ) {
        self.keys.clear();
        self.last_key = None;
        evaluator.policy(hidden, points.iter(), |point, logit| {
            let priority = (logit + history.bonus(mover, point)).clamp(-MAX_PRIORITY, MAX_PRIORITY);
            self.keys.push(priority << POINT_BITS | point.index() as i32);
        });
    }
}

/// Yields each point with its gap: how far its priority falls short of the first's.
impl Iterator for Picker {
    type Item = (Point, i32);

    fn next(&mut self) -> Option<Self::Item> {
        // Keys are distinct, so the next is the greatest below the last: one vectorised pass.
        let best = Isa::best().run(|| {
            let taken = self.last_key.unwrap_or(i32::MAX);
            self.keys
                .iter()
                .fold(i32::MIN, |best, &key| best.max(if key < taken { key } else { i32::MIN }))
        });
        if best == i32::MIN {
            return None;
        }
        self.last_key = Some(best);
        let priority = best >> POINT_BITS;
        let gap = *self.top_priority.get_or_insert(priority) - priority;
        Some((Point::from_index(best as usize), gap.max(0)))
    }
}

/// How often each point has lately been each colour's best move, from `-LIMIT` to `LIMIT`.
pub(super) struct History([[i16; Point::COUNT]; 2]);

impl History {
    const LIMIT: i32 = 1 << 13;

    pub fn new() -> Self {
        Self([[0; Point::COUNT]; 2])
    }

    #[inline]
    fn bonus(&self, color: Color, point: Point) -> i32 {
        (i32::from(self.0[color as usize][point.index()]) * tunables::history_weight())
            >> Self::LIMIT.ilog2()
    }

    pub fn record(&mut self, color: Color, best: Point, tried_first: &[Point], depth: Depth) {
        let step = (100 + 150 * depth / PLY).min(Self::LIMIT / 4);
        let mut nudge = |point: Point, step: i32| {
            let value = &mut self.0[color as usize][point.index()];
            *value += (step - i32::from(*value) * step.abs() / Self::LIMIT) as i16;
        };
        nudge(best, step);
        tried_first.iter().filter(|&&point| point != best).for_each(|&point| nudge(point, -step));
    }
}
