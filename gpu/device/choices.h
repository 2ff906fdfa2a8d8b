// The enemy's strongest threat picks the moves worth trying.
#pragma once

#include "verdict.h"

namespace {

struct Choices {
    PointSet points;
    // The plies within which any other move loses, or 0 if the others are merely unpromising.
    int others_lose_in;
};

__device__ inline PointSet fours_of(int color) {
    return points_with(color, Threat::OPEN_FOUR) | points_with(color, Threat::FOUR_THREE) |
           points_with(color, Threat::FOUR);
}

__device__ inline PointSet near_points() {
    const PointSet row = squares_holding(true);
    const PointSet square = row | row << 1 | row >> 1 | row << 2 | row >> 2, star = row | row << 3 | row >> 3;
    PointSet close = square | star;
    UNROLL for (int rows = 1; rows <= 3; rows++) {
        const PointSet spread = rows < 3 ? square : star;
        close |= from_lane(spread, lane() - rows) | from_lane(spread, lane() + rows);
    }
    return close & empty_points();
}

__device__ inline PointSet against_open_four(Point point, int attacker) {
    PointSet defences = only(point);
    for (int direction = 0; direction < 4; direction++) {
        if (const int made = class_in(classes_at(point, attacker), direction); made >= FOUR) {
            defences |= along(point, direction, spoilers(point, direction, attacker, made));
        }
    }
    return defences;
}

__device__ inline PointSet against_four_three(Point point, int attacker) {
    PointSet defences = only(point);
    for (int direction = 0; direction < 4; direction++) {
        if (const int made = class_in(classes_at(point, attacker), direction); made >= OPEN_THREE) {
            const bool is_subtle = made == OPEN_THREE ? has_fouls(attacker) : board.rule == CARO;
            const int below = is_subtle ? FIVE_IN_ROW + 1 : made;
            defences |= along(point, direction, spoilers(point, direction, attacker, below));
        }
    }
    const int us = attacker ^ 1;
    for (PointSet answers = blocks_of_four(point, attacker); const Point block = take(answers);) {
        for (int direction = 0; direction < 4; direction++) {
            if (class_in(classes_at(block, us), direction) >= THREE) {
                const auto makes_four = [](int made) { return made == FOUR || made == OPEN_FOUR; };
                defences |= along(block, direction, offsets_where(block, direction, 4, us, us, makes_four));
            }
        }
    }
    return defences;
}

OUT_OF_LINE Choices choices() {
    const int us = mover(), them = us ^ 1;
    if (has(them, Threat::FIVE)) {
        PointSet points = 0;
        for (Blocks left = blocks(); const Point block = left.take();) {
            points |= only(block);
        }
        return {points, 2};
    }
    Choices forced = {~0U, 0};
    for (PointSet points = points_with(them, Threat::OPEN_FOUR); const Point point = take(points);) {
        if (is_safe_from_fouls(point, them)) {
            forced = {forced.points & against_open_four(point, them), 4};
        }
    }
    if (forced.others_lose_in == 0) {
        for (PointSet points = points_with(them, Threat::FOUR_THREE); const Point point = take(points);) {
            if (four_three_wins(point, them)) {
                forced = {forced.points & against_four_three(point, them), 6};
            }
        }
    }
    return {forced.others_lose_in == 0 ? near_points() : forced.points | fours_of(us), forced.others_lose_in};
}

} // namespace
