// The training loop.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "commands.h"
#include "optimiser.h"
#include "samples.h"

namespace {

constexpr double WARM_UP = 100, SNAP_FROM = 0.5;
// Of the gradient. With one, training takes twice as long.
constexpr int COPIES = 16;

void report(const char* label, const OnDevice<Loss>& on_device) {
    const Loss loss = on_device.read()[0];
    const double values = std::max(loss.values, 1.0), policies = std::max(loss.policies, 1.0),
                 swings = std::max(loss.swings, 1.0);
    std::printf("%s: value %.4f, policy %.4f, swing %.4f, draw %.4f\n", label, loss.value / values,
                loss.policy / policies, loss.swing / swings, loss.draw / values);
}

struct Trainer {
    const Options& options;
    const RuleTables* tables;
    OnDevice<Weights> weights = read_net(options.net), gradient{};
    OnDevice<Composed> net{}, gradients{COPIES};

    // Adds to the loss, and to as many `copies` of the composed net's gradient.
    void run(const Dataset& dataset, Samples& samples, u64 count, int copies, Loss* loss) const {
        const League& league = samples.league;
        const Lesson* lessons = copies > 0 && dataset.lessons.size() > 0 ? dataset.lessons.get() : nullptr;
        compose(league.composition(tables, weights.get(), net.get(), 1));
        league.launch(int(count),
                      BatchJob{&tables[league.rule], net.get(), gradients.get(), copies, dataset.words.get(),
                               samples.on_device.get(), lessons, samples.next, samples.stride,
                               samples.on_device.size(), league.rule, loss});
        samples.next = (samples.next + count * samples.stride) % samples.on_device.size();
    }

    // Finds a step's gradient, and returns how many samples it took. Each league has its share of them.
    u64 find_gradient(Dataset& dataset, Loss* loss) const {
        const u64 total = count(dataset.training), wanted = dataset.training.size() * options.batch;
        u64 taken = 0;
        for (Samples& samples : dataset.training) {
            const u64 share = (wanted * samples.on_device.size() + total - 1) / total;
            run(dataset, samples, share, COPIES, loss);
            distribute(samples.league.composition(tables, gradient.get(), gradients.get(), COPIES));
            taken += share;
        }
        return taken;
    }

    void fit(Dataset& dataset) const {
        Optimiser optimiser(weights.get(), gradient.get());
        const OnDevice<Loss> loss;
        const auto start = std::chrono::steady_clock::now();
        std::chrono::duration<double> time{};
        u64 seen = 0;
        for (int step = 1; seen < options.positions && time.count() < options.seconds; step++) {
            const double done =
                std::max(double(seen) / double(options.positions), time.count() / options.seconds);
            seen += find_gradient(dataset, loss.get());
            optimiser.step(
                float(options.rate * std::min(step / WARM_UP, 1.0) * (1 + std::cos(M_PI * done)) / 2));
            if (done > SNAP_FROM) {
                for (const Samples& samples : dataset.training) {
                    snap_empty_line(samples.league.composition(tables, weights.get(), nullptr, 0));
                }
            }
            time = std::chrono::steady_clock::now() - start;
        }
        report("training", loss);
        std::printf("%lu positions in %.1f s\n", seen, time.count());
    }

    void validate(const char* label, Dataset& dataset) const {
        const OnDevice<Loss> loss;
        for (Samples& samples : dataset.validation) {
            run(dataset, samples, samples.on_device.size(), 0, loss.get());
        }
        report(label, loss);
    }
};

Dataset read_dataset(const Options& options, const RuleTables* tables) {
    const Games games = read_games(options.games);
    const auto lessons =
        options.lessons.empty() ? std::vector<Lesson>() : read_lessons(options.lessons, games);
    return {games, lessons, options.trust, tables, options.seed};
}

} // namespace

void train(const Options& options, const RuleTables* tables) {
    const Trainer trainer = {options, tables};
    Dataset dataset = read_dataset(options, tables);
    if (dataset.training.empty()) {
        throw std::runtime_error("there are no positions to train on");
    }
    trainer.validate("held out, before", dataset);
    if (!options.lessons.empty()) {
        std::printf("held out, the teacher: value %.4f\n", dataset.teacher_loss);
    }
    std::printf("%lu positions to train on, and %lu to validate on\n", count(dataset.training),
                count(dataset.validation));
    trainer.fit(dataset);
    trainer.validate("held out, after", dataset);
    write_net(options.out, trainer.weights);
}
