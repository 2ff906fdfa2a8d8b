// One node, and the iterations at the root.
#pragma once

#include "moves.h"
#include "vcf.h"

namespace {

__device__ inline int answer_four(Query query) {
    int best = -INFINITE;
    for (Blocks left = blocks(); best < query.beta && left.bits != 0;) {
        const Point block = left.take();
        play(block);
        best = max(best, -search(query.reply(query.depth + four_refund, !query.expects_cut)));
        undo(block);
        query.alpha = short(max(int(query.alpha), best));
    }
    return best;
}

__device__ inline int blend_with_parent(int eval) {
    const int parent = worker.ply - 1;
    set(worker.evals[parent + 1], short(eval));
    if (!has_eval(parent) || !worker.plays_first_choice[parent]) {
        return eval;
    }
    return eval + clamp(-worker.evals[parent] - eval, -2 * VALUE_UNIT, 2 * VALUE_UNIT) * parent_weight / 100;
}

// The score of the win, or `-INFINITE`.
__device__ inline int win_by_fours(int allowance) {
    const Vcf vcf = attack(NO_POINT, allowance);
    set(worker.nodes, worker.nodes + allowance - vcf.moves_left);
    return vcf.plies > 0 ? win_in(vcf.plies) : -INFINITE;
}

OUT_OF_LINE int leaf(Entry entry, int eval, int beta) {
    const bool was_searched = entry.bound == EXACT || entry.depth > 0;
    const int win = eval >= beta ? eval : was_searched ? -INFINITE : win_by_fours(vcf_leaf_moves);
    const int score = max(win, eval);
    if (entry.bound == ABSENT || is_win(score)) {
        remember(entry, score, win == -INFINITE ? EXACT : LOWER);
    }
    return score;
}

// The score of a node that razoring or reverse futility ends, or `-INFINITE`.
__device__ inline int prune(Query query, Entry entry, int eval, bool faces_three) {
    const int guess = entry.decides(eval) && !is_proven(entry.score) ? entry.score : eval;
    if (query.depth < razor_depth &&
        guess + razor_margin(query.depth, entry.evaluation().rise) <= query.alpha) {
        const int score = leaf(entry, eval, INFINITE);
        return is_win(score) ? score : guess;
    }
    const bool after_four = worker.answers_four[worker.ply - 1];
    if (guess - futility_margin(query.depth, entry.evaluation().fall, faces_three, after_four) < query.beta) {
        return -INFINITE;
    }
    if (entry.bound == ABSENT) {
        remember(entry, eval, UNSEARCHED);
    }
    return guess;
}

__device__ inline bool answers(Entry entry, Query query) {
    const bool is_deep_enough =
        query.depth <= 0 || (entry.depth > 0 && entry.depth + table_slack >= query.depth);
    return !query.on_pv && (is_deep_enough || is_proof(entry.score, entry.bound)) &&
           entry.decides(query.beta);
}

// Sets the table's move's extension. Returns the score of a multi-cut, or `-INFINITE`.
__device__ __forceinline__ int test_singularity(Query query, Entry entry, TtMove& tt_move) {
    if (query.depth < singular_depth || entry.depth + 3 * PLY < query.depth || entry.bound == UPPER ||
        is_proven(entry.score)) {
        return -INFINITE;
    }
    const int bar = entry.score - singular_per_ply * query.depth / PLY;
    const Query others = {short(bar - 1),    short(bar), short(query.depth / 2),
                          query.expects_cut, false,      false};
    if (search_moves(others, {entry.best, 0, true}).score < bar) {
        tt_move.extension = singular_extension;
    } else if (bar >= query.beta && !is_proven(query.beta)) {
        return bar;
    } else if (entry.score >= query.beta) {
        tt_move.extension = -singular_denial;
    }
    return -INFINITE;
}

// The rest of a node that the table has not settled.
__device__ __forceinline__ int examine(Query query, Entry entry) {
    if (entry.bound == ABSENT) {
        entry = with_evaluation(entry, evaluate(last_moves()));
    }
    const int eval = blend_with_parent(estimate(entry.value + correction()));
    const bool faces_three = has(mover() ^ 1, Threat::OPEN_FOUR);
    if (query.is_reduced && has_eval(worker.ply - 1)) {
        query.depth = short(query.depth + reduction_refund(-eval - worker.evals[worker.ply - 1]));
    }
    if (query.depth + three_horizon * int(faces_three) <= 0) {
        return leaf(entry, eval, query.beta);
    }
    if (!query.on_pv && !is_proven(query.beta)) {
        if (const int score = prune(query, entry, eval, faces_three); score != -INFINITE) {
            return score;
        }
    }
    if (entry.bound == ABSENT) {
        if (const int win = win_by_fours(vcf_node_moves); win >= query.beta) {
            remember(entry, win, LOWER);
            return win;
        }
    }

    if (!query.on_pv && query.depth > 2 * PLY && !is_proven(query.beta)) {
        query.depth = short(query.depth - surplus_reduction(eval - query.beta, entry.evaluation().fall));
    }
    TtMove tt_move = {};
    if (entry.best != NO_POINT && is_legal(entry.best)) {
        tt_move.point = entry.best;
        if (const int cut = test_singularity(query, entry, tt_move); cut != -INFINITE) {
            return cut;
        }
    } else if ((query.on_pv || query.expects_cut) && query.depth >= 3 * PLY) {
        query.depth -= reduction_unknown;
    }

    const Best best = search_moves(query, tt_move);
    if (!worker.stopped) {
        entry.score = best.score;
        entry.bound = best.score >= query.beta ? LOWER : best.point != NO_POINT ? EXACT : UPPER;
        remember(entry, best.score, entry.bound, query.depth, best.point);
        if (entry.decides(eval)) {
            record_error(eval, best.score, query.depth);
        }
    }
    return best.score;
}

OUT_OF_LINE int search(Query query) {
    if (board.stones == AREA || worker.ply >= MAX_PLY) {
        return 0;
    }
    if (const int plies = verdict()) {
        return plies > 0 ? win_in(plies) : -win_in(-plies);
    }
    if (const int fastest_win = FIVE - worker.ply - 3; query.alpha >= fastest_win) {
        return fastest_win;
    }
    set(worker.answers_four[worker.ply], has(mover() ^ 1, Threat::FIVE));
    if (worker.answers_four[worker.ply]) {
        return answer_four(query);
    }
    const Entry entry = probe();
    if (answers(entry, query)) {
        return entry.score;
    }
    const int score = examine(query, entry);
    return is_proof(entry.score, entry.bound) && !is_proven(score) ? entry.score : score;
}

__device__ inline void aspire(int depth) {
    const int expected = worker.best_score;
    const bool is_narrow = depth >= 4 && !is_proven(expected);
    int alpha = is_narrow ? expected - aspiration : -INFINITE,
        beta = is_narrow ? expected + aspiration : INFINITE;
    for (int width = 2 * aspiration, shortening = 0;; width *= 2) {
        const Query query = {short(alpha), short(beta), short(max(depth * PLY - shortening, PLY)),
                             false,        true,        false};
        const int score = search_moves(query, {short(worker.best_move), 0, false}).score;
        if (worker.stopped || score == -INFINITE || (score > alpha && score < beta)) {
            return;
        }
        if (score <= alpha) {
            alpha = is_proven(score) ? -INFINITE : max(score - width, -INFINITE);
            shortening = 0;
        } else {
            beta = is_proven(score) ? INFINITE : min(score + width, INFINITE);
            shortening += aspiration_shortening;
        }
    }
}

// The policy's pick among the legal points, or `NO_POINT`.
__device__ inline Point static_move(PointSet points) {
    Moves moves = {{points, 1}, {}};
    return moves.next(false);
}

// For a position with no verdict. There is no best move only if black has none that is legal.
OUT_OF_LINE Best think(int nodes) {
    const u8 age = worker.age + 1;
    fill(reinterpret_cast<short*>(&memory().history), sizeof(History) / 2, 0);
    worker.ply = worker.nodes = worker.nodes_polled = 0;
    worker.stopped = worker.answers_four[0] = false, worker.age = age, worker.node_limit = nodes;
    set(worker.best_score, estimate(evaluate({}).value));
    const Choices moves = choices();
    set(worker.best_move, static_move(moves.points));
    if (worker.best_move == NO_POINT) {
        return {short(moves.others_lose_in - FIVE), short(static_move(empty_points()))};
    }
    if (const Point known = probe().best;
        known != NO_POINT && is_legal(known) && contains(moves.points, known)) {
        set(worker.best_move, known);
    }
    for (int depth = 1, proven_for = 0; depth < 100 && proven_for <= 4 && !worker.stopped; depth++) {
        aspire(depth);
        poll();
        proven_for = is_proven(worker.best_score) ? proven_for + 1 : 0;
    }
    return {short(worker.best_score), short(worker.best_move)};
}

__device__ inline void begin_searches(const SearchJob& job) {
    set_up(job.tables, job.rule, 0, 0, [](int) { return NO_POINT; });
    load_net(job.net);
    worker.memory = reinterpret_cast<Memory*>(job.memory) + blockIdx.x;
    worker.age = 0;
    __syncwarp();
}

} // namespace
