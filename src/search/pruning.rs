//! The formulas behind the search's pruning and reductions, all in integers.

use super::{Depth, PLY, Score, logits::log2, picker::Candidate, query::Query, tunables::*};
use crate::net::{Evaluation, POLICY_UNIT, VALUE_UNIT};

/// A greater change in the evaluation counts for no more depth.
const GREATEST_CHANGE: i32 = 150;

/// How far above beta the evaluation must be for the node to be taken as won. The net is less to be
/// trusted in the face of an open three, and after a four that may only have put off a loss.
pub fn futility_margin(
    depth: Depth,
    evaluation: Evaluation,
    faces_three: bool,
    after_four: bool,
) -> i32 {
    let depth = depth.max(0);
    let caution = futility_base()
        + futility_per_ply() * depth / PLY
        + futility_square() * depth.min(8 * PLY) * depth / (10 * PLY * PLY)
        + futility_three() * i32::from(faces_three)
        + futility_four() * i32::from(after_four);
    // Where the net is sure and wrong, only this lets a deeper search look past it.
    let floor = futility_floor() * (depth - 3 * PLY).max(0) / PLY;
    (caution * evaluation.fall / VALUE_UNIT - futility_discount()).max(floor)
}

/// How far below alpha the evaluation must be for only a VCF to be worth trying.
pub fn razor_margin(depth: Depth, evaluation: Evaluation) -> Option<i32> {
    let caution = razor_per_ply() * (depth + PLY / 2).max(0) / PLY;
    (depth < razor_depth()).then(|| caution * (evaluation.rise + razor_rise()) / VALUE_UNIT)
}

/// Whether a move comes too late in the order to be searched at all.
pub fn is_too_late(
    depth: Depth,
    moves_tried: usize,
    Candidate { gap, spread, .. }: Candidate,
    on_pv: bool,
) -> bool {
    let widest_gap = gap_base()
        + gap_per_ply() * depth / PLY
        + gap_spread() * spread / 100
        + gap_pv() * i32::from(on_pv);
    100 * moves_tried as i32 >= moves_base() + moves_per_ply() * depth / PLY || gap > widest_gap
}

/// `improvement` is how far the evaluation has risen since the mover's last turn.
pub fn reduction(
    Query { depth, expects_cut, .. }: Query,
    moves_tried: usize,
    Candidate { gap, spread, .. }: Candidate,
    on_pv: bool,
    improvement: i32,
) -> Depth {
    let lateness = log2((depth.max(0) / PLY + 1) as usize) * log2(moves_tried + 1) / 100;
    let reduction = reduction_base()
        + reduction_late() * lateness / 100
        + reduction_policy() * gap.min(8 * POLICY_UNIT) / POLICY_UNIT
        + reduction_spread() * spread / 100
        + reduction_cut_node() * i32::from(expects_cut)
        - reduction_pv() * i32::from(on_pv)
        - reduction_improving() * improvement.clamp(-GREATEST_CHANGE, GREATEST_CHANGE) / 100;
    reduction.max(0)
}

/// The depth that a reduced move gets back, by how far it raised its side's evaluation.
pub fn reduction_refund(gain: i32) -> Depth {
    hindsight_refund() * (gain + hindsight_allowance()).clamp(0, GREATEST_CHANGE) / 100
}

/// The depth that a node does without, by how many of its falls the evaluation is above beta.
pub fn surplus_reduction(surplus: i32, evaluation: Evaluation) -> Depth {
    const LEAST_FALL: i32 = 40;
    let hundredths = 100 * surplus / (evaluation.fall + LEAST_FALL);
    reduction_surplus() * hundredths.clamp(0, 200) / 100
}

/// The depth that a node gains or loses by how likely a search is to change its answer. `surplus`
/// is how far the evaluation is above beta, if the window is null.
pub fn uncertainty_extension(evaluation: Evaluation, surplus: Option<i32>) -> Depth {
    const USUAL_SWING: i32 = 400;
    const SPAN: i32 = 300;
    const LEAST_SWING: i32 = 100;
    const LEAST_NEARNESS: i32 = -166;
    let sharpness = (evaluation.swing() - USUAL_SWING).clamp(-SPAN, SPAN);
    let slope = if sharpness < 0 { reduction_quiet() } else { extension_sharp() };
    // In hundredths: all at beta, and none at a quarter of the swing from it.
    let nearness = surplus.map_or(0, |surplus| {
        let distance = 400 * surplus.abs() / (evaluation.swing() + LEAST_SWING);
        (100 - distance).max(LEAST_NEARNESS)
    });
    extension_base() + slope * sharpness / SPAN + extension_near() * nearness / 100
}

/// The depth that the first move in order gains if the policy is sure of it, or loses if not.
pub fn first_move_extension(Candidate { spread, .. }: Candidate) -> Depth {
    const USUAL_SPREAD: i32 = 80;
    first_move_spread() * (USUAL_SPREAD - spread) / 100
}

/// Draws a score that beat beta back towards it. The shallower the search, the more of the excess
/// is the evaluation's noise.
pub fn tempered(score: Score, Query { beta, depth, .. }: Query) -> Score {
    if score <= beta || score.is_proven() || beta.is_proven() {
        return score;
    }
    score - (score - beta) * cut_tempering() / (100 + depth.max(0) / 2)
}

/// The logit that a node fails high, in `POLICY_UNIT`s, by how far its evaluation is above beta.
pub fn fail_high_logit(surplus: i32, evaluation: Evaluation, expects_cut: bool) -> i32 {
    const LEAST_SWING: i32 = 80;
    let swing = if surplus > 0 { evaluation.fall } else { evaluation.rise };
    let hundredths = (outlook_slope() * surplus / (swing + LEAST_SWING)).clamp(-400, 400)
        + if expects_cut { outlook_cut_node() } else { outlook_all_node() };
    hundredths * POLICY_UNIT / 100
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_evaluation_is_sure_enough_to_cut_a_deep_search() {
        let certain = Evaluation { value: 0, fall: 0, rise: 0 };
        let greatest_surplus = -Score::HOPELESS - Score::HOPELESS;
        assert!(futility_margin(40 * PLY, certain, false, false) > greatest_surplus);
    }

    #[test]
    fn even_the_sharpest_line_runs_out_of_depth() {
        let sharpest = Evaluation { value: 0, fall: 9 * VALUE_UNIT, rise: 9 * VALUE_UNIT };
        let surest = Candidate { point: Default::default(), gap: 0, spread: 0 };
        let cost = PLY - uncertainty_extension(sharpest, Some(0)) - first_move_extension(surest);
        let (four_and_block, three_and_answer) = (cost - four_refund(), 2 * cost - three_refund());
        assert!(four_and_block.min(three_and_answer) >= PLY / 4);
    }

    #[test]
    fn tempering_keeps_cut_offs_and_proofs() {
        let beta = Score::estimate(50);
        for depth in [-2 * PLY, 0, PLY, 30 * PLY] {
            let tempered = |score, beta| tempered(score, Query::new(beta - 1, beta, depth, true));
            for kept in [Score::loss_in(8), beta - 300, beta, beta + 1, Score::win_in(7)] {
                assert_eq!(tempered(kept, beta), kept);
            }
            assert!((beta..beta + 900).contains(&tempered(beta + 900, beta)));
            assert_eq!(tempered(beta, Score::loss_in(8)), beta);
        }
    }
}
