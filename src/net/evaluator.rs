//! A net's sums, kept in step with a search.
//!
//! Moves are applied only when a value is wanted, so a move and its undo cost nothing if none
//! was. Applying one writes new sums beside the old, so undoing it only moves indices back.

use super::{
    Net, POLICY_UNIT, VALUE_UNIT, WIDTH,
    groups::Groups,
    patterns::{PATTERNS, Patterns, REACH},
    simd::{
        ACTIVATION_ONE, Change, Embedding, POINT_ONE, POOL_SHIFTS, Site, Totals, WEIGHT_ONE,
        prefetch,
    },
};
use crate::{
    game::{Color, Direction, Point, Position, Square},
    pattern::Lines,
};

/// A move changes nine patterns in each direction.
const CHANGES_PER_MOVE: usize = 4 * (2 * REACH as usize + 1);
/// Turns a pool into the first layer's input: `POOL_SCALE`, and the change of fixed point.
const POOL_SHIFT: u32 = ((POINT_ONE as f32 / super::POOL_SCALE) as i32 / ACTIVATION_ONE).ilog2();

/// What the net makes of the mover's chances, in `VALUE_UNIT`s.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Outlook {
    pub value: i32,
    /// How far a search might well lower the value. It goes further about one time in seven.
    pub fall: i32,
    /// The same, upwards.
    pub rise: i32,
}

/// The first hidden layer, which both the value and the policy come from.
pub struct Hidden {
    values: [i16; WIDTH],
    mover: Color,
}

pub struct Evaluator<'a> {
    net: &'a Net,
    patterns: &'static Patterns,
    moves: Vec<(Point, Color)>,
    /// How many of the moves are applied. The later ones are still pending.
    applied: usize,
    /// The state after each applied move, from the root on.
    frames: Vec<Frame>,
    lines: Lines,
    /// Where in `sites` each point's current sums are.
    slots: [u16; Point::COUNT],
    sites: Vec<Site>,
    /// For each slot written since the root, the change that wrote it.
    changes: Vec<Change>,
}

