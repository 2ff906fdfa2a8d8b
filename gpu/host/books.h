// The openings that matches are played from, which no game for training may have.
#pragma once

#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

#include "../shared.h"

class Books {
  public:
    // tools/gpu_export.rs writes a line for each opening in each orientation: the board's side, and the
    // points.
    explicit Books(const std::string& path) {
        std::ifstream file(path);
        int side = 0;
        for (std::string line; file >> side && std::getline(file, line);) {
            std::istringstream points(line);
            openings.insert(stones(side, std::istream_iterator<u16>(points), {}));
        }
        if (openings.empty()) {
            throw std::runtime_error("cannot use " + path + ": it has no openings");
        }
    }

    // The header must be followed by its opening.
    bool contain(const GameHeader& header) const {
        const u16* points = reinterpret_cast<const u16*>(&header) + HEADER_WORDS;
        return openings.count(stones(header.width, points, points + header.opening)) > 0;
    }

  private:
    // The side, and each stone's point and colour.
    using Position = std::pair<int, std::set<std::pair<u16, bool>>>;

    template <class Iterator> static Position stones(int side, Iterator point, Iterator end) {
        Position position = {side, {}};
        for (bool is_black = true; point != end; ++point, is_black = !is_black) {
            position.second.emplace(*point, is_black);
        }
        return position;
    }

    std::set<Position> openings;
};
