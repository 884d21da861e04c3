#include "legend.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

namespace clbuf::cli {

void draw_legend(Canvas& canvas, int left, int height, const ColourMap& colours, const mesh::Deviation& shown) {
    constexpr int width = 56;
    constexpr int top = 150;
    const int bottom = height - 190;
    const int right = left + width;
    const auto fill_row = [&](int y, const Colour& colour) {
        for (int x = left; x < right; ++x) {
            canvas.set(x, y, colour);
        }
    };
    const double range = colours.highest() - colours.lowest();
    canvas.text(left, top - 80, colours.is_signed() ? "signed distance" : "distance");
    for (int y = top; y <= bottom; ++y) {
        fill_row(y, colours(colours.highest() - range * (y - top) / (bottom - top)));
    }

    float least = 0;
    float most = 0;
    for (std::size_t i = 0; i < shown.distances.size(); ++i) {
        if (shown.on_boundary[i] == 0) {
            least = std::fmin(least, shown.distances[i]);
            most = std::fmax(most, shown.distances[i]);
        }
    }
    const long highest = std::lround(colours.highest() / colours.step());
    const long lowest = colours.is_signed() ? -highest : 0;
    for (long tick = lowest; tick <= highest; ++tick) {
        const double value = static_cast<double>(tick) * colours.step();
        const double y = top + (colours.highest() - value) / range * (bottom - top);
        const double end = value * (1 + ColourMap::overshoot);
        const char* beyond = tick == highest && most > end ? "> " : tick == lowest && least < end ? "< " : "";
        canvas.line(right, y, right + 12, y);
        canvas.text(right + 26, y, fmt::format("{}{:g}", beyond, value));
    }

    if (std::ranges::count(shown.on_boundary, 1) > 0) {
        const int middle = bottom + 105;
        for (int y = middle - width / 2; y < middle + width / 2; ++y) {
            fill_row(y, colours.neutral());
        }
        canvas.text(right + 26, middle - 22, "outside");
        canvas.text(right + 26, middle + 22, "overlap");
    }
}

} // namespace clbuf::cli
