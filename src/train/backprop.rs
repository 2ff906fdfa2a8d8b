//! A batch's loss and gradient. A batch is of one league, so its patterns are composed once.

use std::{collections::BTreeMap, ops::AddAssign};

use super::{
    head::{Pair, Pass, ZERO, add_scaled, dot},
    league::League,
    samples::Sample,
};
use crate::{
    game::{Color, Direction, Point, Position, Rule},
    net::{
        CLIP, WIDTH, Weights,
        patterns::{self, PATTERNS, Patterns},
        simd::Isa,
        weights::{Recipe, Row, add_row, block, block_starts, recipes},
    },
    pattern::Lines,
};

/// The policy's share of the loss, beside the value's 1.
pub const POLICY_WEIGHT: f32 = 0.25;

/// Cross-entropies, summed over samples.
#[derive(Clone, Copy, Default, Debug)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    pub values: u64,
    pub policies: u64,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
        self.values += other.values;
        self.policies += other.policies;
    }
}

impl std::fmt::Display for Loss {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mean = |sum: f64, count: u64| sum / count.max(1) as f64;
        write!(
            f,
            "value {:.4}, policy {:.4}",
            mean(self.value, self.values),
            mean(self.policy, self.policies)
        )
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Pair);

/// A point of a board: its four patterns, and its clipped values.
#[derive(Clone, Copy)]
struct Site {
    point: Point,
    patterns: [u16; 4],
    values: Aligned,
}

/// The views of the patterns that a batch uses, and their gradients.
struct Table {
    views: Vec<Aligned>,
    gradients: Vec<Aligned>,
    is_composed: Vec<bool>,
}

pub struct Backprop {
    recipes: BTreeMap<Rule, Vec<[Recipe; 2]>>,
    table: Table,
}

impl Backprop {
    pub fn new() -> Self {
        let rows = vec![Aligned([ZERO; 2]); patterns::COUNT];
        let table = Table {
            views: rows.clone(),
            gradients: rows,
            is_composed: vec![false; patterns::COUNT],
        };
        Self { recipes: BTreeMap::new(), table }
    }

    /// Returns the batch's loss, and adds the gradient of its sum to `gradient`, if given.
    pub fn run(
        &mut self,
        weights: &Weights,
        league: League,
        samples: &[&Sample],
        gradient: Option<&mut Weights>,
    ) -> Loss {
        let recipes =
            self.recipes.entry(league.rule).or_insert_with(|| recipes(league.rule).collect());
        let table = &mut self.table;
        Isa::best().run(
            #[inline(always)]
            || {
                let mut batch = Batch::new(weights, league, recipes, table);
                let mut loss = Loss::default();
                for sample in samples {
                    loss += batch.learn(sample, gradient.is_some());
                }
                if let Some(gradient) = gradient {
                    batch.finish(gradient);
                }
                loss
            },
        )
    }
}

