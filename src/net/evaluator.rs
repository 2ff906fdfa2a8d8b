//! Keeps a board's codes and sums in step with a search, and runs the layers on them.
//!
//! Moves are applied only when a value is wanted, so a move and its undo cost nothing if none was.

use super::{
    Net, POLICY_UNIT, VALUE_UNIT, WIDTH,
    codes::{Codes, Stretch, Swaps},
    groups::{Group, Groups},
    patterns::{Code, SPAN},
    simd::{ACTIVATION_ONE, Embedding, POINT_ONE, POOL_SHIFTS, WEIGHT_ONE, prefetch},
    sums::{Backup, Site, Sums},
};
use crate::game::{Color, Direction, Point, Position, Square};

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

#[derive(Clone)]
pub struct Evaluator<'a> {
    net: &'a Net,
    moves: Vec<(Point, Color)>,
    /// How many of the moves are applied. The later ones are still pending.
    applied: usize,
    /// For each applied move. Those beyond are spare.
    backups: Vec<([Stretch<Code>; 4], Backup)>,
    codes: Codes,
    sums: Sums,
}

impl<'a> Evaluator<'a> {
    pub fn new(net: &'a Net, position: &Position) -> Self {
        debug_assert_eq!(net.rule, position.rule);
        let codes = Codes::new(position);
        let empty_board = Codes::new(&Position::new(position.rule, position.size()));
        let mut sums = Sums::default();
        net.isa.run(
            #[inline(always)]
            || {
                for point in
                    position.size().points().filter(|&point| position.at(point) != Square::Wall)
                {
                    let (patterns, at_first) = (codes.ids(point), empty_board.ids(point));
                    let site = site_of(net, patterns);
                    if patterns != at_first {
                        sums.totals.swap(point, &site_of(net, at_first), &site);
                    }
                    sums.set_site(point, site);
                }
            },
        );
        Self { net, moves: Vec::new(), applied: 0, backups: Vec::new(), codes, sums }
    }

    #[inline]
    pub fn play(&mut self, point: Point, color: Color) {
        self.moves.push((point, color));
    }

    #[inline]
    pub fn undo(&mut self) {
        let (point, _) = self.moves.pop().expect("a move to undo");
        if self.applied > self.moves.len() {
            self.net.isa.run(
                #[inline(always)]
                || self.take_back(point),
            );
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
                let mut input = Groups::default();
                for (group, (input, totals)) in
                    input.iter_mut().zip(&self.sums.totals.pool).enumerate()
                {
                    *input = narrow(totals, POOL_SHIFTS[group] + POOL_SHIFT);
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

    /// Writes each point's policy logit, in `POLICY_UNIT`s. `hidden` must be of the current position.
    #[inline(always)]
    pub fn write_policy(&self, hidden: &Hidden, points: &[Point], logits: &mut [i32]) {
        const SHIFT: u32 = (ACTIVATION_ONE * POINT_ONE / POLICY_UNIT).ilog2();
        let (isa, layers) = (self.net.isa, &self.net.heads[hidden.mover as usize].query);
        let mut query = Groups::default();
        for (half, layer) in query.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(layers) {
            *half = isa.dense(layer, &hidden.values, i16::MIN);
        }
        isa.dots(&query, &self.sums, points, logits);
        logits.iter_mut().for_each(|logit| *logit >>= SHIFT);
    }

    /// The points with their logits, for callers that can afford to allocate.
    pub fn policy(
        &self,
        hidden: &Hidden,
        points: impl Iterator<Item = Point>,
    ) -> Vec<(Point, i32)> {
        let points: Vec<Point> = points.collect();
        let mut logits = vec![0; points.len()];
        self.write_policy(hidden, &points, &mut logits);
        points.into_iter().zip(logits).collect()
    }

    #[inline(always)]
    fn apply(&mut self, centre: Point, color: Color) {
        if self.backups.len() == self.applied {
            self.backups.push(Default::default());
        }
        let (stretches, backup) = &mut self.backups[self.applied];
        self.applied += 1;
        let (mut swaps, embeddings) = (<[Swaps; 4]>::default(), &self.net.patterns);
        Direction::unrolled(
            #[inline(always)]
            |direction| {
                let index = direction as usize;
                stretches[index] = *self.codes.stretch(centre, direction);
                swaps[index] = self.codes.add(centre, color, direction);
                for &id in &swaps[index].new[..SPAN] {
                    let start = embeddings.as_ptr().wrapping_add(id.into());
                    prefetch(start);
                    prefetch(start.wrapping_byte_add(64));
                }
            },
        );
        self.sums.back_up(centre, backup);
        self.net.isa.apply(embeddings, centre, &swaps, &mut self.sums);
    }

    #[inline(always)]
    fn take_back(&mut self, centre: Point) {
        self.applied -= 1;
        let (stretches, backup) = &mut self.backups[self.applied];
        Direction::unrolled(
            #[inline(always)]
            |direction| *self.codes.stretch(centre, direction) = stretches[direction as usize],
        );
        self.sums.restore(centre, backup);
    }
}

#[inline(always)]
fn narrow(totals: &Group<i32>, shift: u32) -> Group<i16> {
    let mut narrow = Group::default();
    for lane in 0..totals.len() {
        narrow[lane] = (totals[lane] >> shift).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    }
    narrow
}

#[inline(always)]
fn output(input: &[i16; WIDTH], (weights, bias): &([i16; WIDTH], i32)) -> i32 {
    let products = input.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b));
    let logit = i64::from(products.fold(*bias, i32::wrapping_add));
    (logit * i64::from(VALUE_UNIT) / i64::from(ACTIVATION_ONE * WEIGHT_ONE)) as i32
}

#[inline(always)]
fn site_of(net: &Net, patterns: [u16; 4]) -> Site {
    let mut site = Site::default();
    Direction::unrolled(
        #[inline(always)]
        |direction| {
            let embedding = &net.patterns[usize::from(patterns[direction as usize])];
            site.swap(direction, &Embedding::default(), embedding);
        },
    );
    site
}
