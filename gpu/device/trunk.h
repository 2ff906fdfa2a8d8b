// The per-point half of the net in floating point.
//
// Sixteen lanes take a point, one channel each. Only the points that differ from the empty board
// are visited, and then each kind of blank point, to be taken off as often as it was counted.
#pragma once

#include "board.h"
#include "head.h"

namespace {

// By the distances from the two nearest edges, as far as a pattern sees.
constexpr int BLANKS = 5 * 5;
// Line sums are in fixed point, because shared memory has no atomic addition of floats.
constexpr float LINE_ONE = 1 << 23;

__shared__ struct {
    // The moves that the policy ranks come first.
    short points[AREA];
    int choices, count;
    int blank_counts[BLANKS];
    Patterns blanks[BLANKS];
    // The logit of each choice, and later its slope.
    float moves[AREA];
    // The sum of each line's links, and that of its links times their moves' slopes.
    int lines[LINES][LINK_GROUPS][CHANNELS], pulls[LINES][LINK_GROUPS][CHANNELS];
} trunk;

__device__ inline int channel() { return lane() % CHANNELS; }

// Where this lane's value of a group lies in the pool and the query.
__device__ inline int place_of(int group) {
    return (channel() / HALF ^ mover()) * VIEW + group * HALF + channel() % HALF;
}

struct alignas(16) Values {
    float of[GROUPS];
};

__device__ inline Values own_values(const float* pool) {
    Values values;
    UNROLL for (int group = 0; group < GROUPS; group++) { values.of[group] = pool[place_of(group)]; }
    return values;
}

__device__ inline void add_values(float* sums, const Values& values) {
    UNROLL for (int first = 0; first < GROUPS; first += 4) {
        const float* more = values.of + first;
        atomicAdd(reinterpret_cast<float4*>(sums + first), float4{more[0], more[1], more[2], more[3]});
    }
}

__device__ inline float clip(float value) { return fminf(fmaxf(value, 0), CLIP); }
__device__ inline float unless_clipped(float slope, float value) {
    return value > 0 && value < CLIP ? slope : 0;
}

// This lane's channel of the point or blank with this place in the order of visits.
struct Site {
    Patterns patterns;
    // How often its forks count in the pool.
    float weight;
    int lines[4];
    float forks[FORK_GROUPS], links[4][LINK_GROUPS];

    __device__ Site(const Composed& net, int index) {
        const int blank = index - trunk.count;
        const Point point = blank < 0 ? trunk.points[index] : point_at(0, 0);
        patterns = blank < 0 ? board.patterns[cell_of(point)] : trunk.blanks[blank];
        weight = blank < 0 ? 1 : float(-trunk.blank_counts[blank]);
        Values parts[4];
        UNROLL for (int direction = 0; direction < 4; direction++) {
            parts[direction] =
                *reinterpret_cast<const Values*>(net.patterns[patterns.ids[direction]].values[channel()]);
            lines[direction] = line_of(x_of(point), y_of(point), direction);
        }
        const auto total = [&](int group) {
            return parts[0].of[group] + parts[1].of[group] + parts[2].of[group] + parts[3].of[group];
        };
        UNROLL for (int group = 0; group < FORK_GROUPS; group++) { forks[group] = clip(total(group)); }
        UNROLL for (int each = 0; each < 4 * LINK_GROUPS; each++) {
            const Values& own = parts[each % 4];
            const int group = each / 4;
            links[each % 4][group] =
                clip(total(ACROSS + group) - own.of[ACROSS + group] + own.of[ALONG + group]);
        }
    }

    __device__ float partners(int direction, int group) const {
        return float(trunk.lines[lines[direction]][group][channel()]) / LINE_ONE - links[direction][group];
    }

    __device__ void add_links(int (&sums)[LINES][LINK_GROUPS][CHANNELS], float factor) const {
        UNROLL for (int each = 0; each < 4 * LINK_GROUPS; each++) {
            atomicAdd(&sums[lines[each % 4]][each / 4][channel()],
                      __float2int_rn(links[each % 4][each / 4] * factor * LINE_ONE));
        }
    }

