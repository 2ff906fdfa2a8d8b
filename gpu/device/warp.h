// Every kernel gives one job to one warp. Its 32 lanes take the same branches and hold the same
// values, except where the code names `lane()`.
#pragma once

#include "../shared.h"

#ifdef __CUDACC__
#include <stdexcept>
#define OUT_OF_LINE __device__ __noinline__
#define UNROLL _Pragma("unroll")
#define KERNEL __global__ __launch_bounds__(32, 20)
// Its shared memory leaves room for few warps, so each can have more registers.
#define ROOMY_KERNEL __global__ __launch_bounds__(32, 8)

// For kernels that sweep over an array.
constexpr int SWEEP_WARPS = 8192;
// Entries in each search's table.
constexpr int TABLE_SIZE = 1 << 16;

inline void check_launch() {
    if (const auto error = cudaGetLastError()) {
        throw std::runtime_error(cudaGetErrorString(error));
    }
}

template <class Job> void run(void (*kernel)(Job), int warps, const Job& job) {
    kernel<<<warps, 32>>>(job);
    check_launch();
}

// Its warps start as those of the last such kernel end. Any other kernel or copy waits for them all.
template <class Job> void run_overlapping(void (*kernel)(Job), int warps, const Job& job) {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    kernel<<<warps, 32, 0, stream>>>(job);
    cudaStreamDestroy(stream);
    check_launch();
}
#else
#include "../emulator/emulator.h"
#endif

constexpr int LANES = 32;
constexpr u32 ALL_LANES = ~0U;

__device__ inline int lane() { return int(threadIdx.x); }
__device__ inline u32 vote(bool choice) { return __ballot_sync(ALL_LANES, choice); }
__device__ inline int lowest_bit(u32 bits) { return __ffs(int(bits)) - 1; }
__device__ inline int clamp(int value, int least, int most) { return min(max(value, least), most); }

template <class T> __device__ T from_lane(T value, int source) {
    return __shfl_sync(ALL_LANES, value, source);
}

// Adds up the lanes whose numbers differ only in the bits from `least` up to, but without, `end`.
template <class T> __device__ T sum_lanes(T value, int least = 1, int end = LANES) {
    UNROLL for (int bit = least; bit < end; bit *= 2) { value += __shfl_xor_sync(ALL_LANES, value, bit); }
    return value;
}

template <class T> __device__ T max_lanes(T value, int least = 1) {
    UNROLL for (int bit = least; bit < LANES; bit *= 2) {
        value = max(value, __shfl_xor_sync(ALL_LANES, value, bit));
    }
    return value;
}

// Writes to memory that the lanes share, between one round of their reads and the next.
template <class T, class U> __device__ void set(T& place, const U& value) {
    const T copy = value;
    __syncwarp();
    place = copy;
    __syncwarp();
}

template <class T, class U> __device__ void fill(T* places, int count, U value) {
    __syncwarp();
    for (int index = lane(); index < count; index += LANES) {
        places[index] = value;
    }
    __syncwarp();
}

// Calls `each` with this thread's share of the numbers below `count`.
template <class Each> __device__ void share_out(int count, Each each) {
    for (int index = int(blockIdx.x) * LANES + lane(); index < count; index += int(gridDim.x) * LANES) {
        each(index);
    }
}

// Adds to a count that all warps share, and returns what it was.
template <class T> __device__ T claim(T& count, T more) {
    return from_lane(lane() == 0 ? atomicAdd(&count, more) : 0, 0);
}

// The finaliser of SplitMix64.
__device__ inline u64 scramble(u64 seed) {
    u64 bits = (seed + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}
