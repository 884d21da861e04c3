#include "colour_map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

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

double nearly_all(const mesh::Deviation& deviation) {
    std::vector<float> sizes;
    for (const float distance : deviation.distances) {
        if (!std::isnan(distance)) {
            sizes.push_back(std::abs(distance));
        }
    }
    const auto percentile = sizes.begin() + std::ssize(sizes) * 99 / 100;
    std::nth_element(sizes.begin(), percentile, sizes.end());
    // Where almost everything agrees to rounding, the few vertices that differ are the whole story.
    return *percentile > deviation.all.max / 100 ? *percentile : deviation.all.max;
}

} // namespace

std::uint8_t to_srgb(float linear) {
    const float encoded = linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(encoded, 0.0F, 1.0F)));
}

ColourMap::ColourMap(const mesh::Deviation& deviation, bool is_signed) : is_signed_(is_signed) {
    if (const double range = nearly_all(deviation); range > 0) {
        const double least_step = range / (is_signed ? 4 : 7);
        const double decade = std::pow(10.0, std::floor(std::log10(least_step)));
        step_ = decade * (least_step <= 2 * decade ? 2 : least_step <= 5 * decade ? 5 : 10);
        steps_ = std::ceil(range / step_);
    }
    for (std::size_t i = 0; i < table_.size(); ++i) {
        const double position = static_cast<double>(i) / static_cast<double>(table_.size() - 1);
        table_[i] = is_signed ? diverging_colour(position) : sequential_colour(position);
    }
}

Colour ColourMap::operator()(double distance) const {
    if (std::isnan(distance)) {
        return {0.3F, 0.3F, 0.3F};
    }
    const double position = std::clamp((distance - lowest()) / (highest() - lowest()), 0.0, 1.0);
    return table_[std::lround(position * static_cast<double>(table_.size() - 1))];
}

} // namespace clbuf::cli
