// Games, turned into positions with targets, as in src/train/dataset.rs.
#pragma once

#include "files.h"

// One league's samples, which a stride that shares no factor with their count visits in a scattered order.
struct Samples {
    const League& league;
    OnDevice<Sample> on_device;
    u64 next, stride;
};

struct Dataset {
    OnDevice<u16> words;
    // None, if there is no teacher.
    OnDevice<Lesson> lessons;
    std::vector<Samples> training, validation;
    // The teacher's own value loss on the validation samples.
    double teacher_loss = 0;

    // `trust` is the teacher's share of an ordinary game's value targets.
    Dataset(const Games& games, const std::vector<Lesson>& lessons, float trust, const RuleTables* tables,
            u32 seed);
};

u64 count(const std::vector<Samples>& leagues);
