#include "scales.hpp"

#include <clbuf/mesh/align.hpp>

#include <algorithm>

namespace clbuf::mesh {
namespace {

/// Between millimetres and centimetres, inches and metres, and between centimetres and metres.
constexpr std::array unit_factors{10.0, 25.4, 100.0, 1000.0};

bool are_within(double first, double second, double factor) {
    return first < second * factor && second < first * factor;
}

} // namespace

std::optional<double> likely_unit_factor(double size_ratio) {
    const double ratio = std::max(size_ratio, 1 / size_ratio);
    // No part is a three-hundredth of its whole, so such a ratio is a piece in other units.
    const auto factor = std::ranges::find_if(unit_factors, [&](double unit) {
        return unit == unit_factors.back() ? ratio > 300 && ratio < 2e4 : are_within(ratio, unit, 1.4);
    });
    return factor == unit_factors.end() ? std::nullopt : std::optional(size_ratio > 1 ? *factor : 1 / *factor);
}

namespace alignment {

std::vector<double> scales_to_try(const Scan& moving, const Scan& fixed, double given) {
    // The votes for a pose still gather where the scale is half a step off.
    constexpr double step = 1.2;
    constexpr int steps = 9;
    constexpr double smallest_piece = 14;
    const double equal = fixed.radius / moving.radius * std::sqrt(fixed.area / moving.area);
    std::vector<double> scales;
    const auto add = [&](double scale) {
        if (are_within(scale, equal, smallest_piece) &&
            std::ranges::none_of(scales, [&](double other) { return are_within(scale, other, 1.04); })) {
            scales.push_back(scale);
        }
    };
    add(given);
    for (const double factor : unit_factors) {
        add(given * factor);
        add(given / factor);
    }
    std::stable_partition(scales.begin(), scales.end(),
                          [&](double scale) { return scale == given || are_within(scale, equal, 3); });
    add(equal);
    for (int i = 1; i <= steps; ++i) {
        add(equal / std::pow(step, i));
        add(equal * std::pow(step, i));
    }
    return scales;
}

bool is_natural_scale(double scale, double given) {
    const double ratio = std::max(scale / given, given / scale);
    const auto is_near = [&](double factor) { return are_within(ratio, factor, 1.3); };
    return is_near(1) || std::ranges::any_of(unit_factors, is_near);
}

} // namespace alignment
} // namespace clbuf::mesh
