// Points and sets of them, on the grid of src/game/geometry.rs. The build defines SIDE.
#pragma once

#include "warp.h"

namespace {

constexpr int AREA = SIDE * SIDE, GRID = 32, MARGIN = 5;
constexpr int DIAGONALS = 2 * SIDE - 1, LINES = 2 * (SIDE + DIAGONALS);

// An index of the grid.
using Point = int;
constexpr Point NO_POINT = 0;
// Each lane holds one row of the grid.
using PointSet = u32;
// Eleven bits for the points of a line, from five steps before some point to five after.
using Offsets = u32;

__device__ inline Point point_at(int x, int y) { return (y + MARGIN) * GRID + x + MARGIN; }
__device__ inline int x_of(Point point) { return (point & (GRID - 1)) - MARGIN; }
__device__ inline int y_of(Point point) { return (point >> 5) - MARGIN; }
__device__ inline int cell_of(Point point) { return y_of(point) * SIDE + x_of(point); }
__device__ inline Point from_word(u16 word) { return point_at(word & 255, word >> 8); }
__device__ inline u16 to_word(Point point) { return x_of(point) + 256 * y_of(point); }
__device__ inline bool is_on_board(int x, int y) { return u32(x) < SIDE && u32(y) < SIDE; }

__device__ inline Point step(Point point, int direction, int steps) {
    const int stride = direction == 0 ? 1 : direction == 1 ? GRID : direction == 2 ? 1 + GRID : 1 - GRID;
    return point + stride * steps;
}

// Which of all `LINES` runs through a point.
__device__ inline int line_of(int x, int y, int direction) {
    const int diagonal = direction == 2 ? x - y + SIDE - 1 : x + y;
    return direction == 0 ? y : direction == 1 ? SIDE + x : 2 * SIDE + (direction - 2) * DIAGONALS + diagonal;
}

__device__ inline PointSet only(Point point) { return u32(point >> 5 == lane()) << (point & (GRID - 1)); }
__device__ inline bool contains(PointSet set, Point point) { return vote((set & only(point)) != 0) != 0; }
// Each lane may ask about a point of its own.
__device__ inline bool holds_own(PointSet set, Point point) {
    return (from_lane(set, point >> 5) >> point % GRID & 1) != 0;
}
__device__ inline int size_of(PointSet set) { return __reduce_add_sync(ALL_LANES, __popc(set)); }

// Takes the first point in reading order, or returns `NO_POINT`.
__device__ inline Point take(PointSet& set) {
    const u32 first = __reduce_min_sync(ALL_LANES, set != 0 ? u32(lane() * GRID + lowest_bit(set)) : ~0U);
    if (first == ~0U) {
        return NO_POINT;
    }
    set &= ~only(Point(first));
    return Point(first);
}

__device__ inline int take_offset(Offsets& offsets) {
    const int offset = lowest_bit(offsets) - MARGIN;
    offsets &= offsets - 1;
    return offset;
}

__device__ inline PointSet along(Point point, int direction, Offsets offsets) {
    const int down = lane() - (point >> 5), offset = direction == 3 ? -down : down;
    if (direction == 0) {
        return down == 0 ? offsets << x_of(point) : 0;
    }
    const bool is_member = abs(offset) <= MARGIN && (offsets >> (offset + MARGIN) & 1) != 0;
    return is_member ? only(step(point, direction, offset)) : 0;
}

// Writes out the members in reading order, and returns their number.
template <class T> __device__ int list(PointSet set, T* points) {
    int end = __popc(set);
    UNROLL for (int back = 1; back < LANES; back *= 2) {
        const int earlier = from_lane(end, lane() - back);
        end += lane() >= back ? earlier : 0;
    }
    for (int place = end - __popc(set); set != 0; set &= set - 1) {
        points[place++] = T(lane() * GRID + lowest_bit(set));
    }
    __syncwarp();
    return from_lane(end, LANES - 1);
}

} // namespace
