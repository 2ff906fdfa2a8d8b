// Each warp finds one sample's loss and gradient.

#include "record.h"
#include "trunk.h"
#include "vcf.h"

namespace {

constexpr float POLICY_WEIGHT = 0.25F, SWING_WEIGHT = 0.1F, DRAW_WEIGHT = 0.1F;
constexpr float SWING_QUANTILE = 0.875F, GREATEST_SWING = 3;
// About as far as a search looks for a VCF before it trusts the net.
constexpr int VCF_MOVES = 20;

__device__ inline void add_loss(double& sum, float more) {
    if (lane() == 0) {
        atomicAdd(&sum, double(more));
    }
}

__device__ inline Record set_up(const RuleTables* tables, Rule rule, const u16* words, Sample sample) {
    const Record game = {*reinterpret_cast<const GameHeader*>(words + sample.game)};
    set_up(tables, rule, 0, game.header.opening + sample.turn, [&](int stone) { return game.move(stone); });
    return game;
}

// Adds to the loss, and returns the logit's slope.
__device__ inline float judge_chance(float logit, float target, double& loss) {
    add_loss(loss, fmaxf(logit, 0) + log1pf(expf(-fabsf(logit))) - target * logit);
    return 1 / (1 + expf(-logit)) - target;
}

// Adds to the loss, and sets the evaluation's slopes.
__device__ inline void judge_outputs(const Record& game, Sample sample, const Lesson* lesson, Loss& loss) {
    slopes.evaluation[VALUE] = judge_chance(pass.evaluation[VALUE], sample.value, loss.value);
    const float draw =
        lesson != nullptr ? float(lesson->draw) / INT16_MAX : float(game.header.outcome == DRAW);
    slopes.evaluation[DRAWN] = DRAW_WEIGHT * judge_chance(pass.evaluation[DRAWN], draw, loss.draw);
    add_loss(loss.values, 1);
    if (sample.kind == Sample::ORDINARY) {
        const float score = float(game.turns[sample.turn].score) / VALUE_UNIT;
        const float swing = fminf(fmaxf(score - pass.evaluation[VALUE], -GREATEST_SWING), GREATEST_SWING);
        for (int output = FALL; output <= RISE; output++) {
            const float to_spare = pass.evaluation[output] + (output == FALL ? swing : -swing);
            const float slope = float(to_spare >= 0) - SWING_QUANTILE;
            add_loss(loss.swing, slope * to_spare);
            slopes.evaluation[output] = SWING_WEIGHT * slope;
        }
        add_loss(loss.swings, 1);
    }
    __syncwarp();
}

// One move for each lane, and its share of the policy's target.
struct Target {
    Point point;
    float share;
};

// Only the moves that the search would rank keep their shares.
__device__ inline Target target_among(PointSet points, const Turn& turn, const Lesson* lesson) {
    Target target = {from_word(turn.best), float(lane() == 0)};
    if (lesson != nullptr && lane() < LANES - 1) {
        target = {from_word(lesson->moves[lane()].point), float(lesson->moves[lane()].share) / UINT16_MAX};
    }
    const bool is_ranked = holds_own(points, target.point);
    return {target.point, is_ranked && turn.score > -PROVEN ? target.share : 0};
}

// Adds to the loss, and turns the moves' logits into their slopes.
__device__ inline void judge_policy(Target target, Loss& loss) {
    const int first = trunk.first_choice + lane(), end = trunk.choices_end;
    int place = trunk.first_choice;
    while (target.share > 0 && trunk.points[place] != target.point) {
        place++;
    }
    const float chosen = sum_lanes(target.share * trunk.moves[place]);
    float top = -INFINITY, total = 0;
    for (int index = first; index < end; index += LANES) {
        top = fmaxf(top, trunk.moves[index]);
    }
    top = max_lanes(top);
    for (int index = first; index < end; index += LANES) {
        total += expf(trunk.moves[index] - top);
    }
    total = sum_lanes(total);
    add_loss(loss.policy, top - chosen + logf(total));
    add_loss(loss.policies, 1);
    for (int index = first; index < end; index += LANES) {
        trunk.moves[index] = POLICY_WEIGHT * expf(trunk.moves[index] - top) / total;
    }
    __syncwarp();
    if (target.share > 0) {
        trunk.moves[place] -= POLICY_WEIGHT * target.share;
    }
    __syncwarp();
}

KERNEL void sift(const __grid_constant__ SiftJob job) {
    Sample& sample = job.samples[blockIdx.x];
    const int score = set_up(job.tables, job.rule, job.words, sample).turns[sample.turn].score;
    if (has(mover() ^ 1, Threat::FIVE) || (score >= PROVEN && attack(NO_POINT, VCF_MOVES).plies > 0)) {
        set(sample.kind, Sample::SETTLED);
    }
}

ROOMY_KERNEL void backprop(const __grid_constant__ BatchJob job) {
    const Sample sample = job.samples[(job.first + blockIdx.x * job.stride) % job.count];
    const Record game = set_up(job.tables, job.rule, job.words, sample);
    const PointSet points = choices().points;
    const Lesson* lesson = job.lessons != nullptr ? job.lessons + sample.lesson : nullptr;
    const Target target = target_among(points, game.turns[sample.turn], lesson);
    const float total_share = sum_lanes(target.share);
    const bool has_policy = total_share > 0.5F;
    const auto known = [&](int ago) {
        return short(ago < min(int(sample.known_moves), board.stones) ? game.move(board.stones - 1 - ago)
                                                                      : NO_POINT);
    };
    find_sites(has_policy ? points : 0, {known(0), known(1)});

    const Composed& net = *job.net;
    fill(reinterpret_cast<float*>(&pass), sizeof(pass) / 4, 0);
    fill(reinterpret_cast<float*>(&slopes), sizeof(slopes) / 4, 0);
    trunk_forward(net);
    peaks_forward(net);
    head_forward(net.heads[mover()], trunk.present);
    judge_outputs(game, sample, lesson, *job.loss);
    if (has_policy) {
        policy_forward(net);
        judge_policy({target.point, target.share / total_share}, *job.loss);
    }
    if (job.copies > 0) {
        Composed& gradient = job.gradients[blockIdx.x % job.copies];
        policy_backward(net);
        head_backward(net.heads[mover()], gradient.heads[mover()], trunk.present);
        peaks_backward(net);
        trunk_backward(net, gradient);
    }
}

} // namespace

template <> void launch<SIDE>(int warps, const SiftJob& job) { run(sift, warps, job); }
template <> void launch<SIDE>(int warps, const BatchJob& job) { run(backprop, warps, job); }
