// The dense layers in floating point, forwards and backwards.
#pragma once

#include "warp.h"

namespace {

// The pool and the query have the mover's view first.
struct Activations {
    float pool[POOL], first[FIRST], second[SECOND], evaluation[OUTPUTS], query[POOL];
};
__shared__ Activations pass, slopes;

template <int ROWS, int COUNT>
__device__ void forward(const float (&layer)[ROWS][COUNT], const float* input, float* output, float floor) {
    for (int index = lane(); index < COUNT; index += LANES) {
        float total = layer[ROWS - 1][index];
        _Pragma("unroll 16") for (int row = 0; row < ROWS - 1; row++) {
            total += input[row] * layer[row][index];
        }
        output[index] = fmaxf(total, floor);
    }
    __syncwarp();
}

// Adds to the layer's gradient and the input's. Inputs at or below `floor` were cut off there.
template <int ROWS, int COUNT>
__device__ void backward(const float (&layer)[ROWS][COUNT], float (&gradient)[ROWS][COUNT],
                         const float* input, const float* d_output, float* d_input, float floor) {
    _Pragma("unroll 4") for (int row = 0; row < ROWS; row++) {
        const float x = row < ROWS - 1 ? input[row] : 1;
        if (x <= floor) {
            continue;
        }
        float slope = 0;
        for (int index = lane(); index < COUNT; index += LANES) {
            atomicAdd(&gradient[row][index], x * d_output[index]);
            slope += layer[row][index] * d_output[index];
        }
        slope = sum_lanes(slope);
        if (lane() == 0 && row < ROWS - 1) {
            d_input[row] += slope;
        }
    }
    __syncwarp();
}

__device__ inline void head_forward(const Head& head) {
    forward(head.first, pass.pool, pass.first, 0);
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
__device__ inline void head_backward(const Head& head, Head& gradient) {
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
    backward(head.first, gradient.first, pass.pool, slopes.first, slopes.pool, -INFINITY);
}

} // namespace
