#include "files.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace {

using namespace std::string_literals;

// Version 3 records no shape, and is always 32x32x32.
constexpr int OLDEST_NET = 3, FIRST_WITH_FOCI = 5, FIRST_WITH_DRAWS = 6, NEWEST_NET = 6;

std::string net_header(int version) {
    std::string header = "TENGENNN"s + char(version) + "\0\0\0"s;
    return header.append(reinterpret_cast<const char*>(WIDTHS), version > OLDEST_NET ? sizeof(WIDTHS) : 0);
}
std::string games_header() { return "TENGENSP\1\0\0\0"s; }

void require(bool holds, const std::string& path, const char* complaint) {
    if (!holds) {
        throw std::runtime_error("cannot use " + path + ": " + complaint);
    }
}

// What follows the header.
template <class Items = std::string> Items read_file(const std::string& path, const std::string& header) {
    std::ifstream file(path, std::ios::binary);
    require(file && std::filesystem::is_regular_file(path), path, "it is not a readable file");
    std::string start(header.size(), '\0');
    file.read(start.data(), std::streamsize(start.size()));
    require(file && start == header, path, "it is of another kind or version");
    using Item = typename Items::value_type;
    Items items((std::filesystem::file_size(path) - header.size()) / sizeof(Item), Item{});
    file.read(reinterpret_cast<char*>(items.data()), std::streamsize(items.size() * sizeof(Item)));
    require(!!file, path, "reading it failed");
    return items;
}

// An interruption leaves no part of a file under its name.
void write_file(const std::string& path, const std::string& header, const void* bytes, std::size_t count) {
    std::ofstream file(path + ".part", std::ios::binary);
    file << header;
    file.write(static_cast<const char*>(bytes), std::streamsize(count)).flush();
    require(!!file, path, "writing it failed");
    std::filesystem::rename(path + ".part", path);
}

// A net file has rows of 32 values, each with a scale. The patterns' own rows are in bytes.
constexpr int ROW = 32;
constexpr std::size_t COARSE_ROWS = std::size_t(SHAPES) * TRUNKS;

// The file has trunks side by side, where `Weights` has all their forks and then all their links.
int column(int trunk, int place) {
    const int group = place / HALF;
    return (group < 2 ? 2 * trunk + group : group * TRUNKS + trunk) * HALF + place % HALF;
}

// The weights in the order of the file, which src/net/shape.rs describes.
std::vector<float*> in_file_order(Weights& weights, int version) {
    std::vector<float*> order;
    const auto add_strip = [&](auto& rows, auto place_of) {
        for (auto& row : rows) {
            for (int place = 0; place < ROW; place++) {
                order.push_back(&row[place_of(place)]);
            }
        }
    };
    const auto add_trunks = [&](auto& rows) {
        for (auto& row : rows) {
            for (int place = 0; place < VIEW; place++) {
                order.push_back(&row[column(place / ROW, place % ROW)]);
            }
        }
    };
    const auto add_first = [&](auto& layer) {
        for (int strip = 0; strip < FIRST; strip += ROW) {
            for (int index = 0; index < (POOL + 1) * ROW; index++) {
                const int input = index / ROW, view = input / ROW % 2;
                const int row = input == POOL ? POOL : view * VIEW + column(input / ROW / 2, input % ROW);
                order.push_back(&layer[row][strip + index % ROW]);
            }
        }
    };
    const int outputs = version >= FIRST_WITH_DRAWS ? OUTPUTS : int(DRAWN);
    const auto add_block = [&](Block& block) {
        add_trunks(block.classes);
        Head& head = block.head;
        add_first(head.first[POOLED]);
        for (int strip = 0; strip < SECOND; strip += ROW) {
            add_strip(head.second, [=](int place) { return strip + place; });
        }
        for (int index = 0; index < outputs * SECOND; index++) {
            order.push_back(
                &head.evaluation[index / ROW % outputs][index / ROW / outputs * ROW + index % ROW]);
        }
        for (int place = 0; place < ROW; place++) {
            order.push_back(&head.evaluation[OUTPUTS][place]);
        }
        for (int strip = 0; strip < 2 * TRUNKS; strip++) {
            add_strip(head.query[strip % 2], [=](int place) { return column(strip / 2, place); });
        }
        std::for_each_n(head.first, version >= FIRST_WITH_FOCI ? int(FOCI) : 0, add_first);
    };
    add_trunks(weights.rows);
    add_block(weights.shared);
    std::for_each(std::begin(weights.buckets), std::end(weights.buckets), add_block);
    return order;
}

template <class Integer> const char* read_row(const char* bytes, float* row) {
    float step = 0;
    std::array<Integer, ROW> steps = {};
    std::memcpy(&step, bytes, 4);
    std::memcpy(steps.data(), bytes + 4, sizeof(steps));
    std::transform(steps.begin(), steps.end(), row, [=](Integer count) { return float(count) * step; });
    return bytes + 4 + sizeof(steps);
}

