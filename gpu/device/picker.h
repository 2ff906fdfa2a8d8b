// The order of a node's moves, and which are cut short.
#pragma once

#include "worker.h"

namespace {

constexpr int NO_KEY = INT32_MIN, GREATEST_CHANGE = 150;

// In hundredths, to about a fourteenth.
__device__ inline int hundredths_log2(int number) {
    return int(14 * log2f(float(clamp(number, 1, 511))) + 1e-4F) * 100 / 14;
}

// The greatest of this ply's keys that is below another.
__device__ inline int next_key(int count, int last) {
    const int* keys = memory().keys[worker.ply];
    int best = NO_KEY;
    for (int index = lane(); index < count; index += LANES) {
        best = keys[index] < last ? max(best, keys[index]) : best;
    }
    return __reduce_max_sync(ALL_LANES, best);
}

__device__ inline int odds(int gap) {
    const int halvings = min(gap, 12 * POLICY_UNIT) * 369 / POLICY_UNIT;
    return ((1 << 16) - ((halvings & 255) << 7)) >> (halvings >> 8);
}

struct Ranking {
    short count, spread;
};

// Gives each point a key, which is its priority and then itself.
OUT_OF_LINE Ranking rank(PointSet points) {
    const History& history = memory().history;
    const int ply = worker.ply, killer = history.killers[ply];
    const int counter = ply > 0 ? history.counters[ply % 2][cell_of(worker.line[ply - 1])] : NO_POINT;
    int* keys = memory().keys[ply];
    const int count = list(points, keys);
    add_policy(keys, count, last_moves());
    for (int index = lane(); index < count; index += LANES) {
        const Point point = keys[index] & 1023;
        keys[index] += 1024 * ((history.successes[ply % 2][cell_of(point)] * history_weight >> 14) +
                               killer_bonus * int(point == killer) + counter_bonus * int(point == counter));
    }
    const int top = next_key(count, INT32_MAX) >> 10;
    int total = 0;
    for (int index = lane(); index < count; index += LANES) {
        total += odds(top - (keys[index] >> 10));
    }
    const int sixteenths = __reduce_add_sync(ALL_LANES, total) >> 12;
    return {short(count), short(clamp(hundredths_log2(sixteenths) - 400, 0, 400))};
}

__device__ inline int futility_margin(int depth, int fall, bool faces_three, bool after_four) {
    depth = max(depth, 0);
    const int caution = futility_base + futility_per_ply * depth / PLY +
                        futility_square * min(depth, 8 * PLY) * depth / (10 * PLY * PLY) +
                        futility_three * int(faces_three) + futility_four * int(after_four);
    const int floor = futility_floor * max(depth - 3 * PLY, 0) / PLY;
    return max(caution * fall / VALUE_UNIT - futility_discount, floor);
}

__device__ inline int razor_margin(int depth, int rise) {
    return razor_per_ply * max(depth + PLY / 2, 0) / PLY * (rise + razor_rise) / VALUE_UNIT;
}

__device__ inline bool is_too_late(int depth, int tried, int gap, int spread, bool on_pv) {
    return 100 * tried >= moves_base + moves_per_ply * depth / PLY ||
           gap > gap_base + gap_per_ply * depth / PLY + gap_spread * spread / 100 + gap_pv * int(on_pv);
}

__device__ inline int reduction(int depth, int tried, int gap, int spread, bool on_pv, bool expects_cut,
                                int improvement) {
    const int lateness = hundredths_log2(max(depth, 0) / PLY + 1) * hundredths_log2(tried + 1) / 100;
    return max(reduction_base + reduction_late * lateness / 100 +
                   reduction_policy * min(gap, 8 * POLICY_UNIT) / POLICY_UNIT +
                   reduction_spread * spread / 100 + reduction_cut_node * int(expects_cut) -
                   reduction_pv * int(on_pv) -
                   reduction_improving * clamp(improvement, -GREATEST_CHANGE, GREATEST_CHANGE) / 100,
               0);
}

__device__ inline int reduction_refund(int gain) {
    return hindsight_refund * clamp(gain + hindsight_allowance, 0, GREATEST_CHANGE) / 100;
}

__device__ inline int surplus_reduction(int surplus, int fall) {
    return reduction_surplus * clamp(100 * surplus / (fall + 40), 0, 200) / 100;
}

} // namespace
