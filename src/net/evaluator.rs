//! Keeps a board's codes and sums in step with a search, and runs the layers on them.
//!
//! Moves are applied only when a value is wanted, so a move and its undo cost nothing if none was.

use bytemuck::must_cast_mut;

use super::{
    Net, Shape, VALUE_UNIT, WIDTH,
    codes::{Codes, Stretch, Swaps},
    memory::prefetch,
    patterns::{Code, SPAN},
    simd::{ACTIVATION_ONE, Embedding, Summary, WEIGHT_ONE},
    sums::{Backup, Sums},
};
use crate::{
    game::{Color, Direction, Point, Position, Square},
    pattern::Board,
};

/// What the net makes of the mover's chances, in `VALUE_UNIT`s.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Evaluation {
    pub value: i32,
    /// How far a search might well lower the value. It goes further about one time in eight.
    pub fall: i32,
    /// The same, upwards.
    pub rise: i32,
}

impl Evaluation {
    /// How sharp the position is.
    pub fn swing(self) -> i32 {
        self.fall + self.rise
    }
}

/// The first hidden layer, which both the value and the policy come from.
#[repr(C, align(64))]
pub struct Hidden {
    values: [[i16; WIDTH]; Shape::MAX_STRIPS],
    mover: Color,
}

#[derive(Clone)]
pub struct Evaluator<'a> {
    net: &'a Net,
    moves: Vec<(Point, Color)>,
    /// How many of the moves are applied. The later ones are still pending.
    applied: usize,
    /// For each applied move. Those beyond are spare.
    old_codes: Vec<[Stretch<Code>; 4]>,
    codes: Codes,
    trunks: Vec<Trunk<'a>>,
    /// Room for the first layer's input, by trunk.
    summaries: Vec<Summary>,
}

#[derive(Clone)]
struct Trunk<'a> {
    patterns: &'a [Embedding],
    sums: Sums,
    /// As many as `old_codes`.
    backups: Vec<Backup>,
}

impl<'a> Evaluator<'a> {
    pub fn new(net: &'a Net, position: &Position) -> Self {
        debug_assert_eq!(net.rule, position.rule);
        let codes = Codes::new(position);
        let empty_board = Codes::new(&Position::new(position.rule, position.size()));
        let points = position.size().points().filter(|&point| position.at(point) != Square::Wall);
        let points: Vec<_> =
            points.map(|point| (point, [empty_board.ids(point), codes.ids(point)])).collect();
        let trunk = |patterns: &'a Vec<_>| {
            let mut sums = Sums::default();
            net.isa.survey(patterns, &points, &mut sums);
            Trunk { patterns, sums, backups: Vec::new() }
        };
        Self {
            net,
            moves: Vec::new(),
            applied: 0,
            old_codes: Vec::new(),
            codes,
            trunks: net.trunks.iter().map(trunk).collect(),
            summaries: vec![Default::default(); net.trunks.len()],
        }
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

    /// Brings the sums up to date and runs the first layer. `board` must be of the current position.
    #[inline]
    pub fn hidden(&mut self, board: &Board) -> Hidden {
        let mover = board.to_move();
        let (isa, mut hidden) = (self.net.isa, Hidden { values: [[0; WIDTH]; _], mover });
        isa.run(
            #[inline(always)]
            || {
                while let Some(&(point, color)) = self.moves.get(self.applied) {
                    self.apply(point, color);
                }
                for (summary, trunk) in self.summaries.iter_mut().zip(&self.trunks) {
                    isa.summarise(&trunk.sums, board, summary);
                }
                for (values, strip) in
                    hidden.values.iter_mut().zip(&self.net.heads[mover as usize].first)
                {
                    isa.first(strip, &self.summaries, values);
                }
            },
        );
        hidden
    }

    pub fn evaluation(&self, hidden: &Hidden) -> Evaluation {
        self.outputs(hidden).0
    }

