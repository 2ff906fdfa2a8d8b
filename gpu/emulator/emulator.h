// As much of CUDA as the kernels use, on a processor, for testing them where there is no GPU.
//
// Warps run one after another. Each lane is a fibre, which runs until it needs the others.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <utility>

#define __device__
#define __forceinline__ inline
#define __shared__ static
#define __grid_constant__
#define __builtin_assume(fact)
#define OUT_OF_LINE inline
#define UNROLL
#define KERNEL
#define ROOMY_KERNEL

using std::abs, std::max, std::min;

struct Index {
    unsigned x;
};
inline Index threadIdx, blockIdx, gridDim;

struct float4 {
    float x, y, z, w;
};

constexpr int SWEEP_WARPS = 1;
// So large that no entry is overwritten, which is where the table differs from the engine's.
constexpr int TABLE_SIZE = 1 << 24;

void run_warps(int warps, const std::function<void()>& kernel);
// Waits for every lane to offer a value, and returns them all.
const std::uint64_t* exchange(std::uint64_t value);

template <class Job> void run(void (*kernel)(Job), int warps, const Job& job) {
    run_warps(warps, [&] { kernel(job); });
}

template <class Job> void run_overlapping(void (*kernel)(Job), int warps, const Job& job) {
    run(kernel, warps, job);
}

template <class T> T __shfl_sync(unsigned /*lanes*/, T value, int source) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(T));
    std::memcpy(&value, exchange(bits) + (source & 31), sizeof(T));
    return value;
}

template <class T, class Combine> T reduce(T value, Combine combine) {
    const std::uint64_t* values = exchange(value);
    T result = T(values[0]);
    std::for_each(values + 1, values + 32, [&](std::uint64_t next) { result = combine(result, T(next)); });
    return result;
}

template <class T> T __shfl_xor_sync(unsigned lanes, T value, int bit) {
    return __shfl_sync(lanes, value, int(threadIdx.x) ^ bit);
}
template <class T> T __reduce_add_sync(unsigned /*lanes*/, T value) { return reduce(value, std::plus<T>()); }
template <class T> T __reduce_min_sync(unsigned /*lanes*/, T value) {
    return reduce(value, [](T a, T b) { return min(a, b); });
}
template <class T> T __reduce_max_sync(unsigned /*lanes*/, T value) {
    return reduce(value, [](T a, T b) { return max(a, b); });
}
inline unsigned __ballot_sync(unsigned lanes, bool choice) {
    return __reduce_add_sync(lanes, unsigned(choice) << threadIdx.x);
}
inline void __syncwarp() { exchange(0); }

template <class T> T atomicAdd(T* place, T more) { return std::exchange(*place, *place + more); }
inline void atomicAdd(float4* place, float4 more) {
    *place = {place->x + more.x, place->y + more.y, place->z + more.z, place->w + more.w};
}
inline void atomicMax(int* place, int other) { *place = max(*place, other); }
inline void atomicXor(unsigned* place, unsigned bits) { *place ^= bits; }

template <class T> T __ldg(const T* place) { return *place; }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __clzll(std::uint64_t bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
inline int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
inline int __float2int_rn(float value) { return int(std::lrint(value)); }
inline unsigned __vadd2(unsigned a, unsigned b) { return ((a + b) & 0xFFFF) | ((a >> 16) + (b >> 16)) << 16; }

inline unsigned __viaddmin_s16x2_relu(unsigned a, unsigned b, unsigned most) {
    const auto half = [&](int shift) {
        return std::clamp<int>(short(__vadd2(a, b) >> shift), 0, short(most >> shift));
    };
    return half(0) | half(16) << 16;
}
