//! The search's margins and reductions: constants, unless built with the `tune` feature.
//!
//! Depths are in hundredths of a ply, scores in `VALUE_UNIT`s and policy gaps in `POLICY_UNIT`s.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: RangeInclusive<i32>,
}

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr;)*) => {
        $($(#[$doc])*
        #[inline(always)]
        pub(super) fn $name() -> i32 {
            #[cfg(feature = "tune")]
            return IN_FORCE.with(|values| values.as_array_of_cells()[Place::$name as usize].get());
            #[cfg(not(feature = "tune"))]
            $default
        })*

        #[cfg(feature = "tune")]
        #[expect(non_camel_case_types, reason = "each is named after its function")]
        enum Place { $($name),* }

        pub const ALL: &[Tunable] =
            &[$(Tunable { name: stringify!($name), default: $default, range: $range }),*];
        const DEFAULTS: [i32; ALL.len()] = [$($default),*];
    };
}

tunables! {
    /// The thousandths of the match clock that an ordinary move gets.
    clock_share = 62 in 30..=140;
    /// The hundredths of the soft limit at which an iteration is broken off.
    clock_overrun = 400 in 100..=800;
    /// The logarithm of the factor for the soft limit, in hundredths, begins at this. It falls as
    /// the best move ages, if that is a four, and in caro. It rises with how far the lines reach past
    /// the depth, with the score's fall, with the best move's policy gap, and with the stones.
    clock_base = -50 in -150..=50;
    clock_age = 43 in 0..=100;
    clock_four = 95 in 0..=200;
    clock_caro = 50 in 0..=120;
    clock_reach = 200 in 0..=400;
    clock_fall = 540 in 0..=1200;
    clock_gap = 47 in 0..=120;
    clock_stones = 45 in 0..=120;

    /// Half the first aspiration window.
    aspiration = 41 in 4..=70;
    /// Depth taken from the root each time in a row that it beats the window.
    aspiration_shortening = 80 in 0..=200;
    /// How much too shallow an entry of the table may be, and still be believed.
    table_slack = 102 in 0..=160;

    /// Reverse futility's margin is the net's fall times a caution, less a discount. The caution
    /// has this base, and grows with the depth and with its square.
    futility_base = 152 in 40..=320;
    futility_per_ply = 52 in 10..=150;
    futility_square = 30 in 0..=100;
    /// More caution in the face of an open three, and after a four of our own.
    futility_three = 109 in 0..=300;
    futility_four = 204 in 0..=350;
    futility_discount = 158 in 40..=360;
    /// The least margin for each ply over three, however small the fall.
    futility_floor = 150 in 0..=300;
    /// Razoring's margin is a caution for each ply of depth, times the net's rise and a little more.
    razor_per_ply = 102 in 30..=280;
    razor_rise = 18 in 0..=200;
    razor_depth = 336 in 0..=800;

    /// The depth given back for answering a four.
    four_refund = 15 in -80..=80;
    /// The depth given back for answering an open three.
    three_refund = 48 in -30..=95;
    /// How far past the horizon an open three is still answered, and the threat of a four-three.
    three_horizon = 123 in 0..=200;
    four_three_horizon = 40 in 0..=120;
    /// How much further a node is searched if beta is within a quarter of its swing.
    close_horizon = 30 in 0..=90;

    /// Depth for every node, for the sharpest, and for one whose evaluation is at beta. With much
    /// more, a line of threats would never run out of depth.
    extension_base = -6 in -30..=5;
    extension_sharp = 18 in 0..=30;
    extension_near = 14 in 0..=25;
    /// Depth taken from the quietest nodes.
    reduction_quiet = 35 in 0..=90;
    /// Depth taken from the first move in order, for each bit of the policy's spread.
    first_move_spread = 35 in 0..=70;

    /// Move-count pruning: the moves tried at no depth, in hundredths, and for each ply.
    moves_base = 191 in 50..=500;
    moves_per_ply = 205 in 60..=400;
    /// Policy pruning: how far below the best a move may be at no depth, for each ply, and for each
    /// bit of the policy's spread.
    gap_base = 164 in 0..=450;
    gap_per_ply = 108 in 20..=240;
    gap_spread = 47 in 0..=150;
    /// How much further below it may be on the principal variation.
    gap_pv = 300 in 0..=700;

    reduction_base = -135 in -280..=60;
    /// Late-move reduction, for each unit of log2(depth) x log2(count).
    reduction_late = 8 in 0..=40;
    /// Reduction for each logit by which the policy prefers another move, and each bit of its spread.
    reduction_policy = 85 in 20..=160;
    reduction_spread = 90 in 0..=160;
    reduction_cut_node = 260 in 50..=380;
    /// Reduction spared on the principal variation.
    reduction_pv = 39 in 0..=200;
    /// Reduction spared for each hundred by which the evaluation has risen since the last turn.
    reduction_improving = 30 in 0..=120;
    /// Reduction for a move that is on no line with its side's last open three or four.
    reduction_stray = 45 in 0..=140;
    /// No reduction leaves a move less depth than this.
    least_reduced_depth = 35 in 0..=100;
    /// The hundredths of its reduction that a move is spared if it has once led at the root.
    once_best_relief = 70 in 0..=100;
    /// The depth given back to a reduced move for each hundred that it gains in the evaluation,
    /// counted from a loss of this much.
    hindsight_refund = 70 in 0..=180;
    hindsight_allowance = 60 in -40..=200;
    /// Depth taken from a node for each of its falls that it is above beta, up to two.
    reduction_surplus = 45 in 0..=140;
    /// Depth taken from a node that the table has no move for.
    reduction_unknown = 104 in 0..=220;
    /// Depth taken from the remaining moves once one has raised alpha.
    reduction_raised = 130 in 0..=200;
    /// A move that beats alpha is searched again only if it was reduced by more than this.
    research_gap = 66 in 0..=220;
    /// The hundredths of its excess over beta that a score loses, at no depth.
    cut_tempering = 25 in 0..=75;

    singular_depth = 900 in 400..=1600;
    /// How far the other moves must fall short, for each ply of depth.
    singular_per_ply = 12 in 1..=24;
    singular_extension = 70 in 0..=160;
    /// Depth taken from a table's move that should cut, but is not the only good one.
    singular_denial = 80 in 0..=200;

    /// The policy gaps outweighed by the best record of cut-offs, by the last cut-off at the same
    /// ply, and by the last in answer to the same move.
    history_weight = 290 in 0..=600;
    killer_bonus = 90 in 0..=280;
    counter_bonus = 121 in 0..=280;
    /// What a move that failed to cut loses, in hundredths of what the move that did gains.
    history_penalty = 140 in 50..=250;
    /// The most that one stone's record of errors moves the evaluation.
    correction_weight = 28 in 1..=140;
    /// The hundredths of the evaluation that come from the one before it, after a first choice and
    /// after any other.
    parent_weight = 28 in 0..=60;
    late_parent_weight = 10 in 0..=30;

    /// The pattern history is asked about the moves within this policy gap of the first.
    contender_gap = 380 in 100..=600;
    /// The policy gap that each logit in a move's favour outweighs.
    pattern_bonus = 100 in 0..=250;
    /// The hundredths of a logit of cutting off for each logit of priority.
    pattern_sharpness = 160 in 80..=280;
    /// Learning rates in hundredths, for each line through a move and for all four together: in
    /// ordering moves, and in judging nodes.
    move_line_rate = 5 in 0..=16;
    move_star_rate = 60 in 0..=140;
    node_line_rate = 4 in 0..=12;
    node_star_rate = 16 in 0..=50;
    /// The 1024ths of itself that a weight loses at each step.
    pattern_decay = 21 in 0..=100;
    /// What each logit in a node's favour adds to its evaluation, and how much more for each logit
    /// of fall and rise.
    outlook_weight = 10 in 0..=40;
    outlook_swing = 27 in 0..=45;
    /// The hundredths of a logit of failing high for each swing above beta, and for the node's kind.
    outlook_slope = 350 in 150..=600;
    outlook_cut_node = 70 in 0..=160;
    outlook_all_node = -20 in -120..=60;

    /// Below this depth, a node gives up after `hopeless_moves` lost moves instead of proving the loss.
    proof_depth = 560 in 0..=1200;
    hopeless_moves = 20 in 4..=40;
    /// The moves that the VCF may make at a leaf, and at a new node before its moves are searched.
    vcf_leaf_moves = 65 in 4..=200;
    vcf_node_moves = 40 in 0..=140;
}