    /// The evaluation, and the logit that self-play from here is drawn, in `VALUE_UNIT`s.
    pub fn outputs(&self, hidden: &Hidden) -> (Evaluation, i32) {
        let head = &self.net.heads[hidden.mover as usize];
        let logits = self.net.isa.outputs(&head.second, head.output_bias, &hidden.values);
        let [value, fall, rise, draw] = logits.map(|logit| {
            (i64::from(logit) * i64::from(VALUE_UNIT) / i64::from(ACTIVATION_ONE * WEIGHT_ONE))
                as i32
        });
        (Evaluation { value, fall, rise }, draw)
    }

    /// Adds each point's policy logit, in `POLICY_UNIT`s. `hidden` must be of the current position.
    /// Points are taken four at a time, so the last four may need padding, with any points at all.
    #[inline(always)]
    pub fn add_policy(&self, hidden: &Hidden, points: &[[Point; 4]], logits: &mut [[i32; 4]]) {
        let (isa, head) = (self.net.isa, &self.net.heads[hidden.mover as usize]);
        for (trunk, [one, other]) in self.trunks.iter().zip(&head.query) {
            let mut query = Embedding::default();
            let halves: &mut [[i16; WIDTH]; 2] = must_cast_mut(&mut query);
            isa.dense(one, &hidden.values, &mut halves[0]);
            isa.dense(other, &hidden.values, &mut halves[1]);
            isa.dots(&query.0, &trunk.sums, points, logits);
        }
    }

    /// The points with their logits, for callers that can afford to allocate.
    pub fn policy(
        &self,
        hidden: &Hidden,
        points: impl Iterator<Item = Point>,
    ) -> Vec<(Point, i32)> {
        let mut points: Vec<Point> = points.collect();
        let count = points.len();
        points.resize(count.next_multiple_of(4), Point::default());
        let mut logits = vec![0; points.len()];
        self.add_policy(hidden, points.as_chunks().0, logits.as_chunks_mut().0);
        points.into_iter().zip(logits).take(count).collect()
    }

    #[inline(always)]
    fn apply(&mut self, centre: Point, color: Color) {
        if self.old_codes.len() == self.applied {
            self.old_codes.push(Default::default());
            self.trunks.iter_mut().for_each(|trunk| trunk.backups.push(Backup::default()));
        }
        let (old_codes, mut swaps) = (&mut self.old_codes[self.applied], <[Swaps; 4]>::default());
        Direction::unrolled(
            #[inline(always)]
            |direction| {
                let index = direction as usize;
                old_codes[index] = *self.codes.stretch(centre, direction);
                swaps[index] = self.codes.add(centre, color, direction);
                prefetch_patterns(self.trunks[0].patterns, &swaps[index]);
            },
        );
        for trunk in &self.trunks[1..] {
            swaps.iter().for_each(|swaps| prefetch_patterns(trunk.patterns, swaps));
        }
        for Trunk { patterns, sums, backups } in &mut self.trunks {
            sums.back_up(centre, &mut backups[self.applied]);
            self.net.isa.apply(patterns, centre, &swaps, sums);
        }
        self.applied += 1;
    }

    #[inline(always)]
    fn take_back(&mut self, centre: Point) {
        self.applied -= 1;
        let old_codes = &self.old_codes[self.applied];
        Direction::unrolled(
            #[inline(always)]
            |direction| *self.codes.stretch(centre, direction) = old_codes[direction as usize],
        );
        for Trunk { sums, backups, .. } in &mut self.trunks {
            sums.restore(centre, &mut backups[self.applied]);
        }
    }
}

#[inline(always)]
fn prefetch_patterns(patterns: &[Embedding], swaps: &Swaps) {
    for &id in &swaps.new[..SPAN] {
        let start = patterns.as_ptr().wrapping_add(id.into());
        prefetch(start);
        prefetch(start.wrapping_byte_add(64));
    }
}
