#pragma once

// A font of pen strokes, so that the program needs no font file.

#include <array>
#include <string_view>
#include <vector>

namespace clbuf::cli {

/// A line of text as straight lines. Capitals are 10 high, with y up from the baseline.
struct Lettering {
    struct Line {
        std::array<double, 2> from, to;
        /// The pen's width, as a share of its usual one.
        double weight = 1;
    };

    std::vector<Line> lines;
    double width = 0;
};

/// Sets UTF-8 text. The font has ASCII and the accented Latin letters. Any other character becomes a box with its
/// number, so that different names still look different. Text wider than `widest` loses its middle to an ellipsis.
Lettering lettering(std::string_view text, double widest);

} // namespace clbuf::cli
