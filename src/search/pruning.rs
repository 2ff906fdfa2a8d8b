//! The formulas behind the search's pruning and reductions, all in integers.

use super::{Depth, PLY, tunables::*};
use crate::net::POLICY_UNIT;

/// How far above beta the evaluation must be for the node to be taken as won.
pub fn futility_margin(depth: Depth, improving: bool) -> i32 {
    (futility_per_ply() * depth / PLY - futility_improving() * i32::from(improving)).max(0)
}

/// How far below alpha the evaluation must be for only a VCF to be worth trying.
pub fn razor_margin(depth: Depth) -> Option<i32> {
    (depth < razor_depth()).then(|| razor_per_ply() * (depth + PLY / 2) / PLY)
}

/// Whether a move comes too late in the order to be searched at all.
pub fn is_too_late(depth: Depth, moves_tried: usize, gap: i32) -> bool {
    100 * moves_tried as i32 >= moves_base() + moves_per_ply() * depth / PLY
        || gap > gap_base() + gap_per_ply() * depth / PLY
}

pub fn reduction(
    depth: Depth,
    moves_tried: usize,
    gap: i32,
    on_pv: bool,
    expects_cut: bool,
) -> Depth {
    let lateness = log2((depth / PLY + 1) as usize) * log2(moves_tried + 1) / 100;
    let reduction = reduction_late() * lateness / 100
        + reduction_policy() * gap.min(8 * POLICY_UNIT) / POLICY_UNIT
        + reduction_cut_node() * i32::from(expects_cut)
        - reduction_pv() * i32::from(on_pv);
    reduction.max(0)
}

/// In hundredths, to about a fourteenth.
fn log2(number: usize) -> i32 {
    static TABLE: [i16; 512] = {
        let mut table = [0; 512];
        let mut number = 1;
        while number < table.len() {
            table[number] = ((number as u128).pow(14).ilog2() * 100 / 14) as i16;
            number += 1;
        }
        table
    };
    TABLE[number.min(TABLE.len() - 1)].into()
}
