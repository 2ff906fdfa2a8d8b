// Each warp starts games, as src/train/selfplay.rs plays them, until enough turns are searched.

#include "record.h"
#include "search.h"
#include "starts.h"

namespace {

constexpr int LONGEST_GAME = 160, DEAD_TURNS = 8, DEAD_SCORE = VALUE_UNIT / 8;
constexpr float EXPLORATION = 0.25F, TEMPERATURE = 1.25F * POLICY_UNIT, LEAST_EFFORT = 0.25F;

__shared__ u32 game_number;

__device__ inline float win_rate(int score) { return 1 / (1 + expf(float(-score) / VALUE_UNIT)); }

// Stores the moves on the board.
OUT_OF_LINE void store(const SelfPlayJob& job, int opening, Outcome outcome) {
    const u64 seed = job.seed;
    const GameHeader header = {{u16(seed), u16(seed >> 16), u16(seed >> 32), u16(seed >> 48)},
                               {u16(game_number), u16(game_number >> 16), 0, 0},
                               job.rule_code,
                               SIDE,
                               SIDE,
                               outcome,
                               u16(opening),
                               u16(board.stones - opening)};
    const u32 length = length_of(header), start = claim(job.counts->words, length);
    if (start + length > job.room) {
        return;
    }
    u16* words = job.words + start;
    *reinterpret_cast<GameHeader*>(words) = header;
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

__device__ inline bool is_dead() {
    const bool is_even = board.stones < LONGEST_GAME / 2 || lane() >= DEAD_TURNS ||
                         abs(memory().turns[board.stones - 1 - lane()].score) <= DEAD_SCORE;
    return board.stones >= LONGEST_GAME || (board.stones >= LONGEST_GAME / 2 && vote(!is_even) == 0);
}

// Usually the best move, and otherwise another, drawn from the policy by adding Gumbel's noise to it.
OUT_OF_LINE Point explore(Best best, Random& random) {
    if (is_proven(best.score) || !random.chance(2 * EXPLORATION * win_rate(best.score))) {
        return best.point;
    }
    int* keys = memory().keys[0];
    const int count = list(choices().points & ~only(best.point), keys);
    add_policy(keys, count, {});
    const u64 salt = scramble(random.state++);
    for (int index = lane(); index < count; index += LANES) {
        const float uniform = (float(scramble(salt + index) >> 41) + 0.5F) / (1 << 23);
        keys[index] -= 1024 * int(TEMPERATURE * logf(-logf(uniform)));
    }
    for (int key = INT32_MAX; (key = next_key(count, key)) != NO_KEY;) {
        if (is_legal(key & 1023)) {
            return key & 1023;
        }
    }
    return best.point;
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
    float effort = 1;
    for (u32 unscored = 0;;) {
        if (const int plies = verdict()) {
            score_blocks(unscored, plies > 0 ? FIVE - plies : -FIVE - plies);
            return Outcome(BLACK_WINS + (mover() ^ int(plies < 0)));
        }
        if (const Point block = only_block(); block != NO_POINT && board.stones < LONGEST_GAME) {
            add_move(block, block, 0), unscored++;
            continue;
        }
        if ((unscored == 0 || board.stones >= LONGEST_GAME) && is_dead()) {
            return DRAW;
        }
        const Best best = think(int(ceilf(effort * float(job.search.nodes))));
        score_blocks(unscored, best.score), unscored = 0;
        if (best.point == NO_POINT) {
            return WHITE_WINS;
        }
        claim(job.counts->nodes, 1ULL * worker.nodes), claim(job.counts->turns, 1U);
        // A game that is nearly decided has little left to teach.
        effort = fmaxf(4 * win_rate(best.score) * win_rate(-best.score), LEAST_EFFORT);
        add_move(explore(best, random), best.point, best.score);
    }
}

KERNEL void self_play(const __grid_constant__ SelfPlayJob job) {
    begin_searches(job.search);
    while (claim(job.counts->turns, 0U) < job.turns_wanted) {
        set(game_number, claim(job.counts->games, 1U));
        Random random = {scramble(scramble(job.seed) + game_number)};
        clear_board();
        set(board.key, scramble(random.state++));
        choose_opening(random);
        const int opening = board.stones;
        store(job, opening, play_out(job, random));
    }
}

KERNEL void replay(const __grid_constant__ ReplayJob job) {
    begin_searches(job.search);
    for (u32 number = blockIdx.x; number < job.games; number += gridDim.x) {
        const Record game = {*reinterpret_cast<const GameHeader*>(job.words + job.starts[number])};
        const Turn* turns = game.turns;
        set_up(job.search.tables, job.search.rule, scramble(number), game.header.opening,
               [&](int stone) { return game.move(stone); });
        LastMoves moves = {};
        for (int turn = 0; turn < game.header.turns && verdict() == 0; turn++) {
            if (!has(mover() ^ 1, Threat::FIVE)) {
                compute_hidden(moves);
                const auto [value, fall, rise] = evaluate(moves);
                claim(job.counts->evaluations, u32(abs(value) + abs(fall) + abs(rise)));
                set(sums.key, ~board.key);
            }
            const Point block = only_block();
            const Best best =
                block == NO_POINT ? think(job.search.nodes) : Best{turns[turn].score, short(block)};
            const bool is_same_move = to_word(best.point) == turns[turn].best || is_loss(best.score);
            claim(job.counts->turns, 1U),
                claim(job.counts->agreements, u32(is_same_move && best.score == turns[turn].score));
            moves = {short(from_word(turns[turn].played)), moves.last};
            place(moves.last);
        }
    }
}

} // namespace

template <> u64 search_bytes<SIDE>() { return sizeof(Memory); }
template <> void launch<SIDE>(int warps, const SelfPlayJob& job) { run_overlapping(self_play, warps, job); }
template <> void launch<SIDE>(int warps, const ReplayJob& job) { run(replay, warps, job); }
