// The warp's board, with every point's patterns and threats.
#pragma once

#include "geometry.h"

namespace {

enum Class : u8 { OPEN_TWO = 4, THREE, OPEN_THREE, FOUR, OPEN_FOUR, FOUL, FIVE_IN_ROW };
enum class Threat : u8 { NONE, DOUBLE_THREE, FOUR, FOUR_THREE, OPEN_FOUR, FOUL, FIVE, COUNT };

// One colour's classes on a point, a byte for each direction.
using Classes = u32;
// Eleven squares, at two bits each.
using Window = u32;

struct alignas(8) Patterns {
    u16 ids[4];
};

__shared__ struct {
    const u32* table;
    u64 key;
    int stones;
    Rule rule;
    u64 lines[4][GRID];
    Patterns patterns[AREA];
    // Black's in the low four bits of each byte, and white's in the high.
    u32 classes[AREA];
    u8 threats[AREA];
    u32 threat_rows[2][int(Threat::COUNT)][SIDE];
    int threat_counts[2][int(Threat::COUNT)];
} board;

__device__ inline int mover() { return board.stones & 1; }
__device__ inline bool has_fouls(int color) { return board.rule == RENJU && color == BLACK; }
__device__ inline bool has(int color, Threat threat) { return board.threat_counts[color][int(threat)] > 0; }
__device__ inline bool is_four(Threat threat) {
    return threat >= Threat::FOUR && threat <= Threat::OPEN_FOUR;
}
__device__ inline int class_in(Classes classes, int direction) { return int(classes >> 8 * direction & 15); }

__device__ inline Classes classes_at(Point point, int color) {
    return board.classes[cell_of(point)] >> 4 * color & 0x0F0F0F0F;
}

__device__ inline Threat threat_at(Point point, int color) {
    return Threat(board.threats[cell_of(point)] >> 4 * color & 15);
}

__device__ inline PointSet points_with(int color, Threat threat) {
    const u32 y = lane() - MARGIN;
    return y < SIDE ? board.threat_rows[color][int(threat)][y] : 0;
}

// The number of directions with at least this class.
__device__ inline int count_from(Classes classes, int least) {
    return __popc((classes + (16 - least) * 0x01010101) & 0x10101010);
}

__device__ inline int open_threes(Classes classes) {
    return count_from(classes, OPEN_THREE) - count_from(classes, FOUR);
}

// Only black in renju ever has the class of a foul.
__device__ inline Threat threat_of(Classes classes, bool fouls) {
    const int fours = count_from(classes, FOUR), threes = open_threes(classes);
    if (fours == 0) {
        return threes > 1 ? Threat::DOUBLE_THREE : Threat::NONE;
    }
    if (count_from(classes, FIVE_IN_ROW) > 0) {
        return Threat::FIVE;
    }
    if (fouls && (fours > 1 || count_from(classes, FOUL) > 0)) {
        return Threat::FOUL;
    }
    if (fours > 1 || count_from(classes, OPEN_FOUR) > 0) {
        return Threat::OPEN_FOUR;
    }
    return threes > 0 ? Threat::FOUR_THREE : Threat::FOUR;
}

// The word that holds a point's line, and the point's bit in it.
__device__ inline u64& line_word(Point point, int direction, int& bit) {
    const int column = point & (GRID - 1), row = point >> 5;
    const int line = direction == 0   ? row
                     : direction == 1 ? column
                     : direction == 2 ? column - row
                                      : column + row;
    bit = 2 * (direction == 1 ? row : column);
    return board.lines[direction][line & (GRID - 1)];
}

__device__ inline Window window_at(Point point, int direction) {
    int bit = 0;
    const u64 word = line_word(point, direction, bit);
    return u32(word >> (bit - 2 * MARGIN)) & 0x3FFFFF;
}

__device__ inline int square_in(Window window, int offset) {
    return int(window >> 2 * (offset + MARGIN) & 3);
}
__device__ inline u32 look_up(Window window) {
    return __ldg(board.table + ((window & 0x3FF) | window >> 12 << 10));
}
__device__ inline u16 pattern_of(u16 shape, int direction) { return shape + direction / 2 * SHAPES; }
__device__ inline int class_of(Window window, int color) {
    return int(look_up(window) >> (16 + 4 * color) & 15);
}

__device__ inline PointSet squares_holding(bool stones) {
    const u64 row = board.lines[0][lane()];
    u64 bits = (stones ? row ^ row >> 1 : ~(row | row >> 1)) & 0x5555555555555555;
    bits = (bits | bits >> 1) & 0x3333333333333333;
    bits = (bits | bits >> 2) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits >> 4) & 0x00FF00FF00FF00FF;
    bits = (bits | bits >> 8) & 0x0000FFFF0000FFFF;
    return u32(bits | bits >> 16);
}

