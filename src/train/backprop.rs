//! A batch's loss and gradient. A batch is of one league, so its patterns are composed once.

use std::collections::BTreeMap;

use super::{
    batch::{Batch, Empty},
    dataset::Sample,
    loss::{Loss, sigmoid, softmax},
    model::Model,
};
use crate::{
    game::League,
    net::{Shape, Weights, simd::Isa},
};

/// A net whose whole policy takes the place of the samples' best moves.
#[derive(Clone, Copy)]
pub struct Teacher<'a> {
    pub weights: &'a Weights,
    /// Whether its value takes the place of theirs too.
    pub gives_value: bool,
}

/// One thread's working memory.
pub struct Backprop<'a> {
    empty_boards: BTreeMap<League, Empty>,
    batch: Batch,
    pupil: Model,
    teacher: Option<(Teacher<'a>, Model)>,
}

impl<'a> Backprop<'a> {
    pub fn new(shape: Shape, teacher: Option<Teacher<'a>>) -> Self {
        Self {
            empty_boards: BTreeMap::new(),
            batch: Batch::default(),
            pupil: Model::new(shape),
            teacher: teacher.map(|teacher| (teacher, Model::new(teacher.weights.shape()))),
        }
    }

    /// Returns the samples' loss. With a `gradient` it adds to that; without, it ignores the
    /// teacher, so that all nets are judged alike.
    pub fn run(
        &mut self,
        weights: &Weights,
        league: League,
        samples: &[Sample],
        gradient: Option<&mut Weights>,
    ) -> Loss {
        let Self { empty_boards, batch, pupil, teacher } = self;
        let empty = empty_boards.entry(league).or_insert_with(|| Empty::new(league));
        let mut teacher = teacher.as_mut().filter(|_| gradient.is_some());
        let (mut loss, mut policy) = (Loss::default(), Vec::new());
        Isa::best().run(
            #[inline(always)]
            || {
                batch.read(empty, samples);
                pupil.prepare(weights, league.rule, batch);
                if let Some((teacher, model)) = &mut teacher {
                    model.prepare(teacher.weights, league.rule, batch);
                }
                for (number, sample) in samples.iter().enumerate() {
                    let (view, mut sample) = (batch.view(number), *sample);
                    policy.clear();
                    if let Some((teacher, model)) = &mut teacher {
                        let [logit, ..] = model.forward(view);
                        if teacher.gives_value {
                            sample.value = sigmoid(logit);
                        }
                        policy.extend(&model.logits);
                        softmax(&mut policy);
                    } else {
                        let choices = view.sites.iter().filter(|site| site.is_choice);
                        policy
                            .extend(choices.map(|site| f32::from(Some(site.point) == sample.best)));
                    }
                    let d_evaluation = loss.add_outputs(pupil.forward(view), sample);
                    if sample.best.is_some() {
                        loss.add_policy(&mut pupil.logits, &policy);
                    }
                    if gradient.is_some() {
                        pupil.backward(view, d_evaluation);
                    }
                }
                if let Some(gradient) = gradient {
                    pupil.add_gradient(gradient, league.rule, batch);
                }
            },
        );
        loss
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{
        game::Game,
        jobs::shard::item_rng,
        net::{
            Evaluation, Evaluator, Net, Nets, POLICY_UNIT, VALUE_UNIT, WIDTH,
            focus::Focus,
            groups::{HALF, PAIRS},
        },
        pattern::Board,
        train::{dataset::tests::one_game, head::add_scaled, reshape::reshaped, rounding::snap},
    };

    /// Each dimension grown alone, and then all together.
    const SHAPES: [&str; 5] = ["32x32x32", "64x32x32", "32x64x32", "32x32x64", "96x64x96"];
    const STEP: f32 = 3e-4;

    /// A stored net, with every new part given some effect. It is not the shipped one, because the
    /// worst rounding, and whether a step crosses a kink, are matters of chance with each new net.
    fn net_of(shape: &str) -> Weights {
        let stored = Weights::from_bytes(include_bytes!("../../tests/stored/v5.net")).unwrap();
        let (mut weights, mut rng) = (reshaped(&stored, shape.parse().unwrap(), 1), item_rng(1, 1));
        let shared = weights.shape().shared_rows();
        let values = weights.rows[shared].as_flattened_mut().iter_mut();
        values
            .filter(|value| **value == 0.0)
            .for_each(|value| *value = rng.random_range(-0.02..0.02));
        weights
    }

    /// Sets of rows that must each have a gradient: every kind of every trunk, and every strip.
    fn parts(shape: Shape) -> Vec<Vec<usize>> {
        let (trunks, shared) = (shape.trunks(), shape.shared_rows().start);
        let in_block = |rows: std::ops::Range<usize>| shared + rows.start..shared + rows.end;
        let mut parts =
            vec![shape.bucket_rows().collect(), in_block(shape.output_rows()).collect()];
        for rows in [shape.pattern_rows(), shape.window_rows(), in_block(shape.class_rows())] {
            parts.extend(
                (0..trunks).map(|trunk| rows.clone().skip(trunk).step_by(trunks).collect()),
            );
        }
        for layer in shape.layers() {
            parts.extend((0..layer.strips).map(|strip| in_block(layer.strip(strip)).collect()));
        }
        parts
    }

    #[test]
    fn the_gradient_of_every_shape_is_the_slope_of_the_loss() {
        let ((league, game), embedded) = (one_game(), Nets::Embedded.general());
        // A swing at its cap does not depend on the value, just as the gradient assumes.
        let capped = |index| Sample { score: [-99.0, 99.0][index % 2], ..game.get(index) };
        let samples: Vec<_> = (0..game.len()).map(capped).collect();
        let taught = (SHAPES[1], Some(Teacher { weights: &embedded, gives_value: true }));
        let cases = SHAPES.map(|shape| (shape, None)).into_iter().chain([taught]);
        for (name, teacher) in cases {
            let weights = net_of(name);
            let shape = weights.shape();
            let (mut gradient, mut spare) = (Weights::zeroed(shape), Weights::zeroed(shape));
            let mut backprop = Backprop::new(shape, teacher);
            backprop.run(&weights, league, &samples, Some(&mut gradient));
            for rows in parts(shape) {
                // Step along this part's gradient, so that the loss should change by the step's length times its norm.
                let slope = rows
                    .iter()
                    .flat_map(|&row| gradient.rows[row])
                    .map(|g| g * g)
                    .sum::<f32>()
                    .sqrt();
                let [ahead, behind] = [STEP, -STEP].map(|step| {
                    let mut moved = weights.clone();
                    for &row in &rows {
                        add_scaled(&mut moved.rows[row], &gradient.rows[row], step / slope);
                    }
                    backprop.run(&moved, league, &samples, Some(&mut spare)).total()
                });
                let measured = (ahead - behind) as f32 / (2.0 * STEP);
                assert!(
                    slope > 0.0 && (measured - slope).abs() < 0.05 * slope + 0.005,
                    "{name}, from row {}: {measured} against {slope}",
                    rows[0]
                );
            }
        }
    }

    #[test]
    fn a_teacher_of_the_policy_alone_leaves_the_value_targets() {
        let ((league, game), weights) = (one_game(), Nets::Embedded.general());
        let samples: Vec<_> = (0..game.len()).map(|index| game.get(index)).collect();
        let [untaught, policy_only, both] = [None, Some(false), Some(true)].map(|gives_value| {
            let teacher = gives_value.map(|gives_value| Teacher { weights: &weights, gives_value });
            let mut gradient = Weights::zeroed(weights.shape());
            Backprop::new(weights.shape(), teacher).run(
                &weights,
                league,
                &samples,
                Some(&mut gradient),
            )
        });
        assert_eq!((policy_only.value, policy_only.policy), (untaught.value, both.policy));
        assert!(both.value != untaught.value && both.policy != untaught.policy);
    }

    /// How far play is from the trainer in each position of a game: in the value's logit, the
    /// swings' loss, the draw's and the policy's.
    fn errors_in_play(weights: &Weights) -> Vec<[f64; 4]> {
        let (league, game) = one_game();
        let (net, mut backprop) =
            (Net::new(weights, league.rule), Backprop::new(weights.shape(), None));
        let errors = |index| {
            // Against a target of 0, the loss is the softplus of the logit.
            let sample = Sample { value: 0.0, score: 99.0, is_drawn: true, ..game.get(index) };
            let loss = backprop.run(weights, league, &[sample], None);
            let (earlier, known) = sample.moves.split_at(sample.moves.len() - sample.known_moves);
            let root = Game::from_moves(league.rule, league.size, earlier).unwrap();
            let (mut evaluator, mut board) =
                (Evaluator::new(&net, root.position()), Board::new(root.position()));
            for &point in known {
                evaluator.play(point, board.to_move());
                board.play(point);
            }
            let hidden = evaluator.hidden(&board);
            let (Evaluation { value, fall, rise }, draw) = evaluator.outputs(&hidden);
            let evaluation =
                [value, fall, rise, draw].map(|units| units as f32 / VALUE_UNIT as f32);
            let mut quantised = Loss::default();
            quantised.add_outputs(evaluation, sample);

            let (mut total, mut best) = (0.0, 0.0);
            for (point, logit) in evaluator.policy(&hidden, board.choices().points.iter()) {
                let weight = (f64::from(logit) / f64::from(POLICY_UNIT)).exp();
                total += weight;
                best += if sample.best == Some(point) { weight } else { 0.0 };
            }
            [
                f64::from(evaluation[0]) - loss.value.exp_m1().ln(),
                quantised.swing - loss.swing,
                quantised.draw - loss.draw,
                sample.best.map_or(0.0, |_| (total / best).ln() - loss.policy),
            ]
            .map(f64::abs)
        };
        (0..game.len()).map(errors).collect()
    }

    /// Makes every row of a pattern exact in play's fixed point.
    fn snapped(mut weights: Weights) -> Weights {
        let shape = weights.shape();
        let classes =
            shape.blocks().flat_map(|start| shape.class_rows().map(move |row| start + row));
        for row in shape.pattern_rows().chain(shape.window_rows()).chain(classes) {
            snap(&mut weights.rows[row]);
        }
        weights
    }

    const TOLERANCE: f64 = 0.08;

    /// Most of the error is the patterns' rounding, whose worst case moves tenfold from net to net.
    /// So it is judged by its mean.
    fn assert_close_on_average(name: &str, weights: &Weights) {
        // Each trunk's values are rounded on their own.
        let (errors, trunks) = (errors_in_play(weights), weights.shape().trunks() as f64);
        for output in 0..4 {
            let total: f64 = errors.iter().map(|errors| errors[output]).sum();
            assert!(
                total / (errors.len() as f64) < TOLERANCE * trunks.sqrt(),
                "{name}: {errors:.3?}"
            );
        }
    }

    fn assert_always_close_once_snapped(name: &str, weights: Weights) {
        let trunks = weights.shape().trunks() as f64;
        let errors = errors_in_play(&snapped(weights));
        // A policy's logit adds up the rounding of every trunk's query.
        let is_close = (errors.iter()).all(|&[value, swing, draw, policy]| {
            value.max(swing).max(draw).max(policy / trunks) < TOLERANCE
        });
        assert!(is_close, "{name}, snapped: {errors:.3?}");
    }

    #[test]
    fn the_quantised_net_of_every_shape_matches_the_trainer() {
        for (name, weights) in SHAPES.map(|name| (name, net_of(name))) {
            let (errors, trunks) = (errors_in_play(&weights), weights.shape().trunks() as f64);
            for &[value, .., policy] in &errors {
                assert!(
                    value < 0.15 * trunks.sqrt() && policy < 0.1 * trunks,
                    "{name}: {errors:.3?}"
                );
            }
            assert_close_on_average(name, &weights);
            assert_always_close_once_snapped(name, weights);
        }
    }

    #[test]
    fn the_shipped_net_plays_as_it_was_trained() {
        let mut weights = Weights::clone(&Nets::Embedded.general());
        assert_close_on_average("shipped", &weights);
        // A point's pairs are rounded again in play, and this net's query and foci magnify that.
        let (shape, layer) = (weights.shape(), weights.shape().query_layer());
        for start in shape.blocks() {
            for row in (0..layer.strips).flat_map(|strip| layer.strip(strip)) {
                weights.rows[start + row][PAIRS * HALF..][..HALF].fill(0.0);
            }
            for layer in Focus::ALL.map(|focus| shape.focus_layer(focus)) {
                for view in (0..layer.strips)
                    .flat_map(|strip| layer.strip(strip).step_by(WIDTH).take(layer.inputs / WIDTH))
                {
                    weights.rows[start + view + PAIRS * HALF..][..HALF].fill([0.0; WIDTH]);
                }
            }
        }
        assert_always_close_once_snapped("shipped", weights);
    }
}
