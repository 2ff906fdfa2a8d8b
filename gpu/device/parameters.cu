// From the weights to one rule's patterns and back.

#include "warp.h"

namespace {

constexpr int HEAD_FLOATS = sizeof(Head) / 4;

template <class T> __device__ float* floats(T& values) { return reinterpret_cast<float*>(&values); }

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

KERNEL void snap_kernel(const __grid_constant__ ComposeJob job) {
    const int empty_shape = u16(job.tables->lines[0]);
    share_out(SLANTS * POOL, [&](int index) {
        const Entry entry((index / POOL * SHAPES + empty_shape) * POOL + index % POOL);
        entry.parts(job, [](float& weight) { weight = roundf(weight * POINT_ONE) / POINT_ONE; });
    });
}

} // namespace

void compose(const ComposeJob& job) { run(compose_kernel, SWEEP_WARPS, job); }
void distribute(const ComposeJob& job) { run(distribute_kernel, SWEEP_WARPS, job); }
void snap_empty_line(const ComposeJob& job) { run(snap_kernel, 1, job); }
