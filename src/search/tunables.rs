//! The search's margins and reductions: constants, unless built with the `tune` feature.
//!
//! Depths are in hundredths of a ply, scores in `VALUE_UNIT`s and policy gaps in `POLICY_UNIT`s.

use std::ops::RangeInclusive;
#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: RangeInclusive<i32>,
    #[cfg(feature = "tune")]
    value: &'static AtomicI32,
}

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr;)*) => {
        $($(#[$doc])*
        #[inline(always)]
        pub(super) fn $name() -> i32 {
            #[cfg(feature = "tune")]
            return values::$name.load(Relaxed);
            #[cfg(not(feature = "tune"))]
            $default
        })*

        #[cfg(feature = "tune")]
        #[expect(non_upper_case_globals, reason = "each is named after its function")]
        mod values {
            $(pub static $name: super::AtomicI32 = super::AtomicI32::new($default);)*
        }

        pub static ALL: &[Tunable] = &[$(Tunable {
            name: stringify!($name),
            default: $default,
            range: $range,
            #[cfg(feature = "tune")]
            value: &values::$name,
        }),*];
    };
}

tunables! {
    /// Half the first aspiration window.
    aspiration = 30 in 8..=100;
    /// Reverse futility's margin, for each ply of depth.
    futility_per_ply = 50 in 10..=140;
    /// What that margin shrinks by when our position has improved.
    futility_improving = 30 in 0..=120;
    /// Razoring's margin, for each ply of depth.
    razor_per_ply = 90 in 20..=300;
    razor_depth = 300 in 0..=700;
    /// The depth given back for answering a four.
    four_refund = 30 in 0..=100;
    /// The depth given back for answering an open three.
    three_refund = 20 in 0..=90;
    /// Move-count pruning: the moves tried at no depth, in hundredths, and for each ply.
    moves_base = 150 in 50..=500;
    moves_per_ply = 130 in 40..=300;
    /// Policy pruning: how far below the best a move may be at no depth, and for each ply.
    gap_base = 220 in 50..=600;
    gap_per_ply = 60 in 10..=160;
    /// Late-move reduction, for each unit of log2(depth) x log2(count).
    reduction_late = 18 in 0..=50;
    /// Reduction for each logit by which the policy prefers another move.
    reduction_policy = 55 in 0..=140;
    reduction_cut_node = 90 in 0..=250;
    /// Reduction spared on the principal variation.
    reduction_pv = 80 in 0..=250;
    /// Depth taken from a node that the table has no move for.
    reduction_unknown = 70 in 0..=200;
    /// Depth taken from the remaining moves once one has raised alpha.
    reduction_raised = 70 in 0..=200;
    singular_depth = 700 in 400..=1200;
    /// How far the other moves must fall short, for each ply of depth.
    singular_per_ply = 6 in 1..=20;
    singular_extension = 100 in 30..=200;
    /// The policy gap that the greatest history outweighs.
    history_weight = 130 in 0..=400;
    /// Below this depth, a node gives up after `hopeless_moves` lost moves instead of proving the loss.
    proof_depth = 400 in 0..=1200;
    hopeless_moves = 12 in 4..=40;
    /// The moves that the VCF at a leaf may make.
    vcf_moves = 40 in 4..=200;
}

/// Sets a tunable for every search in this process.
#[cfg(feature = "tune")]
pub fn set(name: &str, value: i64) -> anyhow::Result<()> {
    use anyhow::Context;
    let tunable = ALL.iter().find(|tunable| tunable.name == name).context("no such tunable")?;
    let value = i32::try_from(value).ok().filter(|value| tunable.range.contains(value));
    tunable.value.store(value.with_context(|| format!("outside {:?}", tunable.range))?, Relaxed);
    Ok(())
}
