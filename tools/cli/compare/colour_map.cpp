#include "colour_map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace clbuf::cli {

namespace {

/// From Oklab, a space in which equal distances look equal, in its polar form.
Colour from_oklch(double lightness, double chroma, double hue_degrees) {
    const double a = chroma * std::cos(hue_degrees * std::numbers::pi / 180);
    const double b = chroma * std::sin(hue_degrees * std::numbers::pi / 180);
    const double l = std::pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = std::pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = std::pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    const auto in_gamut = [](double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); };
    return {in_gamut(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
            in_gamut(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
            in_gamut(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

Colour sequential_colour(double position) {
    const double from_middle = 2 * position - 1;
    return from_oklch(std::lerp(0.36, 0.92, position), 0.105 + 0.055 * from_middle * from_middle + 0.02 * from_middle,
                      std::lerp(305.0, 103.0, position));
}

Colour diverging_colour(double position) {
    const double strength = std::abs(2 * position - 1);
    return from_oklch(std::lerp(0.94, 0.48, strength), 0.18 * strength, position < 0.5 ? 262 : 27);
}

/// The largest size that is no outlier, or 0 if there is none. Outliers are rare, and well beyond the rest.
double largest_usual(std::span<float> sizes) {
    if (sizes.empty()) {
        return 0;
    }
    const auto percentile = sizes.begin() + std::ssize(sizes) * 98 / 100;
    std::nth_element(sizes.begin(), percentile, sizes.end());
    return std::accumulate(percentile, sizes.end(), *percentile, [fence = 1.5F * *percentile](float most, float size) {
        return size <= fence ? std::max(most, size) : most;
    });
}

/// How far from zero the colours should reach, or 0 if nothing counts.
double colour_range(const Shown& shown, double mesh_size) {
    std::vector<float> sizes;
    sizes.reserve(shown.values.size());
    for (std::size_t i = 0; i < shown.values.size(); ++i) {
        if (shown.counts(i)) {
            sizes.push_back(std::abs(shown.values[i]));
        }
    }
    const double rounding = 2e-6 * mesh_size;
    if (const double range = largest_usual(sizes); range > rounding || sizes.empty()) {
        return range;
    }
    // Where almost everything agrees to rounding, the little that differs is the whole story, unless it is a stray.
    std::erase_if(sizes, [&](float size) { return size <= rounding || (mesh_size > 0 && size > mesh_size); });
    return sizes.empty() ? 10 * rounding : largest_usual(sizes);
}

} // namespace

std::uint8_t to_srgb(float linear) {
    const float encoded = linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(encoded, 0.0F, 1.0F)));
}

ColourMap::ColourMap(const Shown& shown, const ColourScale& scale) : is_signed_(scale.is_signed) {
    const double range = scale.range ? *scale.range : colour_range(shown, scale.mesh_size) / (1 + overshoot);
    if (range > 0) {
        const double least_step = range / (is_signed_ ? 4 : 7);
        const double decade = std::pow(10.0, std::floor(std::log10(least_step)));
        step_ = decade * (least_step <= 2 * decade ? 2 : least_step <= 5 * decade ? 5 : 10);
        highest_ = scale.range.value_or(step_ * std::ceil(range / step_));
    }
    for (std::size_t i = 0; i < table_.size(); ++i) {
        const double position = static_cast<double>(i) / static_cast<double>(table_.size() - 1);
        table_[i] = is_signed_ ? diverging_colour(position) : sequential_colour(position);
    }
}

double ColourMap::position(double value) const {
    return std::clamp((value - lowest()) / (highest() - lowest()), 0.0, 1.0);
}

Colour ColourMap::operator()(double value) const {
    return table_[std::lround(position(value) * static_cast<double>(table_.size() - 1))];
}

Colour ColourMap::neutral() const {
    // In shadow the signed scale's white is grey, so that scale gets a drab.
    static const Colour drab = from_oklch(0.68, 0.06, 100);
    return is_signed_ ? drab : Colour{0.45F, 0.45F, 0.45F};
}

} // namespace clbuf::cli
