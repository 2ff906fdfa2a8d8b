// The commands that search: self-play, and the replay of the engine's games.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "books.h"
#include "commands.h"

namespace {

short quantise(float value, int one) {
    return short(std::clamp<float>(value * float(one) + std::copysign(0.5F, value), INT16_MIN, INT16_MAX));
}

// `weight(input, output)` gives the bias for the input after the last.
template <int ROWS, int COUNT, class Weight>
void quantise(Compiled::Layer<ROWS, COUNT>& layer, Weight weight) {
    for (int output = 0; output < COUNT; output++) {
        for (int input = 0; input < ROWS; input++) {
            layer.weights[input][output] = quantise(weight(input, output), WEIGHT_ONE);
        }
        layer.bias[output] = int(weight(ROWS, output) * ACTIVATION_ONE * WEIGHT_ONE);
    }
}

void quantise(Compiled::Head& compiled, const Head& head, int mover) {
    const auto view = [=](int on_board) { return on_board / HALF % 2 ^ mover; };
    const auto column = [](int on_board) { return on_board / CHANNELS * HALF + on_board % HALF; };
    for (int input = 0; input < INPUTS; input++) {
        quantise(compiled.first[input], [&](int in, int out) {
            return head.first[input][in < POOL ? view(in) * VIEW + column(in) : in][out];
        });
    }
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

// What one league's searches need.
struct Searches {
    const League& league;
    OnDevice<Compiled> net;
    OnDevice<u8> memory;
    SearchJob job;

    Searches(const League& league, const OnDevice<Weights>& weights, const Options& options,
             const RuleTables* tables)
        : league(league), net(compile(weights, league, tables)),
          memory(league.search_bytes() * options.warps), job{&tables[league.rule], net.get(), memory.get(),
                                                             league.rule, options.nodes} {}
};

struct Play {
    Searches searches;
    OnDevice<u16> words;
    OnDevice<SelfPlayJob::Counts> counts{};

    // Waits for the games, and adds those that do not start from a book.
    void collect(const Books& books, std::vector<u16>& games) const {
        const auto done = counts.read()[0];
        if (done.words > words.size()) {
            throw std::runtime_error("the games were too short to fit: does the net play sensibly?");
        }
        const std::vector<u16> played = words.read(done.words);
        for (const u16* game = played.data(); game < played.data() + played.size();) {
            const auto& header = *reinterpret_cast<const GameHeader*>(game);
            const u16* end = game + length_of(header);
            if (!books.contain(header)) {
                games.insert(games.end(), game, end);
            }
            game = end;
        }
        std::printf("%s: %u games, %u searches, %llu nodes\n", searches.league.name, done.games, done.turns,
                    done.nodes);
    }
};

} // namespace

void self_play(const Options& options, const RuleTables* tables) {
    const Books books(options.folder + "/books.txt");
    const OnDevice<Weights> weights = read_net(options.net);
    // Several times what ordinary games need.
    const u32 room = 16 * options.turns + 1024 * options.warps;
    std::vector<Play> plays;
    plays.reserve(LEAGUES.size());
    for (const League& league : LEAGUES) {
        plays.push_back({Searches(league, weights, options, tables), OnDevice<u16>(room)});
    }
    const auto start = std::chrono::steady_clock::now();
    // Caro goes first, so that its long games end while the others keep the GPU busy.
    for (std::size_t number = plays.size(); number-- > 0;) {
        const auto& [searches, words, counts] = plays[number];
        searches.league.launch(options.warps, SelfPlayJob{searches.job, u64(options.seed) << 8 | number,
                                                          searches.league.rule_code, options.turns,
                                                          counts.get(), words.get(), room});
    }
    std::vector<u16> games;
    for (const Play& play : plays) {
        play.collect(books, games);
    }
    std::printf("in %.1f s\n",
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    write_games(options.out, games);
}

void replay(const Options& options, const RuleTables* tables) {
    const Games games = read_games(options.games);
    const OnDevice<u16> words(games.words);
    const OnDevice<Weights> weights = read_net(options.net);
    const OnDevice<ReplayJob::Counts> on_device;
    for (std::size_t number = 0; number < LEAGUES.size(); number++) {
        const Searches searches(LEAGUES[number], weights, options, tables);
        const OnDevice<u32> starts(games.starts[number]);
        searches.league.launch(options.warps, ReplayJob{searches.job, words.get(), starts.get(),
                                                        u32(starts.size()), on_device.get()});
        // Waits for the kernel, whose memory is about to be freed.
        on_device.read();
    }
    const auto counts = on_device.read()[0];
    std::printf("%u of %u turns agree\n", counts.agreements, counts.turns);
    std::printf("the net's outputs add up to %u\n", counts.evaluations);
}