template <class Integer> void write_row(std::string& bytes, const float* row) {
    const auto [least, most] = std::minmax_element(row, row + ROW);
    const float step = std::max(std::abs(*least), std::abs(*most)) / std::numeric_limits<Integer>::max();
    std::array<Integer, ROW> steps = {};
    std::transform(row, row + ROW, steps.begin(),
                   [=](float value) { return Integer(step > 0 ? std::round(value / step) : 0); });
    bytes.append(reinterpret_cast<const char*>(&step), 4);
    bytes.append(reinterpret_cast<const char*>(steps.data()), sizeof(steps));
}

bool is_sound(const Games& games, u32 start) {
    const GameHeader& header = games.header(start);
    const auto is_on_board = [&](u16 point) {
        return (point & 255) < header.width && point >> 8 < header.height;
    };
    std::bitset<std::size_t(32) * 32> taken;
    for (int stone = 0; stone < header.opening + header.turns; stone++) {
        const Turn turn = stone < header.opening ? Turn{games.words[start + HEADER_WORDS + stone], 0, 0}
                                                 : games.turns(start)[stone - header.opening];
        const std::size_t place = (turn.played >> 8) * 32 + (turn.played & 255);
        if (!is_on_board(turn.played) || !is_on_board(turn.best) || taken[place]) {
            return false;
        }
        taken.set(place);
    }
    return header.outcome <= WHITE_WINS;
}

void add_games(Games& games, const std::string& path) {
    const std::string bytes = read_file(path, games_header());
    std::size_t start = games.words.size();
    require(start + bytes.size() / 2 <= UINT32_MAX, path, "the games would pass 8 GiB");
    games.words.resize(start + bytes.size() / 2);
    std::memcpy(games.words.data() + start, bytes.data(), bytes.size() / 2 * 2);
    while (start + HEADER_WORDS <= games.words.size()) {
        const GameHeader& header = games.header(start);
        const auto* league = std::find_if(LEAGUES.begin(), LEAGUES.end(), [&](const League& known) {
            return known.rule_code == header.rule_code && known.side == header.width &&
                   known.side == header.height;
        });
        require(league != LEAGUES.end(), path, "a game is of none of the five leagues");
        require(header.opening + header.turns <= header.width * header.height, path, "a game is damaged");
        const std::size_t end = start + length_of(header);
        if (end > games.words.size()) {
            break;
        }
        require(is_sound(games, start), path, "a game is damaged");
        games.starts[league - LEAGUES.begin()].push_back(start);
        games.turns_before[league - LEAGUES.begin()].push_back(games.turn_count);
        games.turn_count += header.turns;
        start = end;
    }
    games.words.resize(start);
}

} // namespace

OnDevice<RuleTables> read_tables(const std::string& path) {
    const std::string bytes = read_file(path, "");
    require(bytes.size() == RULES * sizeof(RuleTables), path, "it is of another build");
    OnDevice<RuleTables> tables(RULES);
    copy_bytes(tables.get(), bytes.data(), bytes.size());
    return tables;
}

OnDevice<Weights> read_net(const std::string& path) {
    const std::string bytes = read_file(path, "");
    int version = VIEW + FIRST + SECOND == 3 * ROW ? OLDEST_NET : OLDEST_NET + 1;
    while (bytes.rfind(net_header(version), 0) != 0) {
        require(++version <= NEWEST_NET, path,
                "it is not a net of the SHAPE that this program was built for");
    }
    const std::string header = net_header(version);
    std::vector<Weights> weights(1);
    const std::vector<float*> order = in_file_order(weights[0], version);
    const std::size_t rows = order.size() / ROW;
    require(bytes.size() == header.size() + rows * (4 + 2 * ROW) - COARSE_ROWS * ROW, path,
            "its length is wrong");
    const char* next = bytes.data() + header.size();
    for (std::size_t row = 0; row < rows; row++) {
        std::array<float, ROW> values = {};
        next = (row < COARSE_ROWS ? read_row<std::int8_t> : read_row<std::int16_t>)(next, values.data());
        for (int place = 0; place < ROW; place++) {
            require(std::abs(values[place]) < 8, path, "a weight is out of range");
            *order[row * ROW + place] = values[place];
        }
    }
    return OnDevice<Weights>(weights);
}

void write_net(const std::string& path, const OnDevice<Weights>& on_device) {
    std::vector<Weights> weights = on_device.read();
    std::vector<float> values;
    for (const float* weight : in_file_order(weights[0], NEWEST_NET)) {
        values.push_back(*weight);
    }
    std::string bytes;
    for (std::size_t row = 0; row < values.size() / ROW; row++) {
        (row < COARSE_ROWS ? write_row<std::int8_t> : write_row<std::int16_t>)(bytes, &values[row * ROW]);
    }
    write_file(path, net_header(NEWEST_NET), bytes.data(), bytes.size());
}

Games read_games(const std::vector<std::string>& paths) {
    Games games;
    for (const std::string& path : paths) {
        add_games(games, path);
    }
    return games;
}

std::vector<Lesson> read_lessons(const std::string& path, const Games& games) {
    auto lessons = read_file<std::vector<Lesson>>(path, "TENGENLS\2\0\0\0"s);
    require(lessons.size() == games.turn_count, path, "its lessons are of other games");
    return lessons;
}

void write_games(const std::string& path, const std::vector<u16>& words) {
    write_file(path, games_header(), words.data(), 2 * words.size());
}
