// Nets and games, as docs/formats.md lays them out, and the tables that tools/gpu_export.rs writes.
#pragma once

#include <string>
#include <vector>

#include "leagues.h"

OnDevice<RuleTables> read_tables(const std::string& path);

OnDevice<Weights> read_net(const std::string& path);
void write_net(const std::string& path, const OnDevice<Weights>& weights);

struct Games {
    std::vector<u16> words;
    // By league, the words at which its games start, and how many turns come before each.
    std::array<std::vector<u32>, LEAGUES.size()> starts, turns_before;
    u32 turn_count = 0;

    const GameHeader& header(u32 start) const { return *reinterpret_cast<const GameHeader*>(&words[start]); }
    const Turn* turns(u32 start) const {
        return reinterpret_cast<const Turn*>(words.data() + start + HEADER_WORDS + header(start).opening);
    }
};

Games read_games(const std::vector<std::string>& paths);
std::vector<Lesson> read_lessons(const std::string& path, const Games& games);
void write_games(const std::string& path, const std::vector<u16>& words);
