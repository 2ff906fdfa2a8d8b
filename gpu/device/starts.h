// A game's record, and openings like those of src/engine/starts.rs.
#pragma once

#include "worker.h"

namespace {

struct Random {
    u64 state;

    __device__ int below(int end) { return int((scramble(state++) >> 32) * end >> 32); }
    __device__ bool chance(float odds) { return float(below(1 << 24)) < odds * (1 << 24); }
};

__device__ inline void add_move(Point played, Point best, int score) {
    set(memory().turns[board.stones], Turn{to_word(played), to_word(best), short(score)});
    place(played);
}

__device__ inline void clear_board() {
    while (board.stones > 0) {
        lift(from_word(memory().turns[board.stones - 1].played));
    }
}

__device__ inline int first_coordinate(Random& random) {
    constexpr int BORDER = 3;
    return random.chance(0.45F) ? (random.below(2 * BORDER) - BORDER + SIDE) % SIDE
                                : BORDER + random.below(SIDE - 2 * BORDER);
}

// Stones that each lie close to an earlier one, often near an edge or a corner.
__device__ inline void cluster(int stones, Random& random) {
    const int reach = (3 + random.below(4)) / 2;
    clear_board();
    while (board.stones < stones && !has(mover(), Threat::FIVE)) {
        int x = first_coordinate(random), y = first_coordinate(random);
        if (board.stones > 0 && !random.chance(0.05F)) {
            const Point stone = from_word(memory().turns[random.below(board.stones)].played);
            x = x_of(stone) + random.below(2 * reach + 1) - reach;
            y = y_of(stone) + random.below(2 * reach + 1) - reach;
        }
        if (const Point point = point_at(x, y); is_on_board(x, y) && is_legal(point)) {
            add_move(point, point, 0);
        }
    }
}

// Clusters, until the net finds one roughly even.
OUT_OF_LINE void choose_opening(Random& random) {
    const int first = random.below(11), stones = 3 + min(first, random.below(16));
    for (int tolerance = VALUE_UNIT;; tolerance += 2) {
        cluster(stones, random);
        if (verdict() == 0 && !has(mover() ^ 1, Threat::FIVE) && abs(evaluate({}).value) <= tolerance) {
            return;
        }
    }
}

} // namespace
