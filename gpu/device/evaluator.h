// The net in integers, which are the same as those of src/net/evaluator.rs.
//
// A board's sums would not fit in a warp's shared memory, so each value is computed afresh. Eight
// lanes take a point, two channels each.
#pragma once

#include "foci.h"

namespace {

constexpr int SLICES = CHANNELS / 2, POINTS_AT_ONCE = LANES / SLICES;
constexpr u32 CEILINGS = int(CLIP * POINT_ONE) * 0x10001;

struct Evaluation {
    int value, fall, rise;
};

__shared__ struct {
    const Compiled* net;
    // The position that the sums and the hidden layer are of.
    u64 key;
    u32 lines[LINES][LINK_GROUPS][SLICES];
    int blank_pool[POOL];
    alignas(16) int input[POOL], hidden[FIRST], second[SECOND], query[POOL], evaluation[OUTPUTS];
} sums;

__device__ inline int slice() { return lane() % SLICES; }
__device__ inline int channel_in(u32 two, int which) { return int(which == 0 ? two & 0xFFFF : two >> 16); }

// This lane's two channels of a point, clipped.
struct Site {
    u32 forks[FORK_GROUPS], links[4][LINK_GROUPS];

    __device__ Site(const Compiled::Slice* slices, int cell) {
        const Patterns patterns = board.patterns[cell];
        Compiled::Slice parts[4];
        UNROLL for (int direction = 0; direction < 4; direction++) {
            parts[direction] = slices[u32(patterns.ids[direction]) * SLICES];
        }
        const auto three = [&](int group) {
            return __vadd2(__vadd2(parts[0].groups[group], parts[1].groups[group]), parts[2].groups[group]);
        };
        UNROLL for (int group = 0; group < FORK_GROUPS; group++) {
            forks[group] = __viaddmin_s16x2_relu(three(group), parts[3].groups[group], CEILINGS);
        }
        UNROLL for (int group = 0; group < LINK_GROUPS; group++) {
            const u32 across = __vadd2(three(ACROSS + group), parts[3].groups[ACROSS + group]);
            UNROLL for (int direction = 0; direction < 4; direction++) {
                links[direction][group] =
                    __viaddmin_s16x2_relu(across, parts[direction].groups[ALONG + group], CEILINGS);
            }
        }
    }
};

__device__ inline const Compiled::Slice* our_slices() {
    const Compiled::Slice* slices = &sums.net->patterns[0][slice()];
    __builtin_assume(__isGlobal(slices));
    return slices;
}

__device__ __forceinline__ void add_up_pool() {
    fill(&sums.lines[0][0][0], sizeof(sums.lines) / 4, 0);
    const Compiled::Slice* slices = our_slices();
    // A lane's share of the forks fits in 16 bits.
    u32 forks[FORK_GROUPS] = {};
    int totals[GROUPS][2] = {};
    for (int y = lane() / SLICES; y < SIDE; y += POINTS_AT_ONCE) {
        _Pragma("unroll 3") for (int x = 0; x < SIDE; x++) {
            const Site site(slices, y * SIDE + x);
            UNROLL for (int group = 0; group < FORK_GROUPS; group++) { forks[group] += site.forks[group]; }
            UNROLL for (int index = 0; index < 4 * LINK_GROUPS; index++) {
                const int direction = index % 4, group = index / 4;
                const u32 link = site.links[direction][group];
                atomicAdd(&sums.lines[line_of(x, y, direction)][group][slice()], link);
                totals[PAIRS + group][0] -= channel_in(link, 0) * channel_in(link, 0);
                totals[PAIRS + group][1] -= channel_in(link, 1) * channel_in(link, 1);
            }
        }
    }
    __syncwarp();
    // The square of a line's sum, less its links' squares, is twice its pairs.
    for (int line = lane() / SLICES; line < LINES; line += POINTS_AT_ONCE) {
        UNROLL for (int index = 0; index < 2 * LINK_GROUPS; index++) {
            const int group = index / 2, sum = channel_in(sums.lines[line][group][slice()], index % 2);
            totals[PAIRS + group][index % 2] += sum * sum;
            totals[LINKS + group][index % 2] += sum;
        }
    }
    UNROLL for (int index = 0; index < 2 * GROUPS; index++) {
        const int group = index / 2, which = index % 2, place = group * CHANNELS + 2 * slice() + which;
        const int own =
            group < FORK_GROUPS ? channel_in(forks[group % FORK_GROUPS], which) : totals[group][which];
        sums.input[place] = sum_lanes(own, SLICES);
    }
    __syncwarp();
}

// The board must be empty.
__device__ inline void load_net(const Compiled* net) {
    set(sums.net, net);
    add_up_pool();
    for (int index = lane(); index < POOL; index += LANES) {
        sums.blank_pool[index] = sums.input[index];
    }
    set(sums.key, ~board.key);
}

// Sets the input to the greatest of each value among some points, in the first layer's fixed point.
__device__ __forceinline__ void find_peaks(PointSet points) {
    constexpr int GAIN = ACTIVATION_ONE / POINT_ONE;
    int peaks[GROUPS][2] = {};
    while (Point point = take(points)) {
        UNROLL for (int turn = 1; turn < POINTS_AT_ONCE; turn++) {
            const Point next = take(points);
            point = next != NO_POINT && turn == lane() / SLICES ? next : point;
        }
        const Site site(our_slices(), cell_of(point));
        int values[GROUPS][2] = {};
        UNROLL for (int index = 0; index < 2 * FORK_GROUPS; index++) {
            values[index / 2][index % 2] = channel_in(site.forks[index / 2], index % 2);
        }
        UNROLL for (int index = 0; index < 8 * LINK_GROUPS; index++) {
            const int which = index % 2, direction = index / 2 % 4, group = index / 8;
            const int link = channel_in(site.links[direction][group], which);
            const u32 line = sums.lines[line_of(x_of(point), y_of(point), direction)][group][slice()];
            values[PAIRS + group][which] += (link * (channel_in(line, which) - link) + 255) >> 9;
            values[LINKS + group][which] += link;
        }
        UNROLL for (int index = 0; index < 2 * GROUPS; index++) {
            peaks[index / 2][index % 2] = max(peaks[index / 2][index % 2], values[index / 2][index % 2]);
        }
    }
    UNROLL for (int index = 0; index < 2 * GROUPS; index++) {
        const int group = index / 2, gain = group < PAIRS ? GAIN : group < LINKS ? 2 * GAIN : GAIN / 2;
        const int peak = min(max_lanes(peaks[group][index % 2], SLICES), INT16_MAX / (2 * GAIN));
        sums.input[group * CHANNELS + 2 * slice() + index % 2] = gain * peak;
    }
    __syncwarp();
}

template <int ROWS, int COUNT>
__device__ int weighted_sum(const Compiled::Layer<ROWS, COUNT>& layer, const int* input, int output) {
    int total = __ldg(&layer.bias[output]);
    _Pragma("unroll 8") for (int row = 0; row < ROWS; row++) {
        total += input[row] * __ldg(&layer.weights[row][output]);
    }
    return total;
}

template <int ROWS, int COUNT>
__device__ void dense(const Compiled::Layer<ROWS, COUNT>& layer, const int* input, int* output, int floor) {
    for (int index = lane(); index < COUNT; index += LANES) {
        const int total = weighted_sum(layer, input, index);
        output[index] = COUNT == OUTPUTS ? total : clamp(total >> 11, floor, INT16_MAX);
    }
    __syncwarp();
}

__device__ inline void add_to_hidden(int input) {
    for (int index = lane(); index < FIRST; index += LANES) {
        sums.hidden[index] += weighted_sum(sums.net->heads[mover()].first[input], sums.input, index);
    }
    __syncwarp();
}

OUT_OF_LINE void compute_hidden(LastMoves moves) {
    add_up_pool();
    sums.key = board.key;
    for (int index = lane(); index < POOL; index += LANES) {
        const int group = index / CHANNELS, shift = group < PAIRS ? 2 : group < LINKS ? 10 : 3;
        sums.input[index] =
            clamp((sums.input[index] - sums.blank_pool[index]) >> shift, INT16_MIN, INT16_MAX);
    }
    fill(sums.hidden, FIRST, 0);
    add_to_hidden(POOLED);
    _Pragma("unroll 1") for (int focus = 0; focus < FOCI; focus++) {
        if (const PointSet points = points_in(focus, moves); vote(points != 0) != 0) {
            find_peaks(points);
            add_to_hidden(focus);
        }
    }
    for (int index = lane(); index < FIRST; index += LANES) {
        sums.hidden[index] = clamp(sums.hidden[index] >> 11, 0, INT16_MAX);
    }
    __syncwarp();
}

__device__ inline void update_hidden(LastMoves moves) {
    if (sums.key != board.key) {
        compute_hidden(moves);
    }
}

__device__ __forceinline__ Evaluation evaluate(LastMoves moves) {
    update_hidden(moves);
    const Compiled::Head& head = sums.net->heads[mover()];
    dense(head.second, sums.hidden, sums.second, 0);
    dense(head.evaluation, sums.second, sums.evaluation, 0);
    const auto units = [](int total) {
        return int(std::int64_t(total) * VALUE_UNIT / (ACTIVATION_ONE * WEIGHT_ONE));
    };
    return {units(sums.evaluation[VALUE]), units(sums.evaluation[FALL]), units(sums.evaluation[RISE])};
}

// Turns each of the points into its policy logit times 1,024, plus itself.
__device__ inline void add_policy(int* points, int count, LastMoves moves) {
    update_hidden(moves);
    dense(sums.net->heads[mover()].query, sums.hidden, sums.query, INT16_MIN);
    const Compiled::Slice* slices = our_slices();
    int query[GROUPS][2];
    UNROLL for (int index = 0; index < 2 * GROUPS; index++) {
        query[index / 2][index % 2] = sums.query[index / 2 * CHANNELS + 2 * slice() + index % 2];
    }
    for (int first = 0; first < count; first += LANES) {
        const Point own = points[min(first + lane(), count - 1)];
        int own_dot = 0;
        for (int round = 0; round < SLICES && first + round * POINTS_AT_ONCE < count; round++) {
            const Point point = from_lane(own, round * POINTS_AT_ONCE + lane() / SLICES);
            const Site site(slices, cell_of(point));
            int dot = 0;
            UNROLL for (int index = 0; index < 2 * FORK_GROUPS; index++) {
                dot += channel_in(site.forks[index / 2], index % 2) * query[index / 2][index % 2];
            }
            UNROLL for (int group = 0; group < LINK_GROUPS; group++) {
                u32 links = 0;
                int pairs[2] = {};
                UNROLL for (int direction = 0; direction < 4; direction++) {
                    const u32 link = site.links[direction][group];
                    const u32 rest =
                        sums.lines[line_of(x_of(point), y_of(point), direction)][group][slice()] - link;
                    pairs[0] += channel_in(link, 0) * channel_in(rest, 0);
                    pairs[1] += channel_in(link, 1) * channel_in(rest, 1);
                    links += link;
                }
                UNROLL for (int which = 0; which < 2; which++) {
                    dot += min(pairs[which] >> 8, INT16_MAX) * query[PAIRS + group][which];
                    dot += (channel_in(links, which) >> 1) * query[LINKS + group][which];
                }
            }
            dot = from_lane(sum_lanes(dot, 1, SLICES), lane() % POINTS_AT_ONCE * SLICES);
            own_dot = lane() / POINTS_AT_ONCE == round ? dot : own_dot;
        }
        if (first + lane() < count) {
            points[first + lane()] = (own_dot >> 9) * 1024 + own;
        }
    }
    __syncwarp();
}

} // namespace
