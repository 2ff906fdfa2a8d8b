// A quick look for a win by continuous fours.
#pragma once

#include "verdict.h"

namespace {

struct Vcf {
    // To the win, or 0 if none was found.
    int plies;
    int moves_left;
};

__device__ inline bool leads_on(Point point) {
    const int them = mover() ^ 1;
    const bool has_traps = has_fouls(them) && (has(them, Threat::FOUL) || has(them, Threat::DOUBLE_THREE));
    return has_traps || count_from(classes_at(point, mover()), OPEN_TWO) > 1;
}

__device__ inline PointSet sharing_a_five(Point point) {
    const int column = point & (GRID - 1), rows = abs(lane() - (point >> 5));
    return rows == 0  ? 0x1FFU << (column - 4)
           : rows > 4 ? 0
                      : (1U | 1U << rows | 1U << 2 * rows) << (column - rows);
}

OUT_OF_LINE Vcf attack(Point last, int moves_left);

OUT_OF_LINE Vcf try_four(Point four, int moves_left) {
    int longest = 2;
    place(four), moves_left--;
    for (Blocks left = blocks(); longest > 0 && left.bits != 0;) {
        const Point block = left.take();
        place(block);
        const Vcf rest = attack(four, moves_left - 1);
        lift(block);
        moves_left = rest.moves_left;
        longest = rest.plies > 0 ? max(longest, rest.plies + 1) : -1;
    }
    lift(four);
    return {longest + 1, moves_left};
}

OUT_OF_LINE Vcf attack(Point last, int moves_left) {
    if (const int plies = verdict()) {
        return {max(plies, 0), moves_left};
    }
    const int us = mover();
    Vcf result = {0, moves_left};
    const auto is_open = [&] { return result.plies == 0 && result.moves_left > 0; };
    if (has(us ^ 1, Threat::FIVE)) {
        for (Blocks left = blocks(); is_open() && left.bits != 0;) {
            if (const Point block = left.take(); is_four(threat_at(block, us))) {
                result = try_four(block, result.moves_left);
            }
        }
        return result;
    }
    for (auto threat = Threat::OPEN_FOUR; threat >= Threat::FOUR; threat = Threat(int(threat) - 1)) {
        if (!has(us, threat)) {
            continue;
        }
        PointSet fours = points_with(us, threat) & (last == NO_POINT ? ~0U : sharing_a_five(last));
        for (Point four = NO_POINT; is_open() && (four = take(fours)) != NO_POINT;) {
            if (leads_on(four) && !is_foul(four, us)) {
                result = try_four(four, result.moves_left);
            }
        }
    }
    return result;
}

} // namespace
