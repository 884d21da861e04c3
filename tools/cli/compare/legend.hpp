#pragma once

#include "canvas.hpp"

namespace clbuf::cli {

constexpr int legend_width = 520;

/// What a legend says.
struct Legend {
    /// What the values are, written over the bar.
    std::string_view unit;
    /// The values that are drawn. The bar's ends are marked if some lie beyond them.
    Shown shown;
    /// The values to count in the histogram.
    Shown counted;
    /// What the neutral colour stands for. It is named if some of `shown` has it.
    std::string_view left_out;
    /// Is marked across the histogram, on both sides of zero if the scale has two.
    std::optional<double> tolerance;
};

/// Draws the labelled colour bar and its histogram, in a strip of `legend_width` and at least 600 pixels' height.
void draw_legend(Canvas& canvas, int left, int top, int height, const ColourMap& colours, const Legend& legend);

} // namespace clbuf::cli
