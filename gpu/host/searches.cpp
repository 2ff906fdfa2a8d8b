// The commands that search: self-play, and the replay of the engine's games.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "commands.h"

namespace {

short quantise(float value, int one) {
    return short(std::clamp<float>(value * float(one) + std::copysign(0.5F, value), INT16_MIN, INT16_MAX));
}

// `weight(input, output)` gives the bias for the input after the last.
template <int INPUTS, int COUNT, class Weight>
void quantise(Compiled::Layer<INPUTS, COUNT>& layer, Weight weight) {
    for (int output = 0; output < COUNT; output++) {
        for (int input = 0; input < INPUTS; input++) {
            layer.weights[input][output] = quantise(weight(input, output), WEIGHT_ONE);
        }
        layer.bias[output] = int(weight(INPUTS, output) * ACTIVATION_ONE * WEIGHT_ONE);
    }
}

void quantise(Compiled::Head& compiled, const Head& head, int mover) {
    const auto view = [=](int on_board) { return on_board / HALF % 2 ^ mover; };
    const auto column = [](int on_board) { return on_board / CHANNELS * HALF + on_board % HALF; };
    quantise(compiled.first,
             [&](int in, int out) { return head.first[in < POOL ? view(in) * VIEW + column(in) : in][out]; });
    quantise(compiled.second, [&](int in, int out) { return head.second[in][out]; });
    quantise(compiled.evaluation, [&](int in, int out) {
        return in < SECOND ? head.evaluation[out][in] : head.evaluation[OUTPUTS][out];
    });
    quantise(compiled.query, [&](int in, int out) { return head.query[view(out)][in][column(out)]; });
}

OnDevice<Compiled> compile(const OnDevice<Weights>& weights, const League& league, const RuleTables* tables) {
    const OnDevice<Composed> on_device;
    compose(league.composition(tables, weights.get(), on_device.get(), 1));
    const std::vector<Composed> composed = on_device.read();
    std::vector<Compiled> compiled(1);
    for (int index = 0; index < PATTERNS * CHANNELS; index++) {
        const int pattern = index / CHANNELS, channel = index % CHANNELS;
        const float* values = composed[0].patterns[pattern].values[channel];
        for (int group = 0; group < GROUPS; group++) {
            const int less = group >= ALONG ? quantise(values[group - LINK_GROUPS], POINT_ONE) : 0;
            const u32 bits = u16(quantise(values[group], POINT_ONE) - less);
            compiled[0].patterns[pattern][channel / 2].groups[group] |= bits << 16 * (channel % 2);
        }
    }
    for (const int mover : {BLACK, WHITE}) {
        quantise(compiled[0].heads[mover], composed[0].heads[mover], mover);
    }
    return OnDevice<Compiled>(compiled);
}

// Calls `each` with every league's number, and what its searches need.
template <class Each> void for_leagues(const Options& options, const RuleTables* tables, Each each) {
    const OnDevice<Weights> weights = read_net(options.net);
    for (std::size_t number = 0; number < LEAGUES.size(); number++) {
        const League& league = LEAGUES[number];
        const OnDevice<Compiled> net = compile(weights, league, tables);
        const OnDevice<u8> memory(league.search_bytes() * options.warps);
        each(number, SearchJob{&tables[league.rule], net.get(), memory.get(), league.rule, options.nodes});
    }
}

} // namespace

void self_play(const Options& options, const RuleTables* tables) {
    // Several times what ordinary games need.
    const u32 room = 16 * options.turns + 512 * options.warps;
    const OnDevice<u16> words(room);
    std::vector<u16> games;
    for_leagues(options, tables, [&](std::size_t number, const SearchJob& search) {
        const League& league = LEAGUES[number];
        const OnDevice<SelfPlayJob::Counts> on_device;
        const auto start = std::chrono::steady_clock::now();
        league.launch(options.warps, SelfPlayJob{search, u64(options.seed) << 8 | number, league.rule_code,
                                                 options.turns, on_device.get(), words.get(), room});
        const auto counts = on_device.read()[0];
        if (counts.words > room) {
            throw std::runtime_error("the games were too short to fit: does the net play sensibly?");
        }
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        const std::vector<u16> played = words.read(counts.words);
        games.insert(games.end(), played.begin(), played.end());
        std::printf("%s: %u games, %u searches, %llu nodes in %.1f s\n", league.name, counts.games,
                    counts.turns, counts.nodes, time.count());
    });
    write_games(options.out, games);
}

void replay(const Options& options, const RuleTables* tables) {
    const Games games = read_games(options.games);
    const OnDevice<u16> words(games.words);
    const OnDevice<ReplayJob::Counts> on_device;
    for_leagues(options, tables, [&](std::size_t number, const SearchJob& search) {
        const OnDevice<u32> starts(games.starts[number]);
        LEAGUES[number].launch(options.warps, ReplayJob{search, words.get(), starts.get(),
                                                        u32(games.starts[number].size()), on_device.get()});
        // Waits for the kernel, whose memory is about to be freed.
        on_device.read();
    });
    const auto counts = on_device.read()[0];
    std::printf("%u of %u turns agree\n", counts.agreements, counts.turns);
}
