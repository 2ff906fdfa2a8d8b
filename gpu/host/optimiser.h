// SOAP, as in src/train/soap.rs: Adam, along the principal axes of each matrix's gradients.
#pragma once

#include <array>
#include <vector>

#include "../shared.h"
#include "memory.h"

class Optimiser {
  public:
    // Both must outlive it.
    Optimiser(Weights* weights, Weights* gradient);

    // Takes one step along the gradient, and clears it.
    void step(float rate);

  private:
    // One matrix of the weights. Finding axes takes the cube of their number, so a table's rows have none.
    struct Part {
        int start, rows, columns;
        Axes of_columns, of_rows;
    };
    using Products = OnDevice<RowProduct>;
    // Every part is turned on one side, and then on the other.
    using Turning = std::array<Products, 2>;

    Axes new_axes(int count);
    std::vector<Part> all_parts();
    Products observations() const;
    Products images() const;
    Turning turning(const float* from, float* to, bool is_onto_axes) const;
    void find_axes() const;

    float *weights, *gradient;
    OnDevice<float> momentum{WEIGHTS}, variance{WEIGHTS}, turned{WEIGHTS}, halfway{WEIGHTS};
    std::vector<OnDevice<float>> squares;
    std::vector<Axes> axes;
    std::vector<Part> parts = all_parts();
    OnDevice<Axes> axes_on_device{axes};
    Products observe = observations(), find_images = images();
    Turning gradient_onto = turning(gradient, turned.get(), true),
            step_off = turning(turned.get(), gradient, false),
            momentum_off = turning(momentum.get(), turned.get(), false),
            momentum_onto = turning(turned.get(), momentum.get(), true);
    int steps = 0;
};
