// The training loop, and the samples' targets.

#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <stdexcept>

#include "commands.h"

namespace {

constexpr float LAMBDA = 0.7F, WARM_UP = 100;
// Of the gradient. With one, training takes twice as long.
constexpr int COPIES = 16;
constexpr u32 VALIDATION_SHARE = 47;

void add_samples(const Games& games, u32 start, u32 turns_before, std::vector<Sample>& samples) {
    const GameHeader& header = games.header(start);
    const int last_winner = BLACK_WINS + (header.opening + header.turns) % 2;
    float next = header.outcome == DRAW ? 0.5F : float(header.outcome == last_winner);
    for (u32 number = header.turns; number-- > 0;) {
        const Turn& turn = games.turns(start)[number];
        const bool is_proven = std::abs(turn.score) >= PROVEN;
        const float win_rate =
            is_proven ? float(turn.score > 0) : 1 / (1 + std::exp(float(-turn.score) / VALUE_UNIT));
        const float lambda = turn.played == turn.best && !is_proven ? LAMBDA : 0;
        next = (1 - lambda) * win_rate + lambda * (1 - next);
        samples.push_back({start, number, next, turns_before + number});
    }
}

// One league's samples, which a stride that shares no factor with their count visits in a scattered order.
struct Samples {
    const League& league;
    OnDevice<Sample> on_device;
    u64 count, next, stride;

    Samples(const League& league, const std::vector<Sample>& samples, std::mt19937_64& random)
        : league(league), on_device(samples), count(samples.size()), next(random() % count),
          stride(u64(0.618 * double(count))) {
        while (std::gcd(stride, count) != 1) {
            stride++;
        }
    }
};

struct Trainer {
    const Options& options;
    const RuleTables* tables;
    OnDevice<u16> words;
    OnDevice<Lesson> lessons;
    OnDevice<Weights> weights = read_net(options.net), gradient{}, momentum{}, variance{};
    OnDevice<Composed> net{}, gradients{COPIES};

    // Adds to the loss, and to as many `copies` of the composed net's gradient. Validation goes by the games'
    // own targets.
    void run(Samples& samples, u64 count, int copies, Loss* loss) const {
        const League& league = samples.league;
        const Lesson* taught = copies > 0 && !options.lessons.empty() ? lessons.get() : nullptr;
        compose(league.composition(tables, weights.get(), net.get(), 1));
        league.launch(int(count), BatchJob{&tables[league.rule], net.get(), gradients.get(), copies,
                                           words.get(), samples.on_device.get(), taught, samples.next,
                                           samples.stride, samples.count, league.rule, loss});
        samples.next = (samples.next + count * samples.stride) % samples.count;
    }

    void fit(std::vector<Samples>& leagues, Loss* loss) const {
        const u64 step_size = leagues.size() * options.batch,
                  steps = (options.positions + step_size - 1) / step_size;
        for (u64 number = 1; number <= steps; number++) {
            for (Samples& samples : leagues) {
                run(samples, options.batch, COPIES, loss);
                distribute(samples.league.composition(tables, gradient.get(), gradients.get(), COPIES));
            }
            const auto done = float(number);
            const float cosine = (1 + std::cos(float(M_PI) * (done - 1) / float(steps))) / 2;
            const float correction = std::sqrt(1 - std::pow(0.999F, done)) / (1 - std::pow(0.9F, done));
            step({weights.get(), gradient.get(), momentum.get(), variance.get(),
                  options.rate * std::min(done / WARM_UP, 1.0F) * cosine, correction});
        }
    }

    void validate(const char* label, std::vector<Samples>& leagues) const {
        const OnDevice<Loss> loss;
        for (Samples& samples : leagues) {
            run(samples, samples.count, 0, loss.get());
        }
        report(label, loss);
    }

    static void report(const char* label, const OnDevice<Loss>& on_device) {
        const Loss loss = on_device.read()[0];
        const double values = std::max(loss.values, 1.0), policies = std::max(loss.policies, 1.0);
        std::printf("%s: value %.4f, policy %.4f, swing %.4f\n", label, loss.value / values,
                    loss.policy / policies, loss.swing / values);
    }
};

} // namespace

void train(const Options& options, const RuleTables* tables) {
    const Games games = read_games(options.games);
    const auto lessons =
        options.lessons.empty() ? std::vector<Lesson>() : read_lessons(options.lessons, games);
    std::mt19937_64 random(options.seed);
    std::array<std::vector<Samples>, 2> parts;
    for (std::size_t number = 0; number < LEAGUES.size(); number++) {
        std::array<std::vector<Sample>, 2> samples;
        for (std::size_t game = 0; game < games.starts[number].size(); game++) {
            const u32 start = games.starts[number][game], before = games.turns_before[number][game];
            const u16* name = games.header(start).number;
            const bool is_held_out =
                (name[0] | u32(name[1]) << 16) % VALIDATION_SHARE == VALIDATION_SHARE - 1;
            if (!is_held_out || before >= lessons.size() || lessons[before].is_deep != 0) {
                add_samples(games, start, before, samples[std::size_t(is_held_out)]);
            }
        }
        for (std::size_t part = 0; part < parts.size(); part++) {
            if (!samples[part].empty()) {
                parts[part].emplace_back(LEAGUES[number], samples[part], random);
            }
        }
    }
    auto& [training, validation] = parts;
    if (training.empty()) {
        throw std::runtime_error("there are no positions to train on");
    }
    const Trainer trainer = {options, tables, OnDevice<u16>(games.words), OnDevice<Lesson>(lessons)};
    trainer.validate("held out, before", validation);
    const OnDevice<Loss> loss;
    trainer.fit(training, loss.get());
    Trainer::report("training", loss);
    trainer.validate("held out, after", validation);
    write_net(options.out, trainer.weights);
}