struct Batch<'a> {
    weights: &'a Weights,
    rule: Rule,
    patterns: &'static Patterns,
    recipes: &'a [[Recipe; 2]],
    table: &'a mut Table,
    heads: [Vec<Row>; 2],
    head_gradients: [Vec<Row>; 2],
    empty_lines: Lines,
    /// The empty board, which is subtracted from every pool, and each of its points' gradient.
    baseline: Vec<Site>,
    baseline_gradients: Vec<Aligned>,
    /// The current sample's points that matter, each with its place in `baseline`. The others
    /// cancel against the empty board.
    sites: Vec<(Site, usize)>,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    fn new(
        weights: &'a Weights,
        league: League,
        recipes: &'a [[Recipe; 2]],
        table: &'a mut Table,
    ) -> Self {
        table.is_composed.fill(false);
        let mut batch = Self {
            weights,
            rule: league.rule,
            patterns: &PATTERNS,
            recipes,
            table,
            heads: Color::BOTH.map(|color| weights.block(league.rule, color)),
            head_gradients: Color::BOTH.map(|_| vec![ZERO; block::ROWS]),
            empty_lines: Lines::new(&Position::new(league.rule, league.size)),
            baseline: Vec::new(),
            baseline_gradients: vec![Aligned([ZERO; 2]); league.size.area()],
            sites: Vec::new(),
        };
        for point in league.size.points() {
            let site = batch.site(point, batch.patterns_at(&batch.empty_lines, point));
            batch.baseline.push(site);
        }
        batch
    }

    #[inline(always)]
    fn patterns_at(&self, lines: &Lines, point: Point) -> [u16; 4] {
        let mut ids = [0; 4];
        for direction in Direction::ALL {
            ids[direction as usize] = self.patterns.id(lines.strip(point, direction), 0);
        }
        ids
    }

    #[inline(always)]
    fn site(&mut self, point: Point, patterns: [u16; 4]) -> Site {
        for id in patterns.map(usize::from) {
            if !std::mem::replace(&mut self.table.is_composed[id], true) {
                let [black, white] = &self.recipes[id];
                self.table.views[id].0 = [self.weights.view(black), self.weights.view(white)];
                self.table.gradients[id].0 = [ZERO; 2];
            }
        }
        let [a, b, c, d] = patterns.map(|id| self.table.views[usize::from(id)].0.as_flattened());
        let mut values = [ZERO; 2];
        for (lane, value) in values.as_flattened_mut().iter_mut().enumerate() {
            *value = ((a[lane] + b[lane]) + (c[lane] + d[lane])).clamp(0.0, CLIP);
        }
        Site { point, patterns, values: Aligned(values) }
    }

    /// Fills `sites`, and returns the pool.
    #[inline(always)]
    fn survey(&mut self, sample: &Sample) -> Pair {
        let mut lines = self.empty_lines.clone();
        for (number, &point) in sample.moves().iter().enumerate() {
            lines.toggle(point, Color::of_move(number));
        }
        self.sites.clear();
        let mut pool = [ZERO; 2];
        for place in 0..self.baseline.len() {
            let point = self.baseline[place].point;
            let patterns = self.patterns_at(&lines, point);
            if patterns != self.baseline[place].patterns || sample.choices.contains(point) {
                let site = self.site(point, patterns);
                let (values, empty) =
                    (site.values.0.as_flattened(), self.baseline[place].values.0.as_flattened());
                for (lane, total) in pool.as_flattened_mut().iter_mut().enumerate() {
                    *total += values[lane] - empty[lane];
                }
                self.sites.push((site, place));
            }
        }
        pool
    }

    #[inline(always)]
    fn learn(&mut self, sample: &Sample, backward: bool) -> Loss {
        let mover = sample.mover();
        // Black's view first becomes the mover's first, and back again.
        let orient =
            |[one, other]: Pair| if mover == Color::Black { [one, other] } else { [other, one] };
        let pool = orient(self.survey(sample));
        let pass = Pass::new(&self.heads[mover as usize], pool);
        let query = orient(pass.query);

        let softplus = pass.logit.max(0.0) + (-pass.logit.abs()).exp().ln_1p();
        let mut loss = Loss {
            value: f64::from(softplus - sample.value * pass.logit),
            values: 1,
            ..Loss::default()
        };
        let d_logit = 1.0 / (1.0 + (-pass.logit).exp()) - sample.value;
        let mut d_moves = [0.0; Point::COUNT];
        if let Some(best) = sample.best {
            (loss.policy, loss.policies) =
                (self.policy(sample, best, &query, &mut d_moves).into(), 1);
        }
        if !backward {
            return loss;
        }

        let mut d_query = [ZERO; 2];
        for (site, _) in &self.sites {
            for (d_view, view) in d_query.iter_mut().zip(&site.values.0) {
                add_scaled(d_view, view, d_moves[site.point.index()]);
            }
        }
        let (head, gradient) =
            (&self.heads[mover as usize], &mut self.head_gradients[mover as usize]);
        let d_pool = orient(pass.backward(head, gradient, d_logit, &orient(d_query)));
        for (site, place) in &self.sites {
            let mut d_values = d_pool;
            for view in 0..2 {
                add_scaled(&mut d_values[view], &query[view], d_moves[site.point.index()]);
                add_scaled(&mut self.baseline_gradients[*place].0[view], &d_pool[view], -1.0);
            }
            self.table.blame(site, d_values);
        }
        loss
    }

    /// The softmax cross-entropy over the sample's choices. Writes each move's gradient.
    #[inline(always)]
    fn policy(
        &self,
        sample: &Sample,
        best: Point,
        query: &Pair,
        d_moves: &mut [f32; Point::COUNT],
    ) -> f32 {
        let mut top = f32::MIN;
        for (Site { point, values, .. }, _) in &self.sites {
            if sample.choices.contains(*point) {
                d_moves[point.index()] =
                    dot(&values.0[0], &query[0]) + dot(&values.0[1], &query[1]);
                top = top.max(d_moves[point.index()]);
            }
        }
        let shortfall = top - d_moves[best.index()];
        let mut total = 0.0;
        for point in sample.choices.iter() {
            // The floor keeps subnormal numbers, which are slow, out of the gradients.
            d_moves[point.index()] = (d_moves[point.index()] - top).max(-30.0).exp();
            total += d_moves[point.index()];
        }
        sample.choices.iter().for_each(|point| d_moves[point.index()] *= POLICY_WEIGHT / total);
        d_moves[best.index()] -= POLICY_WEIGHT;
        shortfall + total.ln()
    }

    /// Hands the gradients of the composed rows on to the rows they were made of.
    #[inline(always)]
    fn finish(self, gradient: &mut Weights) {
        for (site, d_values) in self.baseline.iter().zip(&self.baseline_gradients) {
            self.table.blame(site, d_values.0);
        }
        for id in (0..patterns::COUNT).filter(|&id| self.table.is_composed[id]) {
            for (recipe, d_view) in self.recipes[id].iter().zip(&self.table.gradients[id].0) {
                for &row in recipe {
                    add_row(&mut gradient.rows[usize::from(row)], d_view);
                }
            }
        }
        for (color, d_head) in Color::BOTH.into_iter().zip(&self.head_gradients) {
            for start in block_starts(self.rule, color) {
                gradient.rows[start..]
                    .iter_mut()
                    .zip(d_head)
                    .for_each(|(sum, row)| add_row(sum, row));
            }
        }
    }
}

