// What the host and the kernels hand each other.
#pragma once

#include <cstdint>

#include "shape.h"

#ifdef __CUDACC__
#define HOST_AND_DEVICE __host__ __device__
#else
#define HOST_AND_DEVICE
#endif

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

enum Rule : u8 { FREESTYLE, STANDARD, RENJU, CARO, RULES };
enum Color : u8 { BLACK, WHITE };
enum Outcome : u8 { DRAW, BLACK_WINS, WHITE_WINS };

struct RuleTables {
    // By the five squares on each side of a point: its shape if it is empty, and then in the
    // upper half black's class and white's, at four bits each.
    u32 lines[1 << 20];
    // The rows that add up to each side's view of a pattern.
    struct Recipe {
        u16 rows[6], class_row, is_bare;
    } recipes[PATTERNS][2];
};

// A game as a .games file has it: this, the opening's points, and the turns. A point is x + 256 y.
struct GameHeader {
    u16 seed[4], number[4];
    u8 rule_code, width, height, outcome;
    u16 opening, turns;
};
constexpr int HEADER_WORDS = sizeof(GameHeader) / 2;

// The words that a game takes, with its header.
HOST_AND_DEVICE inline u32 length_of(const GameHeader& header) {
    return HEADER_WORDS + header.opening + 3 * header.turns;
}

struct Turn {
    u16 played, best;
    short score;
};

constexpr int FIVE = 30000, PROVEN = FIVE - 1000;

struct SearchJob {
    const RuleTables* tables;
    const Compiled* net;
    // `search_bytes()` for each warp.
    u8* memory;
    Rule rule;
    int nodes;
};

struct SelfPlayJob {
    SearchJob search;
    u64 seed;
    u8 rule_code;
    u32 turns_wanted;
    struct Counts {
        u32 games, turns, words;
        unsigned long long nodes;
    } * counts;
    u16* words;
    // The length of `words`. Games that do not fit are counted, but not stored.
    u32 room;
};

// Searches recorded games again, to count the turns on which the result is the same.
struct ReplayJob {
    SearchJob search;
    const u16* words;
    const u32* starts;
    u32 games;
    struct Counts {
        u32 turns, agreements;
        // The size of every value, fall and rise that the net gives in the games.
        u32 evaluations;
    } * counts;
};

struct Sample {
    // The search settles a four or a VCF without the net. A quick game's scores and result teach nothing.
    enum Kind : u8 { SETTLED, QUICK, ORDINARY };

    // The word at which the game starts.
    u32 game;
    u16 turn;
    // How many of its last two moves the net may see.
    u8 known_moves;
    Kind kind;
    // The expected result for the mover.
    float value;
    // The turn's place among all that were read.
    u32 lesson;
};

// Marks the samples that are `SETTLED`.
struct SiftJob {
    const RuleTables* tables;
    Rule rule;
    const u16* words;
    Sample* samples;
};

// What the teacher makes of a turn. A fraction is of the most that its bits can hold.
struct Lesson {
    struct Move {
        u16 point, share;
    } moves[31];
    u16 is_quick : 1, draw : 15, value;
};

struct Loss {
    double value, policy, swing, draw, values, policies, swings;
};

struct BatchJob {
    const RuleTables* tables;
    const Composed* net;
    // Copies for the warps to share out, since they all add to the commonest patterns. None, for the loss
    // alone.
    Composed* gradients;
    int copies;
    const u16* words;
    const Sample* samples;
    // None, for the games' own targets.
    const Lesson* lessons;
    // Warp w takes sample (first + w * stride) % count.
    u64 first, stride, count;
    Rule rule;
    Loss* loss;
};

struct ComposeJob {
    const RuleTables* tables;
    Weights* weights;
    Composed* composed;
    int copies;
    // Of each colour.
    int buckets[2];
};

constexpr float MOMENTUM_KEPT = 0.9F, VARIANCE_KEPT = 0.99F;

// One row of a product of two matrices.
struct RowProduct {
    const float *left, *right;
    float* out;
    int terms, columns;
    // From one term to the next on each side, and from one column to the next on the right.
    int left_step, right_step, column_step;
};

struct ProductJob {
    const RowProduct* rows;
    // The share of what `out` held that stays.
    float kept;
};

// The principal axes of some vectors. Each array is a square.
struct Axes {
    int count;
    // A row of `vectors` is an axis, and its row of `images` is that times the covariance.
    float *covariance, *vectors, *transposed, *images;
};

struct JacobiJob {
    const Axes* axes;
};

// Turns slopes into steps.
struct AdamJob {
    float *slopes, *momentum, *variance;
    float correction;
};

// Takes the steps, and clears them.
struct DescentJob {
    float *weights, *steps;
    float rate;
};

// The kernels that are compiled once for each size of board.
template <int BOARD> u64 search_bytes();
template <int BOARD> void launch(int warps, const SelfPlayJob& job);
template <int BOARD> void launch(int warps, const ReplayJob& job);
template <int BOARD> void launch(int warps, const SiftJob& job);
template <int BOARD> void launch(int warps, const BatchJob& job);

void compose(const ComposeJob& job);
// Hands the gradients in `composed` on to the `weights` that it was made of, and clears them.
void distribute(const ComposeJob& job);
// Rounds the weights of a line with nothing on it, as src/train/rounding.rs does.
void snap_empty_line(const ComposeJob& job);

void launch(int warps, const ProductJob& job);
void launch(int warps, const JacobiJob& job);
void launch(const AdamJob& job);
void launch(const DescentJob& job);
