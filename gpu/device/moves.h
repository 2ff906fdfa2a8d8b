// A node's loop over its moves.
#pragma once

#include "choices.h"
#include "picker.h"

namespace {

// Small, since each lane keeps its own copy on the stack.
struct alignas(8) Query {
    short alpha, beta, depth;
    bool expects_cut : 1, on_pv : 1, is_reduced : 1;

    __device__ Query reply(int new_depth, bool cut) const {
        return {short(-beta), short(-alpha), short(new_depth), cut, on_pv, false};
    }
    __device__ Query scout(int new_depth, bool cut, bool reduced) const {
        return {short(-alpha - 1), short(-alpha), short(new_depth), cut, false, reduced};
    }
};

// The move that a node searches first, or leaves out.
struct alignas(4) TtMove {
    short point;
    signed char extension;
    bool is_skipped;
};

struct alignas(4) Best {
    short score, point;
};

OUT_OF_LINE int search(Query query);

// A node's moves, produced only as they are wanted.
struct Moves {
    enum Stage : u8 { FAVOURITE, RANKING, CHOICES, REMOTE };
    Choices choices;
    TtMove tt_move;
    Stage stage = tt_move.point != NO_POINT && !tt_move.is_skipped ? FAVOURITE : RANKING;
    Ranking ranking = {};
    int key = NO_KEY, top_key = NO_KEY;

    __device__ int gap() const { return max((top_key >> 10) - (key >> 10), 0); }

    __device__ Point next(bool all_lost) {
        if (stage == FAVOURITE) {
            stage = RANKING;
            return tt_move.point;
        }
        while (true) {
            if (ranking.count > 0 && (key = next_key(ranking.count, key)) != NO_KEY) {
                top_key = top_key == NO_KEY ? key : top_key;
                if (const Point point = key & 1023; point != tt_move.point && !is_foul(point, mover())) {
                    return point;
                }
            } else if (stage == RANKING || (stage == CHOICES && all_lost && choices.others_lose_in == 0)) {
                ranking = rank(stage == RANKING ? choices.points : empty_points() & ~choices.points);
                stage = Stage(stage + 1), key = INT32_MAX;
            } else {
                return NO_POINT;
            }
        }
    }
};

__device__ inline int improvement() {
    const int ply = worker.ply;
    return has_eval(ply - 2) ? worker.evals[ply] - worker.evals[ply - 2] : 0;
}

__device__ inline int late_reduction(Query query, int tried, Point point, const Moves& moves) {
    const int cut = reduction(query.depth, tried, moves.gap(), moves.ranking.spread, query.on_pv,
                              query.expects_cut, improvement());
    const bool was_best = worker.ply == 0 && memory().history.once_best[cell_of(point)] != 0;
    return was_best ? cut - cut * once_best_relief / 100 : cut;
}

__device__ inline int search_late_move(Query query, int depth, int cut) {
    const int reduced = max(depth - cut, min(depth, PLY / 2));
    int score = -search(query.scout(reduced, true, reduced + PLY < depth));
    if (score > query.alpha && reduced + research_gap < depth && !is_win(score)) {
        score = -search(query.scout(depth, !query.expects_cut, false));
    }
    return query.on_pv && score > query.alpha ? -search(query.reply(depth, false)) : score;
}

OUT_OF_LINE Best search_moves(Query query, TtMove tt_move) {
    Moves moves = {choices(), tt_move};
    const bool is_root = worker.ply == 0;
    const int floor = -win_in(max(moves.choices.others_lose_in, 1));
    Best best = {short(is_root ? -INFINITE : floor), NO_POINT};
    for (int tried = 0; const Point point = moves.next(is_loss(best.score)); tried++) {
        if (!is_loss(best.score)) {
            if (tried > 0 && is_too_late(query.depth + (is_root ? 3 * PLY : 0), tried, moves.gap(),
                                         moves.ranking.spread, query.on_pv)) {
                break;
            }
        } else if (!query.on_pv && query.depth < proof_depth && tried >= hopeless_moves &&
                   query.alpha >= HOPELESS) {
            best.score = HOPELESS;
            break;
        }

        int depth = query.depth - PLY + (tried == 0 ? tt_move.extension : 0);
        if (moves.choices.others_lose_in > 0 && !is_four(threat_at(point, mover()))) {
            depth += three_refund;
        }
        memory().tried[worker.ply][tried] = short(point);
        worker.plays_first_choice[worker.ply] = moves.gap() == 0;
        const int cut = tried == 0 ? 0 : late_reduction(query, tried, point, moves);
        play(point);
        const int score = tried == 0 ? -search(query.reply(depth, !query.on_pv && !query.expects_cut))
                                     : search_late_move(query, depth, cut);
        undo(point);
        if (worker.stopped) {
            break;
        }

        best.score = short(max(int(best.score), score));
        if (score > query.alpha) {
            best.point = short(point);
            if (is_root) {
                set(worker.best_move, point), set(worker.best_score, max(score, floor));
                set(memory().history.once_best[cell_of(point)], short(1));
            }
            if (score >= query.beta) {
                record_cut(tried + 1, point, query.depth);
                break;
            }
            query.alpha = short(score);
            if (!is_root && query.depth > 2 * PLY && !is_proven(score)) {
                query.depth -= reduction_raised;
            }
        }
    }
    return best;
}

} // namespace