thread_local! {
    static IN_FORCE: std::cell::Cell<[i32; ALL.len()]> = const { std::cell::Cell::new(DEFAULTS) };
}

/// A value for every tunable. Each thread has its own in force, and a search takes its caller's,
/// so two sets can play each other in one process.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Tuning([i32; ALL.len()]);

impl Tuning {
    pub const DEFAULT: Self = Self(DEFAULTS);

    pub fn current() -> Self {
        Self(IN_FORCE.get())
    }

    pub fn with(mut self, name: &str, value: i64) -> Result<Self> {
        ensure!(cfg!(feature = "tune"), "the tunables are constants without `--features tune`");
        let place = ALL.iter().position(|tunable| tunable.name == name);
        let place = place.with_context(|| format!("there is no tunable {name:?}"))?;
        let range = &ALL[place].range;
        let value = i32::try_from(value).ok().filter(|value| range.contains(value));
        self.0[place] = value.with_context(|| format!("{name} must be in {range:?}"))?;
        Ok(self)
    }

    /// The values that are not the defaults, by name.
    pub fn changes(self) -> impl Iterator<Item = (&'static str, i32)> {
        let changed = ALL.iter().zip(self.0).filter(|(tunable, value)| tunable.default != *value);
        changed.map(|(tunable, value)| (tunable.name, value))
    }

    pub fn put_in_force(self) {
        IN_FORCE.set(self.0);
    }

    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = IN_FORCE.replace(self.0);
        let result = work();
        IN_FORCE.set(outer);
        result
    }
}
