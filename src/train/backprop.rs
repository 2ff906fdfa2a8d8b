//! A batch's loss and gradient. A batch is of one league, so its patterns are composed once.

use std::{collections::BTreeMap, ops::AddAssign};

use super::{
    batch::{Boards, Site, Table},
    head::{Pair, Pass, ZERO},
    lanes::{self, Four, Lanes},
    samples::Sample,
    trunk::Trunk,
};
use crate::{
    game::{Color, League, Point},
    net::{
        Weights,
        simd::Isa,
        weights::{OUTPUTS, add_row, block, block_starts},
    },
};

/// The shares of the loss, beside the value's 1.
const POLICY_WEIGHT: f32 = 0.25;
const SWING_WEIGHT: f32 = 0.1;
/// How often a search should end within the predicted fall, and within the predicted rise.
const SWING_QUANTILE: f32 = 0.85;
/// A proof counts as a swing of this many logits.
const GREATEST_SWING: f32 = 3.0;

/// Summed over samples: two cross-entropies, and the quantile loss of the fall and the rise.
#[derive(Clone, Copy, Default, Debug)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    pub swing: f64,
    pub values: u64,
    pub policies: u64,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
        self.swing += other.swing;
        self.values += other.values;
        self.policies += other.policies;
    }
}

impl std::fmt::Display for Loss {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mean = |sum: f64, count: u64| sum / count.max(1) as f64;
        write!(
            f,
            "value {:.4}, policy {:.4}, swing {:.4}",
            mean(self.value, self.values),
            mean(self.policy, self.policies),
            mean(self.swing, self.values)
        )
    }
}

pub struct Backprop {
    leagues: BTreeMap<League, (Boards, Table)>,
    trunk: Trunk,
}

impl Backprop {
    pub fn new() -> Self {
        Self { leagues: BTreeMap::new(), trunk: Trunk::new() }
    }

    /// Returns the samples' loss, and adds to `gradient` if there is one.
    pub fn run(
        &mut self,
        weights: &Weights,
        league: League,
        samples: &[&Sample],
        gradient: Option<&mut Weights>,
    ) -> Loss {
        let Self { leagues, trunk } = self;
        let (boards, table) =
            leagues.entry(league).or_insert_with(|| (Boards::new(league), Table::new(league)));
        let heads = Color::BOTH.map(|color| weights.block(league.rule, color));
        let mut d_heads = Color::BOTH.map(|_| vec![ZERO; block::ROWS]);
        let (mut loss, mut d_moves) = (Loss::default(), Vec::new());
        Isa::best().run(
            #[inline(always)]
            || {
                table.compose(weights, boards.read(samples));
                for (number, sample) in samples.iter().enumerate() {
                    let (mover, sites) = (sample.mover(), boards.sites(number));
                    let pool = trunk.forward(table, sites, &boards.blanks);
                    let pass = Pass::new(&heads[mover as usize], for_head(&pool, mover));
                    let query = for_board(pass.query, mover);

                    let d_outlook = judge_outlook(pass.outlook, sample, &mut loss);
                    d_moves.clear();
                    d_moves.resize(sites.len(), 0.0);
                    let policy = Policy { sample, sites, values: &trunk.values, query: &query };
                    let d_query = match sample.best {
                        Some(best) => policy.judge(best, &mut d_moves, &mut loss),
                        None => [Lanes::ZERO; 4],
                    };

                    if gradient.is_some() {
                        let (head, d_head) = (&heads[mover as usize], &mut d_heads[mover as usize]);
                        let d_pool =
                            pass.backward(head, d_head, d_outlook, &for_head(&d_query, mover));
                        let d_pool = for_board(d_pool, mover);
                        trunk.backward(table, (sites, &boards.blanks), &d_pool, (&query, &d_moves));
                    }
                }
                let Some(gradient) = gradient else { return };
                table.distribute(gradient);
                for (color, d_head) in Color::BOTH.into_iter().zip(&d_heads) {
                    for start in block_starts(league.rule, color) {
                        let rows = gradient.rows[start..].iter_mut();
                        rows.zip(d_head).for_each(|(sum, row)| add_row(sum, row));
                    }
                }
            },
        );
        loss
    }
}

#[inline(always)]
fn for_head(groups: &Four, mover: Color) -> Pair {
    let mut views = Lanes::to_views(groups);
    views.swap(0, mover as usize);
    views
}

