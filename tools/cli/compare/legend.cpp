#include "legend.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

namespace clbuf::cli {

namespace {

constexpr int histogram_width = 170;
constexpr int bar_width = 56;

/// The rows of the colour bar, and its left edge.
struct Bar {
    int left, top, bottom;
};

/// Grows to the left from the bar. A value beyond the range counts at its end.
void draw_histogram(Canvas& canvas, const Bar& bar, const ColourMap& colours, const Shown& counted) {
    // An odd number puts zero in the middle of a bin.
    constexpr int bins = 51;
    std::array<double, bins> counts{};
    for (std::size_t i = 0; i < counted.values.size(); ++i) {
        if (counted.counts(i)) {
            ++counts[std::min(static_cast<int>(bins * colours.position(counted.values[i])), bins - 1)];
        }
    }
    const double most = std::max(std::ranges::max(counts), 1.0);
    const auto row = [&](int bin) { return bar.bottom - (bar.bottom - bar.top) * bin / bins; };
    for (int bin = 0; bin < bins; ++bin) {
        const int length = 2 * static_cast<int>(std::ceil(0.5 * histogram_width * counts[bin] / most));
        canvas.fill(bar.left - 6 - length, row(bin + 1) + 2, bar.left - 6, row(bin), {0.3F, 0.34F, 0.42F});
    }
}

void draw_labels(Canvas& canvas, const Bar& bar, const ColourMap& colours, const Shown& shown) {
    float least = 0;
    float most = 0;
    for (std::size_t i = 0; i < shown.values.size(); ++i) {
        if (shown.counts(i)) {
            least = std::min(least, shown.values[i]);
            most = std::max(most, shown.values[i]);
        }
    }
    const auto label = [&](double value, const char* beyond) {
        const double y = std::lerp(bar.bottom, bar.top, colours.position(value));
        canvas.line(bar.left + bar_width, y, bar.left + bar_width + 12, y);
        canvas.text(bar.left + bar_width + 26, y, fmt::format("{}{:g}", beyond, value));
    };
    label(colours.highest(), most > colours.highest() * (1 + ColourMap::overshoot) ? "> " : "");
    label(colours.lowest(), least < colours.lowest() * (1 + ColourMap::overshoot) ? "< " : "");
    // A fixed range need not be round, and then the last round label would crowd its end.
    const auto last = static_cast<int>(colours.highest() / colours.step() - 0.45);
    for (int tick = colours.is_signed() ? -last : 1; tick <= last; ++tick) {
        label(tick * colours.step(), "");
    }
}

} // namespace

void draw_legend(Canvas& canvas, int left, int top, int height, const ColourMap& colours, const Legend& legend) {
    const Bar bar{left + 20 + histogram_width, top + 130, top + height - 170};
    canvas.text(left + legend_width / 2.0, top + 55, legend.unit, {.anchor = 0.5, .widest = legend_width - 20});
    for (int y = bar.top; y <= bar.bottom; ++y) {
        const double value =
            std::lerp(colours.highest(), colours.lowest(), 1.0 * (y - bar.top) / (bar.bottom - bar.top));
        canvas.fill(bar.left, y, bar.left + bar_width, y + 1, colours(value));
    }
    draw_histogram(canvas, bar, colours, legend.counted);
    draw_labels(canvas, bar, colours, legend.shown);
    for (const double side : {-1.0, 1.0}) {
        if (const double value = side * legend.tolerance.value_or(0);
            value != 0 && value >= colours.lowest() && value <= colours.highest()) {
            const double y = std::lerp(bar.bottom, bar.top, colours.position(value));
            canvas.line(left + 14, y, bar.left + bar_width, y, 0.6);
            canvas.text(left + 14, y - 18 * side, "tolerance", {.size = 0.65});
        }
    }

    for (std::size_t i = 0; i < legend.shown.values.size(); ++i) {
        if (!legend.shown.counts(i)) {
            const int middle = bar.bottom + 100;
            canvas.fill(left + 20, middle - bar_width / 2, left + 20 + bar_width, middle + bar_width / 2,
                        colours.neutral());
            canvas.text(left + 96, middle, legend.left_out, {.size = 0.9, .widest = legend_width - 106});
            break;
        }
    }
}

} // namespace clbuf::cli
