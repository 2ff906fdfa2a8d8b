#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>

#include "commands.h"

int main(int count, char** arguments) try {
    Options options;
    CLI::App app("Tengen's self-play and training on a GPU");
    app.require_subcommand(1)->option_defaults()->always_capture_default();
    auto* plays = app.add_subcommand("selfplay", "Play games in all five leagues");
    auto* replays =
        app.add_subcommand("replay", "Count the turns of `tengen selfplay` that this search repeats exactly");
    auto* trains = app.add_subcommand("train", "Train a net on games");
    for (auto* command : {plays, replays, trains}) {
        command->add_option("--net", options.net, "The net to start from")->required();
    }
    for (auto* command : {plays, trains}) {
        command->add_option("--out", options.out, "The file to write")
            ->required()
            ->check(CLI::NonexistentPath);
        command->add_option("--seed", options.seed,
                            "Different seeds give different games, or orders of training");
    }
    for (auto* command : {plays, replays}) {
        command->add_option("--nodes", options.nodes, "Nodes a move")->check(CLI::Range(1, 1'000'000));
        command->add_option("--warps", options.warps, "Games at once, or 0 to fill the GPU")
            ->check(CLI::Range(0, 1 << 15));
    }
    for (auto* command : {replays, trains}) {
        command->add_option("games", options.games, "Files of self-play")->required();
    }
    plays->add_option("--turns", options.turns, "Searches in each league, after which no game starts")
        ->check(CLI::Range(1, 10'000'000));
    trains->add_option("--positions", options.positions, "Positions to train on, counting repeats")
        ->required();
    trains->add_option("--lessons", options.lessons,
                       "A teacher's targets for the same games, in the same order");
    trains->add_option("--seconds", options.seconds, "Hurry the schedule, so that it ends within this time")
        ->check(CLI::PositiveNumber);
    trains
        ->add_option("--trust", options.trust,
                     "The teacher's share of the value's target, except in quick games")
        ->check(CLI::Range(0.0, 1.0));
    trains->add_option("--batch", options.batch, "Positions in a step, for each league that has games")
        ->check(CLI::Range(1, 1 << 20));
    trains->add_option("--rate", options.rate, "The peak learning rate")->check(CLI::Range(0.0, 1.0));
    CLI11_PARSE(app, count, arguments);

    const int warps = start_device(!*trains);
    options.warps = options.warps > 0 ? options.warps : warps;
    options.folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const auto tables = read_tables(options.folder + "/tables.bin");
    (*plays ? self_play : *replays ? replay : train)(options, tables.get());
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
