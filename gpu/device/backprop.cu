// Each warp finds one sample's loss and gradient.

#include "choices.h"
#include "trunk.h"

namespace {

constexpr float POLICY_WEIGHT = 0.25F, SWING_WEIGHT = 0.1F, SWING_QUANTILE = 0.85F, GREATEST_SWING = 3;

__device__ inline void add_loss(double& sum, float more) {
    if (lane() == 0) {
        atomicAdd(&sum, double(more));
    }
}

// Adds to the loss, and sets the evaluation's slopes.
__device__ inline void judge_outputs(float target, float score, bool is_deep, Loss& loss) {
    const float logit = pass.evaluation[0],
                swing = fminf(fmaxf(score - logit, -GREATEST_SWING), GREATEST_SWING);
    add_loss(loss.value, fmaxf(logit, 0) + log1pf(expf(-fabsf(logit))) - target * logit);
    add_loss(loss.values, 1);
    slopes.evaluation[0] = 1 / (1 + expf(-logit)) - target;
    for (int output = 1; is_deep && output < OUTPUTS; output++) {
        const float to_spare = pass.evaluation[output] + (output == 1 ? swing : -swing);
        const float slope = float(to_spare >= 0) - SWING_QUANTILE;
        add_loss(loss.swing, slope * to_spare);
        slopes.evaluation[output] = SWING_WEIGHT * slope;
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
    const bool is_ranked = (from_lane(points, target.point >> 5) >> target.point % GRID & 1) != 0;
    return {target.point, is_ranked && turn.score > -PROVEN ? target.share : 0};
}

// Adds to the loss, and turns the moves' logits into their slopes.
__device__ inline void judge_policy(Target target, Loss& loss) {
    int place = 0;
    while (target.share > 0 && trunk.points[place] != target.point) {
        place++;
    }
    const float chosen = sum_lanes(target.share * trunk.moves[place]);
    float top = -INFINITY, total = 0;
    for (int index = lane(); index < trunk.choices; index += LANES) {
        top = fmaxf(top, trunk.moves[index]);
    }
    UNROLL for (int bit = 1; bit < LANES; bit *= 2) { top = fmaxf(top, from_lane(top, lane() ^ bit)); }
    for (int index = lane(); index < trunk.choices; index += LANES) {
        total += expf(trunk.moves[index] - top);
    }
    total = sum_lanes(total);
    add_loss(loss.policy, top - chosen + logf(total));
    add_loss(loss.policies, 1);
    for (int index = lane(); index < trunk.choices; index += LANES) {
        trunk.moves[index] = POLICY_WEIGHT * expf(trunk.moves[index] - top) / total;
    }
    __syncwarp();
    if (target.share > 0) {
        trunk.moves[place] -= POLICY_WEIGHT * target.share;
    }
    __syncwarp();
}

KERNEL void backprop(const __grid_constant__ BatchJob job) {
    const Sample sample = job.samples[(job.first + blockIdx.x * job.stride) % job.count];
    const u16* moves = job.words + sample.game + HEADER_WORDS;
    const int opening = reinterpret_cast<const GameHeader*>(job.words + sample.game)->opening;
    const auto* turns = reinterpret_cast<const Turn*>(moves + opening);
    set_up(job.tables, job.rule, 0, opening + int(sample.turn), [=](int stone) {
        return from_word(stone < opening ? moves[stone] : turns[stone - opening].played);
    });
    // The search never evaluates a position with a four to answer.
    if (has(mover() ^ 1, Threat::FIVE)) {
        return;
    }
    const Turn turn = turns[sample.turn];
    const PointSet points = choices().points;
    const Lesson* lesson = job.lessons != nullptr ? job.lessons + sample.lesson : nullptr;
    const Target target = target_among(points, turn, lesson);
    const float total_share = sum_lanes(target.share);
    const bool has_policy = total_share > 0.5F;
    find_sites(has_policy ? points : 0);

    const Composed& net = *job.net;
    fill(reinterpret_cast<float*>(&slopes), sizeof(slopes) / 4, 0);
    trunk_forward(net);
    head_forward(net.heads[mover()]);
    judge_outputs(lesson != nullptr ? float(lesson->value) / UINT16_MAX : sample.value,
                  float(turn.score) / VALUE_UNIT, lesson == nullptr || lesson->is_deep != 0, *job.loss);
    if (has_policy) {
        policy_forward(net);
        judge_policy({target.point, target.share / total_share}, *job.loss);
    }
    if (job.copies > 0) {
        Composed& gradient = job.gradients[blockIdx.x % job.copies];
        policy_backward(net);
        head_backward(net.heads[mover()], gradient.heads[mover()]);
        trunk_backward(net, gradient);
    }
}

} // namespace

template <> void launch<SIDE>(int warps, const BatchJob& job) { run(backprop, warps, job); }
