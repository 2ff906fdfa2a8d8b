#include "samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace {

constexpr float LAMBDA = 0.85F;
constexpr u32 VALIDATION_SHARE = 47;
// One sample in this many is shown as a search's root is, and another as its children are.
constexpr u32 ROOT_SHARE = 25;

// A sample for every turn of a league's games that are held out, or of the others.
std::vector<Sample> all_turns(const Games& games, std::size_t league, bool are_held_out) {
    std::vector<Sample> samples;
    u32 stones = 0;
    for (std::size_t game = 0; game < games.starts[league].size(); game++) {
        const u32 start = games.starts[league][game];
        const GameHeader& header = games.header(start);
        const u32 name = header.number[0] | u32(header.number[1]) << 16;
        if ((name % VALIDATION_SHARE == VALIDATION_SHARE - 1) != are_held_out) {
            continue;
        }
        stones += 1 + header.opening;
        const int last_winner = BLACK_WINS + (header.opening + header.turns) % 2;
        float next = header.outcome == DRAW ? 0.5F : float(header.outcome == last_winner);
        for (u16 number = header.turns; number-- > 0;) {
            const Turn& turn = games.turns(start)[number];
            const bool is_proven = std::abs(turn.score) >= PROVEN;
            const float win_rate =
                is_proven ? float(turn.score > 0) : 1 / (1 + std::exp(float(-turn.score) / VALUE_UNIT));
            const float lambda = turn.played == turn.best && !is_proven ? LAMBDA : 0;
            next = (1 - lambda) * win_rate + lambda * (1 - next);
            const auto known_moves = u8(std::min((stones + number) % ROOT_SHARE, 2U));
            samples.push_back({start, number, known_moves, Sample::ORDINARY, next,
                               games.turns_before[league][game] + number});
        }
        stones += header.turns;
    }
    return samples;
}

void drop(std::vector<Sample>& samples, Sample::Kind kind) {
    const auto is_dropped = [=](const Sample& sample) { return sample.kind == kind; };
    samples.erase(std::remove_if(samples.begin(), samples.end(), is_dropped), samples.end());
}

float value_of(const Lesson& lesson) { return (float(lesson.value) + 0.5F) / (1 << 16); }

// The teacher's value replaces a quick game's, and is blended with an ordinary one's.
void teach(std::vector<Sample>& samples, const std::vector<Lesson>& lessons, float trust) {
    for (Sample& sample : samples) {
        const Lesson& lesson = lessons[sample.lesson];
        sample.kind = lesson.is_quick != 0 ? Sample::QUICK : Sample::ORDINARY;
        sample.value += (lesson.is_quick != 0 ? 1 : trust) * (value_of(lesson) - sample.value);
    }
}

double value_loss(const std::vector<Sample>& samples, const std::vector<Lesson>& lessons) {
    return std::accumulate(samples.begin(), samples.end(), 0.0, [&](double sum, const Sample& sample) {
        const float value = value_of(lessons[sample.lesson]);
        return sum - sample.value * std::log(value) - (1 - sample.value) * std::log1p(-value);
    });
}

Samples scattered(const League& league, const std::vector<Sample>& samples, std::mt19937_64& random) {
    auto stride = u64(0.618 * double(samples.size()));
    while (std::gcd(stride, samples.size()) != 1) {
        stride++;
    }
    return {league, OnDevice<Sample>(samples), random() % samples.size(), stride};
}

} // namespace

Dataset::Dataset(const Games& games, const std::vector<Lesson>& lessons, float trust,
                 const RuleTables* tables, u32 seed)
    : words(games.words), lessons(lessons) {
    std::mt19937_64 random(seed);
    for (std::size_t number = 0; number < LEAGUES.size(); number++) {
        const League& league = LEAGUES[number];
        for (const bool are_held_out : {false, true}) {
            std::vector<Sample> samples = all_turns(games, number, are_held_out);
            if (!samples.empty()) {
                const OnDevice<Sample> sifted(samples);
                league.launch(int(samples.size()),
                              SiftJob{&tables[league.rule], league.rule, words.get(), sifted.get()});
                samples = sifted.read();
                drop(samples, Sample::SETTLED);
            }
            if (!lessons.empty()) {
                // Validation goes by the ordinary games' own targets.
                teach(samples, lessons, are_held_out ? 0 : trust);
                if (are_held_out) {
                    drop(samples, Sample::QUICK);
                    teacher_loss += value_loss(samples, lessons);
                }
            }
            if (!samples.empty()) {
                (are_held_out ? validation : training).push_back(scattered(league, samples, random));
            }
        }
    }
    teacher_loss /= std::max(double(count(validation)), 1.0);
}

u64 count(const std::vector<Samples>& leagues) {
    return std::accumulate(leagues.begin(), leagues.end(), u64(0),
                           [](u64 sum, const Samples& samples) { return sum + samples.on_device.size(); });
}
