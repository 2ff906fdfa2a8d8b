// The per-point half of the net in floating point.
//
// Sixteen lanes take a point, one channel each. Only the points that differ from the empty board
// are visited, and then each kind of blank point, to be taken off as often as it was counted.
#pragma once

#include "foci.h"
#include "head.h"

namespace {

// By the distances from the two nearest edges, as far as a pattern sees.
constexpr int BLANKS = 5 * 5;
// Line sums are in fixed point, because shared memory has no atomic addition of floats.
constexpr float LINE_ONE = 1 << 23;
// The last bits of a peak name its site, so that one atomic maximum finds both.
constexpr int SITE_MASK = 511;

__shared__ struct {
    // The sites in a focus come first. The moves that the policy ranks begin among those.
    short points[AREA];
    int focused, first_choice, choices_end, count;
    // A bit for each focus that a site is in, and for each of the first layer's inputs that is in use.
    u8 foci[AREA], present;
    int blank_counts[BLANKS];
    Patterns blanks[BLANKS];
    // The logit of each choice, and later its slope.
    float moves[AREA];
    // The sum of each line's links, and that of its links times their pairs' own slopes.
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

// This lane's channel of the point or blank with this place in the order of visits, as it is read.
struct Reading {
    Point point;
    Patterns patterns;
    // How often its forks count in the pool.
    float weight;
    Values parts[4];

    __device__ Reading(const Composed& net, int index) {
        const int blank = index - trunk.count;
        point = blank < 0 ? trunk.points[index] : point_at(0, 0);
        patterns = blank < 0 ? board.patterns[cell_of(point)] : trunk.blanks[blank];
        weight = blank < 0 ? 1 : float(-trunk.blank_counts[blank]);
        UNROLL for (int direction = 0; direction < 4; direction++) {
            const float* values = net.patterns[patterns.ids[direction]].values[channel()];
            UNROLL for (int first = 0; first < GROUPS; first += 4) {
                *reinterpret_cast<float4*>(parts[direction].of + first) = load_four(values + first);
            }
        }
    }
};

// The same, added up and clipped.
struct Site {
    Patterns patterns;
    float weight;
    int lines[4];
    float forks[FORK_GROUPS], links[4][LINK_GROUPS];

    __device__ explicit Site(const Reading& reading) : patterns(reading.patterns), weight(reading.weight) {
        const auto& parts = reading.parts;
        UNROLL for (int direction = 0; direction < 4; direction++) {
            lines[direction] = line_of(x_of(reading.point), y_of(reading.point), direction);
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

    template <class Factor>
    __device__ void add_links(int (&sums)[LINES][LINK_GROUPS][CHANNELS], Factor factor_of_group) const {
        UNROLL for (int each = 0; each < 4 * LINK_GROUPS; each++) {
            atomicAdd(&sums[lines[each % 4]][each / 4][channel()],
                      __float2int_rn(links[each % 4][each / 4] * factor_of_group(each / 4) * LINE_ONE));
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

// Two at a time, and reading the next two meanwhile. With `IN_STEP`, an odd last one goes to both halves.
template <bool IN_STEP = false, class Each>
__device__ __forceinline__ void for_sites(const Composed& net, int first, int end, Each each) {
    if (first == end) {
        return;
    }
    Reading next(net, min(first + lane() / CHANNELS, end - 1));
    _Pragma("unroll 2") for (; first < end; first += 2) {
        const Site site(next);
        const int index = first + lane() / CHANNELS;
        next = Reading(net, min(index + 2, end - 1));
        if (IN_STEP || index < end) {
            each(site, min(index, end - 1));
        }
    }
}

__device__ inline void find_sites(PointSet choices, LastMoves moves) {
    PointSet foci[FOCI], focused = 0;
    u32 present = 1 << POOLED;
    UNROLL for (int focus = 0; focus < FOCI; focus++) {
        focused |= foci[focus] = points_in(focus, moves);
        present |= u32(vote(foci[focus] != 0) != 0) << focus;
    }
    set(trunk.present, present);
    const PointSet stones = squares_holding(true);
    PointSet seen = stones;
    UNROLL for (int steps = 1; steps <= 4; steps++) {
        const PointSet sideways = stones << steps | stones >> steps;
        seen |= sideways | from_lane(stones | sideways, lane() - steps) |
                from_lane(stones | sideways, lane() + steps);
    }
    const auto listed = [](int start, PointSet points) { return start + list(points, trunk.points + start); };
    set(trunk.first_choice, listed(0, focused & ~choices));
    set(trunk.focused, listed(trunk.first_choice, focused & choices));
    set(trunk.choices_end, listed(trunk.focused, choices & ~focused));
    set(trunk.count, listed(trunk.choices_end, seen & (stones | empty_points()) & ~choices & ~focused));
    for (int first = 0; first < trunk.focused; first += LANES) {
        const int index = min(first + lane(), trunk.focused - 1);
        u32 bits = 0;
        UNROLL for (int focus = 0; focus < FOCI; focus++) {
            bits |= u32(holds_own(foci[focus], trunk.points[index])) << focus;
        }
        trunk.foci[index] = bits;
    }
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
    for_sites(net, 0, trunk.count + BLANKS, [&](const Site& site, int) {
        site.add_links(trunk.lines, [](int) { return 1.0F; });
        UNROLL for (int group = 0; group < FORK_GROUPS; group++) {
            pool.of[group] += site.weight * site.forks[group];
        }
        UNROLL for (int each = 0; each < 4 * LINK_GROUPS; each++) {
            pool.of[PAIRS + each / 4] -= site.links[each % 4][each / 4] * site.links[each % 4][each / 4] / 2;
        }
    });
    __syncwarp();
    for (int line = lane() / CHANNELS; line < LINES; line += 2) {
        UNROLL for (int group = 0; group < LINK_GROUPS; group++) {
            const float sum = float(trunk.lines[line][group][channel()]) / LINE_ONE;
            pool.of[PAIRS + group] += sum * sum / 2, pool.of[LINKS + group] += sum / 2;
        }
    }
    UNROLL for (int group = 0; group < GROUPS; group++) {
        pass.inputs[POOLED][place_of(group)] = sum_lanes(pool.of[group], CHANNELS) * POOL_SCALE;
    }
    __syncwarp();
}

__device__ inline int& peak_bits(int focus, int group) {
    return reinterpret_cast<int*>(pass.inputs[focus])[place_of(group)];
}

// The peaks must be zero.
__device__ inline void peaks_forward(const Composed& net) {
    for_sites(net, 0, trunk.focused, [](const Site& site, int index) {
        const Values values = site.values();
        for (u32 foci = trunk.foci[index]; foci != 0; foci &= foci - 1) {
            UNROLL for (int group = 0; group < GROUPS; group++) {
                atomicMax(&peak_bits(lowest_bit(foci), group),
                          (__float_as_int(values.of[group]) & ~SITE_MASK) | index);
            }
        }
    });
    __syncwarp();
}

__device__ inline float move_slope(int index) {
    return index >= trunk.first_choice && index < trunk.choices_end ? trunk.moves[index] : 0;
}

// The slopes of a site's values, other than through the pool.
__device__ inline Values own_slopes(int index, const Values& query) {
    Values own;
    UNROLL for (int group = 0; group < GROUPS; group++) {
        own.of[group] = query.of[group] * move_slope(index);
    }
    for (u32 foci = index < trunk.focused ? trunk.foci[index] : 0; foci != 0; foci &= foci - 1) {
        const int focus = lowest_bit(foci);
        UNROLL for (int group = 0; group < GROUPS; group++) {
            const bool is_peak = (peak_bits(focus, group) & SITE_MASK) == index;
            own.of[group] += is_peak ? slopes.inputs[focus][place_of(group)] : 0;
        }
    }
    return own;
}

__device__ inline void policy_forward(const Composed& net) {
    const Values query = own_values(pass.query);
    for_sites<true>(net, trunk.first_choice, trunk.choices_end, [&](const Site& site, int index) {
        const Values values = site.values();
        float dot = 0;
        UNROLL for (int group = 0; group < GROUPS; group++) { dot += values.of[group] * query.of[group]; }
        trunk.moves[index] = sum_lanes(dot, 1, CHANNELS);
    });
    __syncwarp();
}

// Sets the query's slopes, and the moves' part of the lines' pulls.
__device__ inline void policy_backward(const Composed& net) {
    fill(&trunk.pulls[0][0][0], sizeof(trunk.pulls) / 4, 0);
    const Values query = own_values(pass.query);
    Values d_query = {};
    for_sites(net, trunk.first_choice, trunk.choices_end, [&](const Site& site, int index) {
        const Values values = site.values();
        site.add_links(trunk.pulls, [&](int group) { return query.of[PAIRS + group] * trunk.moves[index]; });
        UNROLL for (int group = 0; group < GROUPS; group++) {
            d_query.of[group] += values.of[group] * trunk.moves[index];
        }
    });
    UNROLL for (int group = 0; group < GROUPS; group++) {
        slopes.query[place_of(group)] = sum_lanes(d_query.of[group], CHANNELS);
    }
    __syncwarp();
}

// Adds the peaks' part of the lines' pulls.
__device__ inline void peaks_backward(const Composed& net) {
    for_sites(net, 0, trunk.focused, [](const Site& site, int index) {
        const Values own = own_slopes(index, {});
        site.add_links(trunk.pulls, [&](int group) { return own.of[PAIRS + group]; });
    });
    __syncwarp();
}

__device__ inline void trunk_backward(const Composed& net, Composed& gradient) {
    const Values query = own_values(pass.query), d_pool = own_values(slopes.inputs[POOLED]);
    for_sites(net, 0, trunk.count + BLANKS, [&](const Site& site, int index) {
        const Values own = own_slopes(index, query);
        const auto slope = [&](int group) {
            return d_pool.of[group] * POOL_SCALE * site.weight + own.of[group];
        };
        float d_links[4][LINK_GROUPS], d_totals[LINK_GROUPS] = {};
        UNROLL for (int each = 0; each < 4 * LINK_GROUPS; each++) {
            const int direction = each % 4, group = each / 4;
            const float link = site.links[direction][group];
            const float pull = float(trunk.pulls[site.lines[direction]][group][channel()]) / LINE_ONE -
                               link * own.of[PAIRS + group];
            const float d_pairs = site.partners(direction, group) *
                                      (slope(PAIRS + group) + d_pool.of[PAIRS + group] * POOL_SCALE) +
                                  pull;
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
    });
}

} // namespace