__device__ inline PointSet empty_points() { return squares_holding(false); }
__device__ inline bool is_empty(Point point) { return square_in(window_at(point, 0), 0) == 0; }

// Puts a stone in the lines or lifts it, and leaves the rest of the board as it was.
__device__ inline void imagine(Point point, int color) {
    __syncwarp();
    if (lane() < 4) {
        int bit = 0;
        u64& word = line_word(point, lane(), bit);
        word ^= u64(color + 1) << bit;
    }
    __syncwarp();
}

// Each lane may do this for a point of its own.
__device__ inline void update_threats(Point point, bool is_vacant) {
    const int cell = cell_of(point);
    const u32 classes = is_vacant ? board.classes[cell] : 0, old = board.threats[cell];
    const u32 threats = u32(threat_of(classes & 0x0F0F0F0F, has_fouls(BLACK))) |
                        u32(threat_of(classes >> 4 & 0x0F0F0F0F, false)) << 4;
    if (threats == old) {
        return;
    }
    board.threats[cell] = threats;
    UNROLL for (int color = 0; color < 2; color++) {
        const u32 before = old >> 4 * color & 15, after = threats >> 4 * color & 15;
        if (before != after) {
            atomicXor(&board.threat_rows[color][before][y_of(point)], 1U << (point & (GRID - 1)));
            atomicXor(&board.threat_rows[color][after][y_of(point)], 1U << (point & (GRID - 1)));
            atomicAdd(&board.threat_counts[color][before], -1);
            atomicAdd(&board.threat_counts[color][after], 1);
        }
    }
}

// Reads one of a point's lines afresh, and returns whether the point is empty.
__device__ inline bool update_line(Point point, int direction) {
    const Window window = window_at(point, direction);
    const u32 entry = look_up(window);
    board.patterns[cell_of(point)].ids[direction] = pattern_of(entry + square_in(window, 0), direction);
    reinterpret_cast<u8*>(&board.classes[cell_of(point)])[direction] = u8(entry >> 16);
    return square_in(window, 0) == 0;
}

OUT_OF_LINE void toggle(Point centre, int color, int stones) {
    const u64 key = board.key ^ scramble(2 * centre + color);
    imagine(centre, color);
    board.key = key, board.stones = stones;
    // First the four steps each way. Then the centre, and the fifth steps.
    const int direction = lane() & 3, rank = lane() >> 2;
    const int offsets[2] = {rank < 4 ? rank - 4 : rank - 3, rank == 0 ? 0 : rank == 1 ? -MARGIN : MARGIN};
    UNROLL for (int round = 0; round < 2; round++) {
        const Point point = step(centre, direction, offsets[round]);
        if (is_on_board(x_of(point), y_of(point)) && (round == 0 || rank < 3)) {
            const bool is_vacant = update_line(point, direction);
            if (point == centre ? direction == 0 : is_vacant) {
                update_threats(point, is_vacant);
            }
        }
        __syncwarp();
    }
}

__device__ inline void place(Point point) { toggle(point, mover(), board.stones + 1); }
__device__ inline void lift(Point point) { toggle(point, mover() ^ 1, board.stones - 1); }

// Sets out the stones `nth(0)`, `nth(1)` and so on, black first. Positions with different salts never share a
// key.
template <class Nth>
__device__ void set_up(const RuleTables* tables, Rule rule, u64 salt, int stones, Nth nth) {
    fill(&board.lines[0][0], 4 * GRID, ~u64(0));
    board.table = tables->lines, board.rule = rule, board.key = salt, board.stones = stones;
    fill(board.threats, AREA, 0);
    fill(&board.threat_rows[0][0][0], sizeof(board.threat_rows) / 4, 0);
    fill(&board.threat_counts[0][0], sizeof(board.threat_counts) / 4, 0);
    for (int index = lane(); index < AREA + stones; index += LANES) {
        const int number = index - AREA;
        const Point point = number < 0 ? point_at(index % SIDE, index / SIDE) : nth(number);
        UNROLL for (int direction = 0; direction < 4; direction++) {
            int bit = 0;
            u32* halves = reinterpret_cast<u32*>(&line_word(point, direction, bit));
            atomicXor(&halves[bit / 32], u32(number < 0 ? 3 : 1 + number % 2) << bit % 32);
        }
    }
    __syncwarp();
    for (int cell = lane(); cell < AREA; cell += LANES) {
        const Point point = point_at(cell % SIDE, cell / SIDE);
        UNROLL for (int direction = 0; direction < 4; direction++) { update_line(point, direction); }
        update_threats(point, is_empty(point));
    }
    __syncwarp();
}

} // namespace
