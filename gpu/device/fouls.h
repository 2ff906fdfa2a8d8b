// What one more stone would do to a line, and renju's fouls.
#pragma once

#include "board.h"

namespace {

// With any imagined stones.
__device__ inline Classes classes_now(Point point, int color) {
    const u32 own = lane() < 4 ? class_of(window_at(point, lane()), color) << 8 * lane() : 0;
    return __reduce_add_sync(ALL_LANES, own);
}

// The empty points within `reach` where a stone of `added` leaves `color` a class that is wanted.
template <class Wanted>
__device__ Offsets offsets_where(Point point, int direction, int reach, int added, int color,
                                 Wanted is_wanted) {
    const Window window = window_at(point, direction);
    const int offset = lane() - MARGIN;
    return vote(offset != 0 && abs(offset) <= reach && square_in(window, offset) == 0 &&
                is_wanted(class_of(window | (added + 1) << 2 * lane(), color)));
}

__device__ inline Offsets extensions(Point point, int direction, int color, int goal) {
    return offsets_where(point, direction, 4, color, color, [=](int made) { return made == goal; });
}

__device__ inline Offsets spoilers(Point point, int direction, int color, int below) {
    return offsets_where(point, direction, MARGIN, color ^ 1, color, [=](int made) { return made < below; });
}

__device__ inline bool is_safe_from_fouls(Point point, int color) {
    if (!has_fouls(color)) {
        return true;
    }
    const Classes classes = classes_now(point, color);
    return threat_of(classes, true) != Threat::FOUL && open_threes(classes) < 2;
}

OUT_OF_LINE bool is_foul_now(Point point) {
    const Classes classes = classes_now(point, BLACK);
    const Threat threat = threat_of(classes, true);
    if (threat >= Threat::FOUL || open_threes(classes) < 2) {
        return threat == Threat::FOUL;
    }
    int real_threes = 0;
    imagine(point, BLACK);
    for (int direction = 0; direction < 4; direction++) {
        Offsets growths =
            class_in(classes, direction) == OPEN_THREE ? extensions(point, direction, BLACK, OPEN_FOUR) : 0;
        while (growths != 0) {
            const Point next = step(point, direction, take_offset(growths));
            if (count_from(classes_now(next, BLACK), FIVE_IN_ROW) == 0 && !is_foul_now(next)) {
                real_threes++;
                break;
            }
        }
    }
    imagine(point, BLACK);
    return real_threes > 1;
}

__device__ inline bool is_foul(Point point, int color) {
    if (!has_fouls(color)) {
        return false;
    }
    const Threat threat = threat_at(point, color);
    return threat != Threat::NONE && threat != Threat::FOUR && is_foul_now(point);
}

__device__ inline bool is_legal(Point point) { return is_empty(point) && !is_foul(point, mover()); }

} // namespace
