// The rules and sizes that the net is trained for.
#pragma once

#include <array>

#include "../shared.h"
#include "memory.h"

struct League {
    const char* name;
    Rule rule;
    u8 rule_code, side;
    // Of black and of white.
    int buckets[2];

    ComposeJob composition(const RuleTables* tables, Weights* weights, Composed* composed, int copies) const {
        return {&tables[rule], weights, composed, copies, {buckets[0], buckets[1]}};
    }

    u64 search_bytes() const { return side == 15 ? ::search_bytes<15>() : ::search_bytes<20>(); }

    template <class Job> void launch(int warps, const Job& job) const {
        side == 15 ? ::launch<15>(warps, job) : ::launch<20>(warps, job);
    }
};

constexpr std::array<League, 5> LEAGUES = {{
    {"freestyle:15", FREESTYLE, 0, 15, {0, 0}},
    {"freestyle:20", FREESTYLE, 0, 20, {0, 0}},
    {"standard:15", STANDARD, 1, 15, {1, 1}},
    {"renju:15", RENJU, 4, 15, {3, 4}},
    {"caro:15", CARO, 9, 15, {2, 2}},
}};
