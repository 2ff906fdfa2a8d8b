// A stored game, read where it lies.
#pragma once

#include "geometry.h"

namespace {

struct Record {
    const GameHeader& header;
    const u16* opening = reinterpret_cast<const u16*>(&header) + HEADER_WORDS;
    const Turn* turns = reinterpret_cast<const Turn*>(opening + header.opening);

    __device__ Point move(int stone) const {
        return from_word(stone < header.opening ? opening[stone] : turns[stone - header.opening].played);
    }
};

} // namespace
