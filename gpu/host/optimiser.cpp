#include "optimiser.h"

#include <algorithm>
#include <cmath>

namespace {

// The most rows of a table that share their axes.
constexpr int CHUNK = 1024;
// Steps between sweeps for the axes, once the first few have found them.
constexpr int PERIOD = 25, FIRST_SWEEPS = 5;

// A view of floats on the device.
struct Matrix {
    const float* values;
    int rows, columns, row_step = columns, column_step = 1;

    Matrix transposed() const { return {values, columns, rows, column_step, row_step}; }
};

Matrix square(const float* values, const Axes& axes) { return {values, axes.count, axes.count}; }

void add_product(std::vector<RowProduct>& rows, const Matrix& left, const Matrix& right, float* out) {
    for (std::ptrdiff_t row = 0; row < left.rows; row++) {
        rows.push_back({left.values + row * left.row_step, right.values, out + row * right.columns,
                        left.columns, right.columns, left.column_step, right.row_step, right.column_step});
    }
}

void multiply(const OnDevice<RowProduct>& rows, float kept = 0) {
    launch(int(rows.size()), ProductJob{rows.get(), kept});
}

void turn(const std::array<OnDevice<RowProduct>, 2>& turning) { multiply(turning[0]), multiply(turning[1]); }

} // namespace

Optimiser::Optimiser(Weights* weights, Weights* gradient)
    : weights(reinterpret_cast<float*>(weights)), gradient(reinterpret_cast<float*>(gradient)) {}

Axes Optimiser::new_axes(int count) {
    std::vector<float> identity(std::size_t(count) * count);
    for (std::size_t place = 0; place < identity.size(); place += count + 1) {
        identity[place] = 1;
    }
    const auto stored = [&](const auto& values) { return squares.emplace_back(values).get(); };
    return axes.emplace_back(
        Axes{count, stored(identity.size()), stored(identity), stored(identity), stored(identity.size())});
}

std::vector<Optimiser::Part> Optimiser::all_parts() {
    std::vector<Part> found;
    int start = 0;
    const auto add = [&](int rows, int columns, bool is_dense) {
        found.push_back({start, rows, columns, new_axes(columns), is_dense ? new_axes(rows) : Axes{}});
        start += rows * columns;
    };
    for (const int rows : {SHAPES, WINDOW_ROWS}) {
        for (int first = 0; first < rows; first += CHUNK) {
            add(std::min(CHUNK, rows - first), VIEW, false);
        }
    }
    for (int block = 0; block <= BUCKETS; block++) {
        add(CLASS_ROWS, VIEW, false);
        for (int input = 0; input < INPUTS; input++) {
            add(POOL + 1, FIRST, true);
        }
        add(FIRST + 1, SECOND, true), add(OUTPUTS + 1, SECOND, true);
        add(FIRST + 1, VIEW, true), add(FIRST + 1, VIEW, true);
    }
    return found;
}

Optimiser::Products Optimiser::observations() const {
    std::vector<RowProduct> rows;
    for (const Part& part : parts) {
        const Matrix slopes = {gradient + part.start, part.rows, part.columns};
        add_product(rows, slopes.transposed(), slopes, part.of_columns.covariance);
        if (part.of_rows.count > 0) {
            add_product(rows, slopes, slopes.transposed(), part.of_rows.covariance);
        }
    }
    return Products(rows);
}

Optimiser::Products Optimiser::images() const {
    std::vector<RowProduct> rows;
    for (const Axes& each : axes) {
        add_product(rows, square(each.vectors, each), square(each.covariance, each), each.images);
    }
    return Products(rows);
}

Optimiser::Turning Optimiser::turning(const float* from, float* to, bool is_onto_axes) const {
    std::vector<RowProduct> first, second;
    for (const auto& [start, rows, columns, of_columns, of_rows] : parts) {
        const Matrix right = square(is_onto_axes ? of_columns.transposed : of_columns.vectors, of_columns);
        float* next = (of_rows.count > 0 ? halfway.get() : to) + start;
        add_product(first, {from + start, rows, columns}, right, next);
        const Matrix left = square(is_onto_axes ? of_rows.vectors : of_rows.transposed, of_rows);
        add_product(second, left, {next, rows, columns}, to + start);
    }
    return {Products(first), Products(second)};
}

void Optimiser::find_axes() const {
    turn(momentum_off);
    multiply(find_images);
    launch(int(axes.size()), JacobiJob{axes_on_device.get()});
    turn(momentum_onto);
}

void Optimiser::step(float rate) {
    multiply(observe, VARIANCE_KEPT);
    // One gradient has too few axes to tell the rest apart.
    if (steps > 0 && (steps <= FIRST_SWEEPS || steps % PERIOD == 0)) {
        find_axes();
    }
    const auto done = float(++steps);
    const float correction =
        std::sqrt(1 - std::pow(VARIANCE_KEPT, done)) / (1 - std::pow(MOMENTUM_KEPT, done));
    turn(gradient_onto);
    launch(AdamJob{turned.get(), momentum.get(), variance.get(), correction});
    turn(step_off);
    launch(DescentJob{weights, gradient, rate});
}
