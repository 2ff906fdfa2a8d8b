// The few points that the net looks at apart from the rest, as in src/net/focus.rs.
#pragma once

#include "choices.h"

namespace {

// Those that the net may see, or `NO_POINT`.
struct LastMoves {
    short last, before;
};

// The mover must have no four to answer.
__device__ inline PointSet points_in(int focus, LastMoves moves) {
    const int us = mover(), them = us ^ 1;
    if (focus == LAST_MOVE || focus == MOVE_BEFORE) {
        const Point point = focus == LAST_MOVE ? moves.last : moves.before;
        return point != NO_POINT ? only(point) : 0;
    }
    if (focus != DEFENCES) {
        return fours_of(focus == OWN_FOURS ? us : them);
    }
    if (!has(them, Threat::OPEN_FOUR) && !has(them, Threat::FOUR_THREE)) {
        return 0;
    }
    const Choices forced = choices();
    return forced.others_lose_in > 0 ? forced.points & ~fours_of(us) : 0;
}

} // namespace
