// Positions that are decided without a search.
#pragma once

#include "fouls.h"

namespace {

// A few points, ten bits each.
struct Blocks {
    u64 bits = 0;

    __device__ void push(Point point) { bits |= u64(point) << (64 - __clzll(bits) + 9) / 10 * 10; }
    __device__ Point take() {
        const auto point = Point(bits & 1023);
        bits >>= 10;
        return point;
    }
};

__device__ inline bool stops_every_five(Point block, int attacker) {
    bool stops = true;
    imagine(block, attacker ^ 1);
    PointSet fives = points_with(attacker, Threat::FIVE) & ~only(block);
    while (const Point five = take(fives)) {
        stops &= count_from(classes_now(five, attacker), FIVE_IN_ROW) == 0;
    }
    imagine(block, attacker ^ 1);
    return stops;
}

// The legal moves that stop all the enemy's five points.
OUT_OF_LINE Blocks blocks() {
    const int them = mover() ^ 1;
    PointSet fives = points_with(them, Threat::FIVE);
    const Point first = take(fives);
    Blocks found;
    if (first == NO_POINT) {
        return found;
    }
    if (board.rule != CARO) {
        return take(fives) == NO_POINT && !is_foul(first, mover()) ? Blocks{u64(first)} : found;
    }
    if (stops_every_five(first, them)) {
        found.push(first);
    }
    for (int direction = 0; direction < 4; direction++) {
        const bool is_five = class_in(classes_at(first, them), direction) == FIVE_IN_ROW;
        for (Offsets ends = is_five ? spoilers(first, direction, them, FIVE_IN_ROW) : 0; ends != 0;) {
            const Point end = step(first, direction, take_offset(ends));
            if (stops_every_five(end, them)) {
                found.push(end);
            }
        }
    }
    return found;
}

// The answers to the single four that `color` would make on a point.
__device__ inline PointSet blocks_of_four(Point point, int color) {
    const int direction = lowest_bit((classes_at(point, color) + (16 - FOUR) * 0x01010101) & 0x10101010) / 8;
    return along(point, direction, spoilers(point, direction, color, FOUR));
}

__device__ inline bool black_three_survives(Point point, Point block) {
    bool survives = false;
    for (int direction = 0; direction < 4; direction++) {
        if (class_in(classes_at(point, BLACK), direction) == OPEN_THREE) {
            Offsets growths = extensions(point, direction, BLACK, OPEN_FOUR);
            imagine(point, BLACK), imagine(block, WHITE);
            while (growths != 0) {
                survives |= is_safe_from_fouls(step(point, direction, take_offset(growths)), BLACK);
            }
            imagine(point, BLACK), imagine(block, WHITE);
        }
    }
    return survives;
}

OUT_OF_LINE bool four_three_wins(Point point, int color) {
    if (!is_safe_from_fouls(point, color)) {
        return false;
    }
    PointSet answers = blocks_of_four(point, color);
    while (const Point block = take(answers)) {
        if (threat_at(block, color ^ 1) >= Threat::FOUR ||
            (has_fouls(color) && !black_three_survives(point, block))) {
            return false;
        }
    }
    return true;
}

// The plies to the mover's five, or minus those to the enemy's, or 0.
OUT_OF_LINE int verdict() {
    const int us = mover(), them = us ^ 1;
    if (has(us, Threat::FIVE)) {
        return 1;
    }
    if (has(them, Threat::FIVE)) {
        return blocks().bits == 0 ? -2 : 0;
    }
    if (has(us, Threat::OPEN_FOUR)) {
        for (PointSet points = points_with(us, Threat::OPEN_FOUR); const Point point = take(points);) {
            if (!is_foul(point, us)) {
                return 3;
            }
        }
    }
    if (has(us, Threat::FOUR_THREE)) {
        for (PointSet points = points_with(us, Threat::FOUR_THREE); const Point point = take(points);) {
            if (four_three_wins(point, us)) {
                return 5;
            }
        }
    }
    const bool can_counter = has(them, Threat::FOUR) || has(them, Threat::FOUR_THREE) ||
                             has(them, Threat::OPEN_FOUR) || has(them, Threat::FOUL);
    return has(us, Threat::DOUBLE_THREE) && !can_counter && !has_fouls(us) ? 5 : 0;
}

} // namespace
