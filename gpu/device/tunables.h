// The search's margins and reductions, as they were fitted for the nineteenth net. The engine's
// tunables of the same names have the meanings and the units.
#pragma once

namespace tunables {
constexpr int aspiration = 41;
constexpr int aspiration_shortening = 80;
constexpr int table_slack = 102;
constexpr int futility_base = 152;
constexpr int futility_per_ply = 52;
constexpr int futility_square = 30;
constexpr int futility_three = 109;
constexpr int futility_four = 204;
constexpr int futility_discount = 158;
constexpr int futility_floor = 150;
constexpr int razor_per_ply = 102;
constexpr int razor_rise = 18;
constexpr int razor_depth = 336;
constexpr int four_refund = 15;
constexpr int three_refund = 44;
constexpr int three_horizon = 123;
constexpr int moves_base = 191;
constexpr int moves_per_ply = 190;
constexpr int gap_base = 164;
constexpr int gap_per_ply = 120;
constexpr int gap_spread = 47;
constexpr int gap_pv = 300;
constexpr int reduction_base = -125;
constexpr int reduction_late = 8;
constexpr int reduction_policy = 85;
constexpr int reduction_spread = 90;
constexpr int reduction_cut_node = 227;
constexpr int reduction_pv = 39;
constexpr int reduction_improving = 30;
constexpr int once_best_relief = 70;
constexpr int hindsight_refund = 70;
constexpr int hindsight_allowance = 60;
constexpr int reduction_surplus = 45;
constexpr int reduction_unknown = 104;
constexpr int reduction_raised = 92;
constexpr int research_gap = 66;
constexpr int singular_depth = 900;
constexpr int singular_per_ply = 12;
constexpr int singular_extension = 70;
constexpr int singular_denial = 80;
constexpr int history_weight = 290;
constexpr int killer_bonus = 90;
constexpr int counter_bonus = 121;
constexpr int history_penalty = 140;
constexpr int correction_weight = 39;
constexpr int parent_weight = 28;
constexpr int proof_depth = 560;
constexpr int hopeless_moves = 20;
constexpr int vcf_leaf_moves = 65;
constexpr int vcf_node_moves = 40;
} // namespace tunables
