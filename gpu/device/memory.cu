#include <stdexcept>
#include <string>

#include "../host/memory.h"

namespace {

// Enough for the deepest search, with a VCF at its end.
constexpr std::size_t STACK_BYTES = 40 << 10;
constexpr int WARPS_PER_PROCESSOR = 22;

void check(cudaError_t error) {
    if (error != cudaSuccess) {
        throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(error));
    }
}

} // namespace

int start_device(bool searches) {
    check(cudaDeviceSetLimit(cudaLimitStackSize, searches ? STACK_BYTES : STACK_BYTES / 4));
    int processors = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    return processors * WARPS_PER_PROCESSOR;
}

void* allocate_zeroed(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes + 1));
    check(cudaMemset(memory, 0, bytes));
    return memory;
}

void release(void* memory) { cudaFree(memory); }
void copy_bytes(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}
