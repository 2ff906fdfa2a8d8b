// From the weights to one rule's patterns and back, and Adam's step.

#include <cstddef>

#include "warp.h"

namespace {

constexpr int HEAD_FLOATS = sizeof(Head) / 4;
constexpr float MOMENTUM_KEPT = 0.9F, VARIANCE_KEPT = 0.999F, EPSILON = 1e-2F, LIMIT = 7.9F;

template <class T> __device__ float* floats(T& values) { return reinterpret_cast<float*>(&values); }

// Calls `each` with this thread's share of the numbers below `count`.
template <class Each> __device__ void share_out(int count, Each each) {
    for (int index = int(blockIdx.x) * LANES + lane(); index < count; index += int(gridDim.x) * LANES) {
        each(index);
    }
}

// One value of one side's view of a pattern.
struct Entry {
    int pattern, color, column;

    __device__ explicit Entry(int index)
        : pattern(index / POOL), color(index / VIEW % 2), column(index % VIEW) {}

    __device__ float& in(Composed& net) const {
        return net.patterns[pattern].values[color * HALF + column % HALF][column / HALF];
    }

    // Calls `each` with the weights that add up to it.
    template <class Each> __device__ void parts(const ComposeJob& job, Each each) const {
        const RuleTables::Recipe& recipe = job.tables->recipes[pattern][color];
        UNROLL for (const u16 row : recipe.rows) { each(job.weights->rows[row][column]); }
        each(job.weights->shared.classes[recipe.class_row][column]);
        each(job.weights->buckets[job.buckets[color]].classes[recipe.class_row][column]);
    }
};

KERNEL void compose_kernel(const __grid_constant__ ComposeJob job) {
    share_out(PATTERNS * POOL, [&](int index) {
        const Entry entry(index);
        float sum = 0;
        entry.parts(job, [&](float weight) { sum += weight; });
        const bool is_shut =
            entry.column >= ALONG * HALF && job.tables->recipes[entry.pattern][0].is_bare != 0;
        entry.in(*job.composed) = is_shut ? -4 * CLIP : sum;
    });
    share_out(2 * HEAD_FLOATS, [&](int index) {
        const int color = index / HEAD_FLOATS, place = index % HEAD_FLOATS;
        floats(job.composed->heads)[index] = floats(job.weights->shared.head)[place] +
                                             floats(job.weights->buckets[job.buckets[color]].head)[place];
    });
}

template <class Place> __device__ float collect(const ComposeJob& job, Place place) {
    float sum = 0;
    for (int copy = 0; copy < job.copies; copy++) {
        float& slope = place(job.composed[copy]);
        if (slope != 0) {
            sum += slope, slope = 0;
        }
    }
    return sum;
}

KERNEL void distribute_kernel(const __grid_constant__ ComposeJob job) {
    share_out(PATTERNS * POOL, [&](int index) {
        const Entry entry(index);
        if (const float sum = collect(job, [&](Composed& copy) -> float& { return entry.in(copy); });
            sum != 0) {
            entry.parts(job, [&](float& slope) { atomicAdd(&slope, sum); });
        }
    });
    share_out(2 * HEAD_FLOATS, [&](int index) {
        const float sum = collect(job, [&](Composed& copy) -> float& { return floats(copy.heads)[index]; });
        atomicAdd(floats(job.weights->shared.head) + index % HEAD_FLOATS, sum);
        atomicAdd(floats(job.weights->buckets[job.buckets[index / HEAD_FLOATS]].head) + index % HEAD_FLOATS,
                  sum);
    });
}

KERNEL void adam_kernel(const __grid_constant__ AdamJob job) {
    share_out(sizeof(Weights) / 4, [&](int index) {
        const size_t byte = size_t(4) * index;
        // Weaker than the engine's trainer has it, for ten times the data.
        const float decay = index < SHAPES * VIEW               ? 0.045F
                            : byte < offsetof(Weights, shared)  ? 0.006F
                            : byte < offsetof(Weights, buckets) ? 0.0015F
                                                                : 0.03F;
        float &slope = floats(*job.gradient)[index], &weight = floats(*job.weights)[index];
        float &momentum = floats(*job.momentum)[index], &variance = floats(*job.variance)[index];
        momentum += (1 - MOMENTUM_KEPT) * (slope - momentum);
        variance += (1 - VARIANCE_KEPT) * (slope * slope - variance);
        const float stride = job.rate * job.correction * momentum / (sqrtf(variance) + EPSILON);
        weight = fminf(fmaxf(weight * (1 - job.rate * decay) - stride, -LIMIT), LIMIT);
        slope = 0;
    });
}

} // namespace

void compose(const ComposeJob& job) { run(compose_kernel, SWEEP_WARPS, job); }
void distribute(const ComposeJob& job) { run(distribute_kernel, SWEEP_WARPS, job); }
void step(const AdamJob& job) { run(adam_kernel, SWEEP_WARPS, job); }
