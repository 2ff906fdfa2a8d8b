// A search's scores, table and history.
#pragma once

#include "evaluator.h"
#include "tunables.h"

namespace {

using namespace tunables;

constexpr int PLY = 100, MAX_PLY = 96, POLL_INTERVAL = 32;
constexpr int INFINITE = FIVE + 1, HOPELESS = -10 * VALUE_UNIT, HISTORY_LIMIT = 1 << 14;

__device__ inline bool is_win(int score) { return score >= PROVEN; }
__device__ inline bool is_loss(int score) { return score <= -PROVEN; }
__device__ inline bool is_proven(int score) { return abs(score) >= PROVEN; }
__device__ inline int estimate(int value) { return clamp(value, HOPELESS + 1, -HOPELESS - 1); }
__device__ inline int delayed(int score, int plies) {
    return is_win(score) ? score - plies : is_loss(score) ? score + plies : score;
}

// `ABSENT` is no entry at all.
enum Bound : u8 { ABSENT, UNSEARCHED, UPPER, LOWER, EXACT };

__device__ inline bool is_proof(int score, Bound bound) {
    return (is_win(score) && bound != UPPER) || (is_loss(score) && bound != LOWER);
}

struct alignas(16) Entry {
    u32 check;
    short score, value, best, depth;
    u8 fall, rise, age;
    Bound bound;

    __device__ Evaluation evaluation() const { return {value, 20 * fall, 20 * rise}; }
    __device__ bool decides(int beta) const {
        return bound == EXACT || bound == (score >= beta ? LOWER : UPPER);
    }
};

struct History {
    short successes[2][AREA], errors[2][AREA], counters[2][AREA], killers[MAX_PLY + 2], once_best[AREA];
};

// What a warp has no room for in shared memory.
struct Memory {
    Entry table[TABLE_SIZE];
    History history;
    int keys[MAX_PLY + 1][AREA];
    short tried[MAX_PLY + 1][AREA];

    // The game, by the number of the stone.
    Turn turns[AREA];
};

__shared__ struct {
    Memory* memory;
    int ply, nodes, nodes_polled, node_limit;
    u8 age;
    bool stopped;
    short line[MAX_PLY + 1];
    bool answers_four[MAX_PLY + 1], plays_first_choice[MAX_PLY + 1];
    // Of the nodes after the root that answer no four.
    short evals[MAX_PLY + 1];
    Point best_move;
    int best_score;
} worker;

__device__ inline Memory& memory() {
    Memory* memory = worker.memory;
    __builtin_assume(__isGlobal(memory));
    return *memory;
}

// A search knows only its own moves.
__device__ inline LastMoves last_moves() {
    const int ply = worker.ply;
    return {ply > 0 ? worker.line[ply - 1] : short(NO_POINT),
            ply > 1 ? worker.line[ply - 2] : short(NO_POINT)};
}

__device__ inline bool has_eval(int ply) { return ply > 0 && !worker.answers_four[ply]; }

__device__ inline int win_in(int plies) {
    return plies <= AREA - board.stones ? FIVE - worker.ply - plies : 0;
}

__device__ inline void poll() {
    set(worker.nodes_polled, worker.nodes);
    set(worker.stopped, worker.nodes >= worker.node_limit);
}

__device__ inline void play(Point point) {
    const int ply = worker.ply, nodes = worker.nodes + 1;
    const bool is_due = nodes - worker.nodes_polled >= POLL_INTERVAL;
    place(point);
    worker.line[ply] = short(point), worker.ply = ply + 1, worker.nodes = nodes;
    __syncwarp();
    if (is_due) {
        poll();
    }
}

__device__ inline void undo(Point point) {
    set(worker.ply, worker.ply - 1);
    lift(point);
}

__device__ inline Entry probe() {
    Entry entry = memory().table[board.key % TABLE_SIZE];
    entry.score = short(delayed(entry.score, worker.ply));
    return entry.check == board.key >> 32 ? entry : Entry{};
}

__device__ inline Entry with_evaluation(Entry entry, Evaluation evaluation) {
    entry.value = short(clamp(evaluation.value, -2047, 2047));
    entry.fall = clamp((evaluation.fall + 10) / 20, 0, 31),
    entry.rise = clamp((evaluation.rise + 10) / 20, 0, 31);
    return entry;
}

// Stores a result with the evaluation of `entry`.
OUT_OF_LINE void remember(Entry entry, int score, Bound bound, int depth = 0, Point best = NO_POINT) {
    const Entry old = probe();
    const bool is_final = bound == EXACT || is_proven(score);
    const bool is_much_shallower =
        old.bound != ABSENT && (worker.age - old.age) % 16 == 0 && depth + 300 < old.depth;
    if ((is_much_shallower && !is_final) || (is_proof(old.score, old.bound) && !is_proof(score, bound))) {
        return;
    }
    entry.check = board.key >> 32, entry.age = worker.age, entry.bound = bound;
    entry.score = short(delayed(score, -worker.ply));
    entry.best = best == NO_POINT ? old.best : short(best);
    entry.depth = short(max(depth / 10, 0) * 10);
    set(memory().table[board.key % TABLE_SIZE], entry);
}

__device__ inline void nudge(short& average, int step) {
    average = short(average + step - average * abs(step) / HISTORY_LIMIT);
}

// The first `count` of `tried` end with the move that cut.
__device__ inline void record_cut(int count, Point best, int depth) {
    History& history = memory().history;
    const int ply = worker.ply, step = min(200 + 300 * max(depth, 0) / PLY, HISTORY_LIMIT / 4);
    for (int index = lane(); index < count; index += LANES) {
        nudge(history.successes[ply % 2][cell_of(memory().tried[ply][index])],
              index == count - 1 ? step : -step * history_penalty / 100);
    }
    history.killers[ply] = short(best);
    if (ply > 0) {
        history.counters[ply % 2][cell_of(worker.line[ply - 1])] = short(best);
    }
    __syncwarp();
}

// This lane's share of the line's last six moves.
__device__ inline short* recent() {
    const int ply = worker.ply - 1 - lane();
    return lane() < 6 && ply >= 0 ? &memory().history.errors[ply % 2][cell_of(worker.line[ply])] : nullptr;
}

__device__ inline int root_sign() { return worker.ply % 2 == 0 ? 1 : -1; }

__device__ inline int correction() {
    const short* error = recent();
    const int total = __reduce_add_sync(ALL_LANES, error != nullptr ? int(*error) : 0);
    return root_sign() * total * correction_weight / HISTORY_LIMIT;
}

__device__ inline void record_error(int eval, int score, int depth) {
    if (short* error = recent()) {
        nudge(*error, root_sign() * clamp(score - eval, -200, 200) * clamp(depth + PLY, 0, 8 * PLY) / PLY);
    }
    __syncwarp();
}

} // namespace
