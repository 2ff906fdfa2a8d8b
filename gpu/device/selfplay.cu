// Each warp plays games until enough turns are stored.

#include "search.h"

namespace {

constexpr int LONGEST_GAME = 160, DEAD_TURNS = 8, DEAD_SCORE = VALUE_UNIT / 8;
constexpr float EXPLORATION = 0.06F;

struct Random {
    u64 state;

    __device__ int below(int end) { return int((scramble(state++) >> 32) * end >> 32); }
    __device__ bool chance(float odds) { return float(below(1 << 24)) < odds * (1 << 24); }
};

__shared__ u32 game_number;

__device__ inline void add_move(Point played, Best best) {
    memory().turns[board.stones] = {to_word(played), to_word(best.point), best.score};
    place(played);
}

__device__ inline void clear_board() {
    while (board.stones > 0) {
        lift(from_word(memory().turns[board.stones - 1].played));
    }
}

// Stores the moves on the board.
OUT_OF_LINE void store(const SelfPlayJob& job, int opening, Outcome outcome) {
    const int turns = board.stones - opening;
    const u32 length = HEADER_WORDS + opening + 3 * turns, start = claim(job.counts->words, length);
    if (start + length > job.room) {
        return;
    }
    u16* words = job.words + start;
    const u64 seed = job.seed;
    *reinterpret_cast<GameHeader*>(words) = {{u16(seed), u16(seed >> 16), u16(seed >> 32), u16(seed >> 48)},
                                             {u16(game_number), u16(game_number >> 16), 0, 0},
                                             job.rule_code,
                                             SIDE,
                                             SIDE,
                                             outcome,
                                             u16(opening),
                                             u16(turns)};
    auto* stored = reinterpret_cast<Turn*>(words + HEADER_WORDS + opening);
    for (int number = lane(); number < board.stones; number += LANES) {
        if (number < opening) {
            words[HEADER_WORDS + number] = memory().turns[number].played;
        } else {
            stored[number - opening] = memory().turns[number];
        }
    }
    __syncwarp();
}

// Ends a game early with a move that is not the best, so that its result says nothing.
__device__ inline void break_off(Best best) {
    PointSet others = empty_points() & ~only(best.point);
    add_move(take(others), best);
}

// Stones round a random spot, until the net finds them roughly even.
OUT_OF_LINE void scatter_opening(Random& random) {
    const int stones = 2 + random.below(9);
    for (int tolerance = VALUE_UNIT;; tolerance += 2) {
        clear_board();
        const int x = (random.below(SIDE) + random.below(SIDE)) / 2,
                  y = (random.below(SIDE) + random.below(SIDE)) / 2;
        const int spread = max(2 + random.below(4), stones / 3);
        while (board.stones < stones && !has(mover(), Threat::FIVE)) {
            const int across = x + random.below(2 * spread + 1) - spread,
                      down = y + random.below(2 * spread + 1) - spread;
            if (const Point point = point_at(across, down); is_on_board(across, down) && is_legal(point)) {
                add_move(point, {0, short(point)});
            }
        }
        if (verdict() == 0 && abs(evaluate().value) <= tolerance) {
            return;
        }
    }
}

__device__ inline bool is_dead() {
    const bool is_even = board.stones < LONGEST_GAME / 2 || lane() >= DEAD_TURNS ||
                         abs(memory().turns[board.stones - 1 - lane()].score) <= DEAD_SCORE;
    return board.stones >= LONGEST_GAME || (board.stones >= LONGEST_GAME / 2 && vote(!is_even) == 0);
}

OUT_OF_LINE Point explore(Best best, Random& random) {
    if (is_proven(best.score) ||
        !random.chance(2 * EXPLORATION / (1 + expf(float(-best.score) / VALUE_UNIT)))) {
        return best.point;
    }
    const Choices moves = choices();
    const PointSet square = abs(lane() - (best.point >> 5)) <= 2 ? 31U << (best.point % GRID - 2) : 0;
    PointSet others = moves.others_lose_in > 0 ? moves.points : moves.points & square;
    for (int skipped = random.below(size_of(others)); skipped > 0; skipped--) {
        take(others);
    }
    const Point other = take(others);
    return other != NO_POINT && is_legal(other) ? other : best.point;
}

__device__ inline Point only_block() {
    const Blocks forced = blocks();
    return forced.bits != 0 && forced.bits < 1024 ? Point(forced.bits) : NO_POINT;
}

// The only block of a four is not searched, so it has its score from the turn after.
__device__ inline void score_blocks(u32 count, int next_score) {
    for (int number = board.stones - 1; count > 0; number--, count--) {
        next_score = delayed(-next_score, 1);
        set(memory().turns[number].score, next_score);
    }
}

__device__ inline Outcome play_out(const SelfPlayJob& job, Random& random) {
    for (u32 unscored = 0;;) {
        if (const int plies = verdict()) {
            score_blocks(unscored, plies > 0 ? FIVE - plies : -FIVE - plies);
            return Outcome(BLACK_WINS + (mover() ^ int(plies < 0)));
        }
        if (const Point block = only_block(); block != NO_POINT && board.stones < LONGEST_GAME) {
            add_move(block, {0, short(block)}), unscored++;
            continue;
        }
        if ((unscored == 0 || board.stones >= LONGEST_GAME) && is_dead()) {
            return DRAW;
        }
        const Best best = think();
        score_blocks(unscored, best.score), unscored = 0;
        if (best.point == NO_POINT) {
            return WHITE_WINS;
        }
        claim(job.counts->nodes, 1ULL * worker.nodes);
        if (claim(job.counts->turns, 1U) >= job.turns_wanted) {
            break_off(best);
            return DRAW;
        }

        add_move(explore(best, random), best);
    }
}

KERNEL void self_play(const __grid_constant__ SelfPlayJob job) {
    begin_searches(job.search);
    while (claim(job.counts->turns, 0U) < job.turns_wanted) {
        set(game_number, claim(job.counts->games, 1U));
        Random random = {scramble(scramble(job.seed) + game_number)};
        clear_board();
        set(board.key, scramble(random.state++));
        scatter_opening(random);
        const int opening = board.stones;
        store(job, opening, play_out(job, random));
    }
}

KERNEL void replay(const __grid_constant__ ReplayJob job) {
    begin_searches(job.search);
    for (u32 number = blockIdx.x; number < job.games; number += gridDim.x) {
        const u16* words = job.words + job.starts[number];
        const GameHeader header = *reinterpret_cast<const GameHeader*>(words);
        const auto* turns = reinterpret_cast<const Turn*>(words + HEADER_WORDS + header.opening);
        set_up(job.search.tables, job.search.rule, scramble(number), header.opening,
               [=](int stone) { return from_word(words[HEADER_WORDS + stone]); });
        for (int turn = 0; turn < header.turns && verdict() == 0; turn++) {
            const Point block = only_block();
            const Best best = block == NO_POINT ? think() : Best{turns[turn].score, short(block)};
            const bool is_same_move = to_word(best.point) == turns[turn].best || is_loss(best.score);
            claim(job.counts->turns, 1U),
                claim(job.counts->agreements, u32(is_same_move && best.score == turns[turn].score));
            place(from_word(turns[turn].played));
        }
    }
}

} // namespace

template <> u64 search_bytes<SIDE>() { return sizeof(Memory); }
template <> void launch<SIDE>(int warps, const SelfPlayJob& job) { run(self_play, warps, job); }
template <> void launch<SIDE>(int warps, const ReplayJob& job) { run(replay, warps, job); }