#[inline(always)]
fn for_board(mut views: Pair, mover: Color) -> Four {
    views.swap(0, mover as usize);
    Lanes::from_views(&views)
}

/// Adds to the loss, and returns the outlook's gradient. The swings do not pull on the value.
fn judge_outlook(
    [logit, fall, rise]: [f32; OUTPUTS],
    sample: &Sample,
    loss: &mut Loss,
) -> [f32; OUTPUTS] {
    let softplus = logit.max(0.0) + (-logit.abs()).exp().ln_1p();
    loss.value += f64::from(softplus - sample.value * logit);
    loss.values += 1;
    let swing = (sample.score - logit).clamp(-GREATEST_SWING, GREATEST_SWING);
    let [d_fall, d_rise] = [fall + swing, rise - swing].map(|to_spare| {
        let slope = f32::from(to_spare >= 0.0) - SWING_QUANTILE;
        loss.swing += f64::from(slope * to_spare);
        SWING_WEIGHT * slope
    });
    [1.0 / (1.0 + (-logit).exp()) - sample.value, d_fall, d_rise]
}

/// One sample's softmax over its choices.
struct Policy<'a> {
    sample: &'a Sample,
    sites: &'a [Site],
    values: &'a [Four],
    query: &'a Four,
}

impl Policy<'_> {
    /// Adds to the loss, sets the gradient of each choice's logit, and returns the query's.
    #[inline(always)]
    fn judge(&self, best: Point, d_moves: &mut [f32], loss: &mut Loss) -> Four {
        let mut choices = Vec::with_capacity(self.sites.len());
        for (number, site) in self.sites.iter().enumerate() {
            if self.sample.choices.contains(site.point) {
                choices.push((number, lanes::dot(&self.values[number], self.query).total()));
            }
        }
        let top = choices.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
        let mut total = 0.0;
        for &(number, logit) in &choices {
            // The floor keeps the gradients clear of slow subnormal numbers.
            d_moves[number] = (logit - top).max(-30.0).exp();
            total += d_moves[number];
        }
        let mut d_query = [Lanes::ZERO; 4];
        for &(number, logit) in &choices {
            let is_best = self.sites[number].point == best;
            if is_best {
                loss.policy += f64::from(top - logit + total.ln());
                loss.policies += 1;
            }
            d_moves[number] = POLICY_WEIGHT * (d_moves[number] / total - f32::from(is_best));
            lanes::add_scaled(&mut d_query, &self.values[number], d_moves[number]);
        }
        d_query
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Position,
        net::{
            Evaluator, Net, Outlook, POLICY_UNIT, VALUE_UNIT,
            weights::{PATTERN_ROWS, SEAT_ROWS, SHARED_ROWS, WINDOW_ROWS},
        },
        train::{head::add_scaled, samples::tests::one_game},
    };

    const STEP: f32 = 2e-4;

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let (league, mut samples) = one_game();
        // A swing at its cap does not depend on the value, just as the gradient assumes.
        for (sample, score) in samples.iter_mut().zip([-99.0, 99.0].into_iter().cycle()) {
            sample.score = score;
        }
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
                loss.value
                    + f64::from(POLICY_WEIGHT) * loss.policy
                    + f64::from(SWING_WEIGHT) * loss.swing
            });
            let measured = (ahead - behind) as f32 / (2.0 * STEP);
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
            (sample.value, sample.score) = (0.0, 99.0);
            let loss = backprop.run(&weights, league, &[&sample], None);
            let Outlook { value, fall, rise } = evaluator.outlook(&hidden);
            let outlook = [value, fall, rise].map(|units| units as f32 / VALUE_UNIT as f32);
            let (logit, mut quantised) = (f64::from(outlook[0]), Loss::default());
            judge_outlook(outlook, &sample, &mut quantised);
            assert!((quantised.swing - loss.swing).abs() < 0.1, "{outlook:?} in {position:?}");
            let error = logit - loss.value.exp_m1().ln();
            assert!(error.abs() < 0.15, "{logit} is out by {error} in {position:?}");

            let (mut total, mut best) = (0.0, 0.0);
            for (point, logit) in evaluator.policy(&hidden, sample.choices.iter()) {
                let weight = (f64::from(logit) / f64::from(POLICY_UNIT)).exp();
                total += weight;
                best += if sample.best == Some(point) { weight } else { 0.0 };
            }
            assert!(
                sample.best.is_none() || ((total / best).ln() - loss.policy).abs() < 0.1,
                "{position:?}"
            );
        }
    }
}