impl Table {
    /// Passes a point's gradient through its clip to its four patterns.
    #[inline(always)]
    fn blame(&mut self, site: &Site, mut d_values: Pair) {
        let (d_lanes, values) = (d_values.as_flattened_mut(), site.values.0.as_flattened());
        for lane in 0..2 * WIDTH {
            let is_unclipped = (values[lane] > 0.0) & (values[lane] < CLIP);
            d_lanes[lane] = if is_unclipped { d_lanes[lane] } else { 0.0 };
        }
        for id in site.patterns {
            let [black, white] = &mut self.gradients[usize::from(id)].0;
            add_row(black, &d_values[0]);
            add_row(white, &d_values[1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        net::{
            Evaluator, Net, POLICY_UNIT, VALUE_UNIT,
            weights::{PATTERN_ROWS, SEAT_ROWS, SHARED_ROWS, WINDOW_ROWS},
        },
        train::samples::tests::one_game,
    };

    const STEP: f32 = 2e-4;

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let (league, samples) = one_game();
        let samples: Vec<&Sample> = samples.iter().collect();
        let (weights, mut gradient, mut backprop) =
            (Weights::embedded(), Weights::zeroed(), Backprop::new());
        backprop.run(&weights, league, &samples, Some(&mut gradient));
        for rows in [PATTERN_ROWS, WINDOW_ROWS, SHARED_ROWS, SEAT_ROWS] {
            // Step along this group's gradient, so that the loss should change by the step's length times its norm.
            let slope = gradient.rows[rows.clone()]
                .as_flattened()
                .iter()
                .map(|g| g * g)
                .sum::<f32>()
                .sqrt();
            let [ahead, behind] = [STEP, -STEP].map(|step| {
                let mut moved = (*weights).clone();
                rows.clone().for_each(|row| {
                    add_scaled(&mut moved.rows[row], &gradient.rows[row], step / slope)
                });
                let loss = backprop.run(&moved, league, &samples, None);
                (loss.value + f64::from(POLICY_WEIGHT) * loss.policy) as f32
            });
            let measured = (ahead - behind) / (2.0 * STEP);
            assert!(
                (measured / slope - 1.0).abs() < 0.05,
                "rows {rows:?}: {measured} against {slope}"
            );
        }
    }

    #[test]
    fn the_quantised_net_matches_the_trainer() {
        let ((league, samples), weights) = (one_game(), Weights::embedded());
        let (net, mut backprop) = (Net::new(&weights, league.rule), Backprop::new());
        for mut sample in samples {
            let mut position = Position::new(league.rule, league.size);
            sample.moves().iter().for_each(|&point| position.place(point).unwrap());
            let mut evaluator = Evaluator::new(&net, &position);
            let hidden = evaluator.hidden(position.to_move);
            // Against a target of 0, the loss is the softplus of the logit.
            sample.value = 0.0;
            let loss = backprop.run(&weights, league, &[&sample], None);
            let logit = f64::from(evaluator.value(&hidden)) / f64::from(VALUE_UNIT);
            assert!((logit - loss.value.exp_m1().ln()).abs() < 0.1, "{logit} in {position:?}");

            let (mut total, mut best) = (0.0, 0.0);
            evaluator.policy(&hidden, sample.choices.iter(), |point, logit| {
                let weight = (f64::from(logit) / f64::from(POLICY_UNIT)).exp();
                total += weight;
                best += if sample.best == Some(point) { weight } else { 0.0 };
            });
            assert!(
                sample.best.is_none() || ((total / best).ln() - loss.policy).abs() < 0.1,
                "{position:?}"
            );
        }
    }
}
