//! A net's sums, kept in step with a search.
//!
//! Moves are applied only when a value is wanted, so a move and its undo cost nothing if none
//! was. Applying one writes new sums beside the old, so undoing it only moves indices back.

use super::{
    Net, POLICY_UNIT, VALUE_UNIT, WIDTH,
    patterns::{PATTERNS, Patterns, REACH},
    simd::{ACTIVATION_ONE, Change, POINT_CEILING, POINT_ONE, Views, WEIGHT_ONE},
};
use crate::{
    game::{Color, Direction, Point, Position, Square},
    pattern::Lines,
};

/// The sum of every point's clipped values, less that of the empty board.
type Pool = [[i32; WIDTH]; 2];
/// A move changes nine patterns in each direction.
const CHANGES_PER_MOVE: usize = 4 * (2 * REACH as usize + 1);
/// Turns a pool into the first layer's input: `POOL_SCALE`, and the change of fixed point.
const POOL_SHIFT: u32 = ((POINT_ONE as f32 / super::POOL_SCALE) as i32 / ACTIVATION_ONE).ilog2();

/// The first hidden layer, which both the value and the policy come from.
pub struct Hidden {
    values: [i16; WIDTH],
    mover: Color,
}

pub struct Evaluator<'a> {
    net: &'a Net,
    patterns: &'static Patterns,
    moves: Vec<(Point, Color)>,
    /// The state after each applied move, from the root on. Later moves are still pending.
    frames: Vec<Frame>,
    lines: Lines,
    /// Where in `sums` each point's current sum is.
    slots: [u16; Point::COUNT],
    sums: Vec<Views>,
    /// For each slot written since the root, the change that wrote it.
    changes: Vec<Change>,
}

#[derive(Clone)]
struct Frame {
    pool: Pool,
    slots_used: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(net: &'a Net, position: &Position) -> Self {
        debug_assert_eq!(net.rule, position.rule);
        let lines = Lines::new(position);
        let empty_board = Lines::new(&Position::new(position.rule, position.size()));
        let (mut slots, mut sums, mut pool) = ([0; Point::COUNT], Vec::new(), [[0; WIDTH]; 2]);
        for point in position.size().points().filter(|&point| position.at(point) != Square::Wall) {
            let [sum, baseline] = [&lines, &empty_board].map(|lines| point_sum(net, lines, point));
            let clip = |value: &i16| i32::from(*value).clamp(0, POINT_CEILING.into());
            let values = sum.0.as_flattened().iter().zip(baseline.0.as_flattened());
            for (total, (value, baseline)) in pool.as_flattened_mut().iter_mut().zip(values) {
                *total += clip(value) - clip(baseline);
            }
            slots[point.index()] = sums.len() as u16;
            sums.push(sum);
        }
        let frames = vec![Frame { pool, slots_used: sums.len() }];
        Self {
            net,
            patterns: &PATTERNS,
            moves: Vec::new(),
            frames,
            lines,
            slots,
            sums,
            changes: Vec::new(),
        }
    }

    #[inline]
    pub fn play(&mut self, point: Point, color: Color) {
        self.moves.push((point, color));
    }

    #[inline]
    pub fn undo(&mut self) {
        let (point, color) = self.moves.pop().expect("a move to undo");
        if let [.., before, after] = &self.frames[self.moves.len().min(self.frames.len())..] {
            for change in self.changes[before.slots_used..after.slots_used].iter().rev() {
                self.slots[change.point.index()] = change.old_slot;
            }
            self.lines.toggle(point, color);
            self.frames.pop();
        }
    }

    /// Brings the sums up to date and runs the first layer.
    pub fn hidden(&mut self, mover: Color) -> Hidden {
        while let Some(&(point, color)) = self.moves.get(self.frames.len() - 1) {
            self.apply(point, color);
        }
        let pool = &self.frames[self.moves.len()].pool;
        let narrow =
            |total: i32| (total >> POOL_SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let input = pool.map(|view| view.map(narrow));
        let layer = &self.net.heads[mover as usize].first;
        Hidden { values: self.net.isa.dense(layer, input.as_flattened(), 0), mover }
    }

    /// The mover's chances, in `VALUE_UNIT`s.
    pub fn value(&self, hidden: &Hidden) -> i32 {
        let head = &self.net.heads[hidden.mover as usize];
        let second = self.net.isa.dense(&head.second, &hidden.values, 0);
        let products = second.iter().zip(head.value).map(|(&a, b)| i32::from(a) * i32::from(b));
        let logit = i64::from(products.fold(head.value_bias, i32::wrapping_add));
        (logit * i64::from(VALUE_UNIT) / i64::from(ACTIVATION_ONE * WEIGHT_ONE)) as i32
    }

    /// Calls `each` with every point and its policy logit, in `POLICY_UNIT`s. `hidden` must be
    /// of the current position.
    #[inline]
    pub fn policy(
        &self,
        hidden: &Hidden,
        points: impl Iterator<Item = Point>,
        mut each: impl FnMut(Point, i32),
    ) {
        let layers = &self.net.heads[hidden.mover as usize].query;
        let query =
            Views([0, 1].map(|view| self.net.isa.dense(&layers[view], &hidden.values, i16::MIN)));
        let sums = points.map(|point| (point, &self.sums[usize::from(self.slots[point.index()])]));
        let divisor = ACTIVATION_ONE * POINT_ONE / POLICY_UNIT;
        self.net.isa.dots(&query, sums, |point, dot| each(point, dot >> divisor.ilog2()));
    }

    fn apply(&mut self, centre: Point, color: Color) {
        let mut frame = self.frames[self.frames.len() - 1].clone();
        let first = frame.slots_used;
        if self.changes.len() < first + CHANGES_PER_MOVE {
            self.sums.resize(first + CHANGES_PER_MOVE, Views::ZERO);
            self.changes.resize(first + CHANGES_PER_MOVE, Change::default());
        }
        let changes = &mut self.changes[first..first + CHANGES_PER_MOVE];
        let (lines, slots, patterns) = (&self.lines, &mut self.slots, self.patterns);
        let mut count = 0;
        Direction::unrolled(
            #[inline(always)]
            |direction| {
                let before = lines.strip(centre, direction);
                let after = before.with(0, color);
                for offset in -REACH..REACH + 1 {
                    if before.at(offset) != Square::Wall {
                        let point = centre.step(direction, offset);
                        changes[count] = Change {
                            point,
                            old_slot: std::mem::replace(
                                &mut slots[point.index()],
                                (first + count) as u16,
                            ),
                            old_pattern: patterns.id(before, offset),
                            new_pattern: patterns.id(after, offset),
                        };
                        count += 1;
                    }
                }
            },
        );
        self.lines.toggle(centre, color);
        self.net.isa.apply(
            &self.net.patterns,
            &changes[..count],
            &mut self.sums,
            first,
            &mut frame.pool,
        );
        frame.slots_used += count;
        self.frames.push(frame);
    }
}

fn point_sum(net: &Net, lines: &Lines, point: Point) -> Views {
    let mut sum = Views::ZERO;
    for direction in Direction::ALL {
        let row = &net.patterns[usize::from(PATTERNS.id(lines.strip(point, direction), 0))];
        for (total, value) in sum.0.as_flattened_mut().iter_mut().zip(row.0.as_flattened()) {
            *total = total.wrapping_add(*value);
        }
    }
    sum
}
