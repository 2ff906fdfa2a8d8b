// The optimiser's kernels. host/optimiser.cpp says what they add up to.

#include <cstddef>

#include "warp.h"

namespace {

constexpr float EPSILON = 1e-3F, FASTEST = 0.005F, LIMIT = 7.9F;

KERNEL void product_kernel(const __grid_constant__ ProductJob job) {
    const RowProduct row = job.rows[blockIdx.x];
    for (int column = lane(); column < row.columns; column += LANES) {
        const float *left = row.left, *right = row.right + std::ptrdiff_t(column) * row.column_step;
        float sum = 0;
        _Pragma("unroll 8") for (int term = 0; term < row.terms; term++) {
            sum += __ldg(left) * __ldg(right);
            left += row.left_step, right += row.right_step;
        }
        row.out[column] = job.kept > 0 ? job.kept * row.out[column] + sum : sum;
    }
}

__device__ inline void rotate(float& one, float& other, float cosine, float sine) {
    const float before = one;
    one = cosine * before - sine * other, other = sine * before + cosine * other;
}

// Turns two axes in their plane, until the covariance along them is diagonal.
__device__ inline void decorrelate(const Axes& axes, int one, int other) {
    float first = 0, second = 0, cross = 0;
    for (int place = lane(); place < axes.count; place += LANES) {
        first += axes.vectors[one + place] * axes.images[one + place];
        second += axes.vectors[other + place] * axes.images[other + place];
        cross += axes.vectors[one + place] * axes.images[other + place];
    }
    const float gap = sum_lanes(second - first);
    cross = sum_lanes(cross);
    if (cross == 0) {
        return;
    }
    // The smaller of the two angles keeps each axis near its place, and so near its variance.
    const float angle = atanf(2 * cross / gap) / 2, cosine = cosf(angle), sine = sinf(angle);
    for (int place = lane(); place < axes.count; place += LANES) {
        rotate(axes.vectors[one + place], axes.vectors[other + place], cosine, sine);
        rotate(axes.images[one + place], axes.images[other + place], cosine, sine);
    }
}

// One sweep of Jacobi's method is enough to follow axes that drift.
KERNEL void jacobi_kernel(const __grid_constant__ JacobiJob job) {
    const Axes axes = job.axes[blockIdx.x];
    const int count = axes.count;
    for (int one = 0; one < count; one++) {
        for (int other = one + 1; other < count; other++) {
            decorrelate(axes, one * count, other * count);
        }
        for (int place = lane(); place < count; place += LANES) {
            axes.transposed[place * count + one] = axes.vectors[one * count + place];
        }
    }
}

KERNEL void adam_kernel(const __grid_constant__ AdamJob job) {
    share_out(WEIGHTS, [&](int index) {
        float &slope = job.slopes[index], &momentum = job.momentum[index], &variance = job.variance[index];
        momentum += (1 - MOMENTUM_KEPT) * (slope - momentum);
        variance += (1 - VARIANCE_KEPT) * (slope * slope - variance);
        slope = job.correction * momentum / (sqrtf(variance) + EPSILON);
    });
}

struct Habit {
    float pace, decay;
};

// Those of src/train/optimiser.rs.
__device__ inline Habit habit_of(int index) {
    const std::size_t byte = sizeof(float) * index;
    if (byte < offsetof(Weights, shared)) {
        return index < SHAPES * VIEW ? Habit{1, 0.15F} : Habit{1.25F, 0.02F};
    }
    const bool is_dense = (byte - offsetof(Weights, shared)) % sizeof(Block) >= offsetof(Block, head);
    return byte < offsetof(Weights, buckets) ? Habit{is_dense ? 15 : 7.5F, 0.005F}
                                             : Habit{is_dense ? 5 : 1.25F, 0.1F};
}

KERNEL void descent_kernel(const __grid_constant__ DescentJob job) {
    share_out(WEIGHTS, [&](int index) {
        const Habit habit = habit_of(index);
        const float rate = fminf(job.rate * habit.pace, FASTEST);
        const float weight = job.weights[index] * (1 - rate * habit.decay) - rate * job.steps[index];
        job.weights[index] = fminf(fmaxf(weight, -LIMIT), LIMIT);
        job.steps[index] = 0;
    });
}

} // namespace

void launch(int warps, const ProductJob& job) { run(product_kernel, warps, job); }
void launch(int warps, const JacobiJob& job) { run(jacobi_kernel, warps, job); }
void launch(const AdamJob& job) { run(adam_kernel, SWEEP_WARPS, job); }
void launch(const DescentJob& job) { run(descent_kernel, SWEEP_WARPS, job); }
