// The dense layers in floating point, forwards and backwards.
#pragma once

#include "warp.h"

namespace {

// The inputs and the query have the mover's view first.
struct alignas(16) Activations {
    float inputs[INPUTS][POOL], first[FIRST], second[SECOND], evaluation[OUTPUTS], query[POOL];
};
__shared__ Activations pass, slopes;

// A peak at or below this is of clipped values, which have no slope.
constexpr float LEAST_PEAK = 1e-20F;

__device__ inline float4 load_four(const float* weights) {
    return __ldg(reinterpret_cast<const float4*>(weights));
}

// Eight lanes take a row, four columns each.
constexpr int ROW_LANES = 8, ROWS_AT_ONCE = LANES / ROW_LANES;

// Adds to the output, and then cuts it off at `floor`.
template <int ROWS, int COUNT>
__device__ void forward(const float (&layer)[ROWS][COUNT], const float* input, float* output, float floor) {
    for (int column = lane() % ROW_LANES * 4; column < COUNT; column += LANES) {
        float totals[4] = {};
        _Pragma("unroll 8") for (int row = lane() / ROW_LANES; row < ROWS - 1; row += ROWS_AT_ONCE) {
            const float4 weights = load_four(&layer[row][column]);
            totals[0] += input[row] * weights.x, totals[1] += input[row] * weights.y;
            totals[2] += input[row] * weights.z, totals[3] += input[row] * weights.w;
        }
        float own = 0;
        UNROLL for (int place = 0; place < 4; place++) {
            const float total = sum_lanes(totals[place], ROW_LANES);
            own = place == lane() / ROW_LANES ? total : own;
        }
        const int index = column + lane() / ROW_LANES;
        output[index] = fmaxf(output[index] + own + layer[ROWS - 1][index], floor);
    }
    __syncwarp();
}

// Adds to the layer's gradient and the input's. Inputs at or below `floor` were cut off there.
template <int ROWS, int COUNT>
__device__ void backward(const float (&layer)[ROWS][COUNT], float (&gradient)[ROWS][COUNT],
                         const float* input, const float* d_output, float* d_input, float floor) {
    _Pragma("unroll 8") for (int row = lane() / ROW_LANES; row < ROWS - 1; row += ROWS_AT_ONCE) {
        const float x = input[row];
        float slope = 0;
        UNROLL for (int strip = 0; strip < COUNT; strip += LANES) {
            const int column = strip + lane() % ROW_LANES * 4;
            const float4 w = load_four(&layer[row][column]),
                         d = *reinterpret_cast<const float4*>(d_output + column);
            slope += w.x * d.x + w.y * d.y + w.z * d.z + w.w * d.w;
            if (x > floor) {
                atomicAdd(reinterpret_cast<float4*>(&gradient[row][column]),
                          float4{x * d.x, x * d.y, x * d.z, x * d.w});
            }
        }
        slope = sum_lanes(slope, 1, ROW_LANES);
        if (lane() % ROW_LANES == 0 && x > floor) {
            d_input[row] += slope;
        }
    }
    for (int index = lane(); index < COUNT; index += LANES) {
        atomicAdd(&gradient[ROWS - 1][index], d_output[index]);
    }
    __syncwarp();
}

// `present` has a bit for each input in use. The later activations must be zero.
__device__ inline void head_forward(const Head& head, u32 present) {
    for (; present != 0; present &= present - 1) {
        const int input = lowest_bit(present);
        forward(head.first[input], pass.inputs[input], pass.first, input == POOLED ? 0 : -INFINITY);
    }
    forward(head.second, pass.first, pass.second, 0);
    for (int view = 0; view < 2; view++) {
        forward(head.query[view], pass.first, pass.query + view * VIEW, -INFINITY);
    }
    for (int output = 0; output < OUTPUTS; output++) {
        float total = 0;
        for (int index = lane(); index < SECOND; index += LANES) {
            total += pass.second[index] * head.evaluation[output][index];
        }
        pass.evaluation[output] = sum_lanes(total) + head.evaluation[OUTPUTS][output];
    }
    __syncwarp();
}

// From the slopes of the evaluation and the query. The other slopes must be zero.
__device__ inline void head_backward(const Head& head, Head& gradient, u32 present) {
    for (int output = 0; output < OUTPUTS; output++) {
        const float slope = slopes.evaluation[output];
        for (int index = lane(); index < SECOND; index += LANES) {
            atomicAdd(&gradient.evaluation[output][index], pass.second[index] * slope);
            slopes.second[index] += pass.second[index] > 0 ? head.evaluation[output][index] * slope : 0;
        }
        if (lane() == 0) {
            atomicAdd(&gradient.evaluation[OUTPUTS][output], slope);
        }
    }
    __syncwarp();
    backward(head.second, gradient.second, pass.first, slopes.second, slopes.first, 0);
    for (int view = 0; view < 2; view++) {
        backward(head.query[view], gradient.query[view], pass.first, slopes.query + view * VIEW, slopes.first,
                 0);
    }
    for (; present != 0; present &= present - 1) {
        const int input = lowest_bit(present);
        backward(head.first[input], gradient.first[input], pass.inputs[input], slopes.first,
                 slopes.inputs[input], input == POOLED ? -INFINITY : LEAST_PEAK);
    }
}

} // namespace
