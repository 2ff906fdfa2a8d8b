// A net's shape, and where each of its parameters lies. The build defines the three widths.
#pragma once

// A pattern is a shape, straight or diagonal.
constexpr int SHAPES = 22143, SLANTS = 2, PATTERNS = SLANTS * SHAPES;
constexpr int WINDOW_ROWS = SLANTS * 3 << 10, CLASS_ROWS = SLANTS * 3 * 11 * 11, BUCKETS = 5;

// A group has eight values from each side's view. A pattern's groups are its forks, what it adds to
// links across its line, and what it adds along it. A point's are its forks, pairs and links.
constexpr int HALF = 8, CHANNELS = 2 * HALF;
constexpr int WIDTHS[] = {POINT_WIDTH, FIRST_WIDTH, SECOND_WIDTH}, TRUNKS = WIDTHS[0] / 32;
constexpr int FORK_GROUPS = 2 * TRUNKS, LINK_GROUPS = TRUNKS, GROUPS = FORK_GROUPS + 2 * LINK_GROUPS;
constexpr int ACROSS = FORK_GROUPS, ALONG = ACROSS + LINK_GROUPS, PAIRS = ACROSS, LINKS = ALONG;
constexpr int VIEW = GROUPS * HALF, POOL = 2 * VIEW;
constexpr int FIRST = WIDTHS[1], SECOND = WIDTHS[2], OUTPUTS = 4;
enum Output : unsigned char { VALUE, FALL, RISE, DRAWN };
enum Focus : unsigned char { LAST_MOVE, MOVE_BEFORE, OWN_FOURS, ENEMY_FOURS, DEFENCES, FOCI };
// The first layer takes the peaks of each focus, and then the pool.
constexpr int POOLED = FOCI, INPUTS = FOCI + 1;
constexpr float CLIP = 4, POOL_SCALE = 1.0F / 16;
constexpr int POINT_ONE = 128, ACTIVATION_ONE = 512, WEIGHT_ONE = 2048;
constexpr int VALUE_UNIT = 200, POLICY_UNIT = 128;

// The dense layers. Each has a row for each input, and then its bias.
struct Head {
    float first[INPUTS][POOL + 1][FIRST];
    float second[FIRST + 1][SECOND];
    // A row of weights for each output, and a row of their biases.
    float evaluation[OUTPUTS + 1][SECOND];
    float query[2][FIRST + 1][VIEW];
};

struct Block {
    float classes[CLASS_ROWS][VIEW];
    Head head;
};

struct Weights {
    // The patterns' own rows, and then the windows'.
    float rows[SHAPES + WINDOW_ROWS][VIEW];
    Block shared, buckets[BUCKETS];
};
constexpr int WEIGHTS = sizeof(Weights) / sizeof(float);

// One rule's share of the weights, added up.
struct Composed {
    struct alignas(16) Pattern {
        float values[CHANNELS][GROUPS];
    } patterns[PATTERNS];
    // By the colour to move.
    Head heads[2];
};

// The same in integers, with the layers' inputs and outputs in a board's order: by group, black first.
struct Compiled {
    // Two channels of each group. `ALONG` is stored less `ACROSS`.
    struct alignas(16) Slice {
        unsigned groups[GROUPS];
    } patterns[PATTERNS][CHANNELS / 2];

    template <int ROWS, int COUNT> struct Layer {
        short weights[ROWS][COUNT];
        int bias[COUNT];
    };
    struct Head {
        Layer<POOL, FIRST> first[INPUTS];
        Layer<FIRST, SECOND> second;
        Layer<SECOND, OUTPUTS> evaluation;
        Layer<FIRST, POOL> query;
    } heads[2];
};
