// What the program can do. main.cpp describes each option.
#pragma once

#include "files.h"

struct Options {
    // Where the build left the engine's tables and books.
    std::string folder;
    std::string net, out, lessons;
    std::vector<std::string> games;
    int nodes = 1500, warps = 0;
    u32 seed = 0, turns = 1'000'000;
    u64 positions = 0;
    int batch = 2800;
    float rate = 0.001F, trust = 0.75F;
    double seconds = 1e9;
};

void self_play(const Options& options, const RuleTables* tables);
void replay(const Options& options, const RuleTables* tables);
void train(const Options& options, const RuleTables* tables);