#[derive(Clone, Default)]
struct Frame {
    totals: Totals,
    slots_used: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(net: &'a Net, position: &Position) -> Self {
        debug_assert_eq!(net.rule, position.rule);
        let lines = Lines::new(position);
        let empty_board = Lines::new(&Position::new(position.rule, position.size()));
        let (mut slots, mut totals) = ([0; Point::COUNT], Totals::default());
        let mut sites = Vec::with_capacity(position.size().area() + 16 * CHANGES_PER_MOVE);
        for point in position.size().points().filter(|&point| position.at(point) != Square::Wall) {
            let site = site_at(net, &lines, point);
            totals.swap(point, &site_at(net, &empty_board, point), &site);
            slots[point.index()] = sites.len() as u16;
            sites.push(site);
        }
        Self {
            net,
            patterns: &PATTERNS,
            moves: Vec::new(),
            applied: 0,
            frames: vec![Frame { totals, slots_used: sites.len() }],
            lines,
            slots,
            sites,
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
        if self.applied > self.moves.len() {
            let written =
                self.frames[self.applied - 1].slots_used..self.frames[self.applied].slots_used;
            for change in self.changes[written].iter().rev() {
                self.slots[change.point.index()] = change.old_slot;
            }
            self.lines.toggle(point, color);
            self.applied -= 1;
        }
    }

    /// Brings the sums up to date and runs the first layer.
    pub fn hidden(&mut self, mover: Color) -> Hidden {
        self.net.isa.run(
            #[inline(always)]
            || {
                while let Some(&(point, color)) = self.moves.get(self.applied) {
                    self.apply(point, color);
                }
                let (pool, mut input) = (&self.frames[self.applied].totals.pool, Groups::default());
                for ((input, totals), shift) in input.iter_mut().zip(pool).zip(POOL_SHIFTS) {
                    for (input, total) in input.iter_mut().zip(totals) {
                        let scaled = total >> (shift + POOL_SHIFT);
                        *input = scaled.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                    }
                }
                let layer = &self.net.heads[mover as usize].first;
                Hidden { values: self.net.isa.dense(layer, input.as_flattened(), 0), mover }
            },
        )
    }

    pub fn outlook(&self, hidden: &Hidden) -> Outlook {
        let head = &self.net.heads[hidden.mover as usize];
        self.net.isa.run(
            #[inline(always)]
            || {
                let second = self.net.isa.dense(&head.second, &hidden.values, 0);
                let [value, fall, rise] = &head.outlook;
                Outlook {
                    value: output(&second, value),
                    fall: output(&second, fall),
                    rise: output(&second, rise),
                }
            },
        )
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
        const SHIFT: u32 = (ACTIVATION_ONE * POINT_ONE / POLICY_UNIT).ilog2();
        let (isa, layers) = (self.net.isa, &self.net.heads[hidden.mover as usize].query);
        let mut query = Groups::default();
        for (half, layer) in query.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(layers) {
            *half = isa.dense(layer, &hidden.values, i16::MIN);
        }
        let (sites, slots) = (&self.sites[..], &self.slots);
        let sites = points.map(move |point| (point, &sites[usize::from(slots[point.index()])]));
        let lines = &self.frames[self.applied].totals.lines;
        isa.dots(&query, lines, sites, move |point, dot| each(point, dot >> SHIFT));
    }

    #[inline(always)]
    fn apply(&mut self, centre: Point, color: Color) {
        let first = self.frames[self.applied].slots_used;
        if self.changes.len() < first + CHANGES_PER_MOVE {
            self.sites.resize(first + CHANGES_PER_MOVE, Site::default());
            self.changes.resize(first + CHANGES_PER_MOVE, Change::default());
        }
        let changes = &mut self.changes[first..first + CHANGES_PER_MOVE];
        let (lines, slots, patterns) = (&self.lines, &mut self.slots, self.patterns);
        let (embeddings, mut count, mut ends) = (&self.net.patterns[..], 0, [0; 4]);
        Direction::unrolled(
            #[inline(always)]
            |direction| {
                let before = lines.strip(centre, direction);
                let after = before.with(0, color);
                for offset in -REACH..REACH + 1 {
                    if before.at(offset) != Square::Wall {
                        let (point, new_slot) =
                            (centre.step(direction, offset), (first + count) as u16);
                        let old_slot = std::mem::replace(&mut slots[point.index()], new_slot);
                        let (old_pattern, new_pattern) =
                            (patterns.id(before, offset), patterns.id(after, offset));
                        let [start, _, middle, _] = &embeddings[usize::from(new_pattern)].0;
                        prefetch(start);
                        prefetch(middle);
                        changes[count] =
                            Change { point, old_slot, new_slot, old_pattern, new_pattern };
                        count += 1;
                    }
                }
                ends[direction as usize] = count;
            },
        );
        self.lines.toggle(centre, color);

        self.applied += 1;
        if self.frames.len() == self.applied {
            self.frames.push(Frame::default());
        }
        let [.., before, frame] = &mut self.frames[..=self.applied] else { unreachable!() };
        frame.totals.lines.copy_from_slice(&before.totals.lines);
        (frame.totals.pool, frame.slots_used) = (before.totals.pool, first + count);
        let [a, b, c, d] = ends;
        let by_direction = [&changes[..a], &changes[a..b], &changes[b..c], &changes[c..d]];
        self.net.isa.apply(embeddings, by_direction, &mut self.sites, &mut frame.totals);
    }
}

#[inline(always)]
fn output(input: &[i16; WIDTH], (weights, bias): &([i16; WIDTH], i32)) -> i32 {
    let products = input.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b));
    let logit = i64::from(products.fold(*bias, i32::wrapping_add));
    (logit * i64::from(VALUE_UNIT) / i64::from(ACTIVATION_ONE * WEIGHT_ONE)) as i32
}

fn site_at(net: &Net, lines: &Lines, point: Point) -> Site {
    let mut site = Site::default();
    for direction in Direction::ALL {
        let pattern = PATTERNS.id(lines.strip(point, direction), 0);
        site.swap(direction, &Embedding::default(), &net.patterns[usize::from(pattern)]);
    }
    site
}