    __device__ Values values() const {
        Values values = {};
        UNROLL for (int group = 0; group < FORK_GROUPS; group++) { values.of[group] = forks[group]; }
        UNROLL for (int each = 0; each < 4 * LINK_GROUPS; each++) {
            values.of[PAIRS + each / 4] += links[each % 4][each / 4] * partners(each % 4, each / 4) / 2;
            values.of[LINKS + each / 4] += links[each % 4][each / 4] / 2;
        }
        return values;
    }
};

__device__ inline void find_sites(PointSet choices) {
    const PointSet stones = squares_holding(true);
    PointSet seen = stones;
    UNROLL for (int steps = 1; steps <= 4; steps++) {
        const PointSet sideways = stones << steps | stones >> steps;
        seen |= sideways | from_lane(stones | sideways, lane() - steps) |
                from_lane(stones | sideways, lane() + steps);
    }
    set(trunk.choices, list(choices, trunk.points));
    set(trunk.count,
        trunk.choices + list(seen & (stones | empty_points()) & ~choices, trunk.points + trunk.choices));
    fill(trunk.blank_counts, BLANKS, 0);
    const auto from_edge = [](int at) { return min(min(at, SIDE - 1 - at), 4); };
    for (int index = lane(); index < trunk.count; index += LANES) {
        atomicAdd(&trunk.blank_counts[5 * from_edge(y_of(trunk.points[index])) +
                                      from_edge(x_of(trunk.points[index]))],
                  1);
    }
    for (int index = lane(); index < 4 * BLANKS; index += LANES) {
        const Window window = window_at(point_at(index / 4 % 5, index / 4 / 5), index % 4);
        trunk.blanks[index / 4].ids[index % 4] =
            pattern_of(look_up((window & window >> 1 & 0x155555) * 3), index % 4);
    }
    __syncwarp();
}

__device__ inline void trunk_forward(const Composed& net) {
    fill(&trunk.lines[0][0][0], sizeof(trunk.lines) / 4, 0);
    Values pool = {};
    _Pragma("unroll 2") for (int index = lane() / CHANNELS; index < trunk.count + BLANKS; index += 2) {
        const Site site(net, index);
        site.add_links(trunk.lines, 1);
        UNROLL for (int group = 0; group < FORK_GROUPS; group++) {
            pool.of[group] += site.weight * site.forks[group];
        }
        UNROLL for (int each = 0; each < 4 * LINK_GROUPS; each++) {
            pool.of[PAIRS + each / 4] -= site.links[each % 4][each / 4] * site.links[each % 4][each / 4] / 2;
        }
    }
    __syncwarp();
    for (int line = lane() / CHANNELS; line < LINES; line += 2) {
        UNROLL for (int group = 0; group < LINK_GROUPS; group++) {
            const float sum = float(trunk.lines[line][group][channel()]) / LINE_ONE;
            pool.of[PAIRS + group] += sum * sum / 2, pool.of[LINKS + group] += sum / 2;
        }
    }
    UNROLL for (int group = 0; group < GROUPS; group++) {
        pass.pool[place_of(group)] = sum_lanes(pool.of[group], CHANNELS) * POOL_SCALE;
    }
    __syncwarp();
}

__device__ inline void policy_forward(const Composed& net) {
    const Values query = own_values(pass.query);
    _Pragma("unroll 2") for (int first = 0; first < trunk.choices; first += 2) {
        const int index = min(first + lane() / CHANNELS, trunk.choices - 1);
        const Values values = Site(net, index).values();
        float dot = 0;
        UNROLL for (int group = 0; group < GROUPS; group++) { dot += values.of[group] * query.of[group]; }
        trunk.moves[index] = sum_lanes(dot, 1, CHANNELS);
    }
    __syncwarp();
}

// Sets the query's slopes and the lines' pulls.
__device__ inline void policy_backward(const Composed& net) {
    fill(&trunk.pulls[0][0][0], sizeof(trunk.pulls) / 4, 0);
    Values d_query = {};
    _Pragma("unroll 2") for (int index = lane() / CHANNELS; index < trunk.choices; index += 2) {
        const Site site(net, index);
        const Values values = site.values();
        site.add_links(trunk.pulls, trunk.moves[index]);
        UNROLL for (int group = 0; group < GROUPS; group++) {
            d_query.of[group] += values.of[group] * trunk.moves[index];
        }
    }
    UNROLL for (int group = 0; group < GROUPS; group++) {
        slopes.query[place_of(group)] = sum_lanes(d_query.of[group], CHANNELS);
    }
    __syncwarp();
}

__device__ inline void trunk_backward(const Composed& net, Composed& gradient) {
    const Values query = own_values(pass.query), d_pool = own_values(slopes.pool);
    _Pragma("unroll 2") for (int index = lane() / CHANNELS; index < trunk.count + BLANKS; index += 2) {
        const Site site(net, index);
        const float d_move = index < trunk.choices ? trunk.moves[index] : 0;
        const auto slope = [&](int group) {
            return d_pool.of[group] * POOL_SCALE * site.weight + query.of[group] * d_move;
        };
        float d_links[4][LINK_GROUPS], d_totals[LINK_GROUPS] = {};
        UNROLL for (int each = 0; each < 4 * LINK_GROUPS; each++) {
            const int direction = each % 4, group = each / 4;
            const float link = site.links[direction][group];
            const float pull =
                float(trunk.pulls[site.lines[direction]][group][channel()]) / LINE_ONE - link * d_move;
            const float d_pairs = site.partners(direction, group) *
                                      (slope(PAIRS + group) + d_pool.of[PAIRS + group] * POOL_SCALE) +
                                  pull * query.of[PAIRS + group];
            d_links[direction][group] = unless_clipped((d_pairs + slope(LINKS + group)) / 2, link);
            d_totals[group] += d_links[direction][group];
        }
        UNROLL for (int direction = 0; direction < 4; direction++) {
            Values slopes_of;
            UNROLL for (int group = 0; group < FORK_GROUPS; group++) {
                slopes_of.of[group] = unless_clipped(slope(group), site.forks[group]);
            }
            UNROLL for (int group = 0; group < LINK_GROUPS; group++) {
                slopes_of.of[ACROSS + group] = d_totals[group] - d_links[direction][group];
                slopes_of.of[ALONG + group] = d_links[direction][group];
            }
            add_values(gradient.patterns[site.patterns.ids[direction]].values[channel()], slopes_of);
        }
    }
}

} // namespace
