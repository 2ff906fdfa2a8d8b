#include "emulator.h"

#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstdlib>
#include <new>
#include <stdexcept>

#include "../host/memory.h"

namespace {

using boost::context::fiber;
constexpr unsigned LANES = 32;

struct Lane {
    fiber self, scheduler;
    unsigned exchanges = 0;
};
std::array<Lane, LANES> lanes;
// Two rounds, since a lane offers its next value before the later lanes have read the last.
std::array<std::array<std::uint64_t, LANES>, 2> offers;

} // namespace

const std::uint64_t* exchange(std::uint64_t value) {
    Lane& lane = lanes[threadIdx.x];
    auto& round = offers[lane.exchanges++ % 2];
    round[threadIdx.x] = value;
    lane.scheduler = std::move(lane.scheduler).resume();
    return round.data();
}

void run_warps(int warps, const std::function<void()>& kernel) {
    static boost::context::pooled_fixedsize_stack stacks(1 << 18);
    gridDim.x = warps;
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
        for (Lane& lane : lanes) {
            lane.exchanges = 0;
            lane.self = fiber(std::allocator_arg, stacks, [&](fiber&& scheduler) {
                lane.scheduler = std::move(scheduler);
                kernel();
                return std::move(lane.scheduler);
            });
        }
        while (lanes[0].self) {
            for (threadIdx.x = 0; threadIdx.x < LANES; threadIdx.x++) {
                Lane& lane = lanes[threadIdx.x];
                lane.self = std::move(lane.self).resume();
                if (lane.exchanges != lanes[0].exchanges) {
                    throw std::logic_error("the lanes of a warp took different branches");
                }
            }
        }
    }
}

int start_device(bool /*searches*/) { return 1; }

void* allocate_zeroed(std::size_t bytes) {
    void* memory = std::calloc(bytes + 1, 1);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void release(void* memory) { std::free(memory); }
void copy_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
