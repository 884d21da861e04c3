#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

namespace clbuf::cli {

/// Red, green and blue in linear light, from 0 to 1.
using Colour = std::array<float, 3>;

/// The sRGB byte of one linear component.
std::uint8_t to_srgb(float linear);

/// Values to show in colour.
struct Shown {
    std::span<const float> values;
    /// Nonzero for each value to leave out. It may be empty.
    std::span<const std::uint8_t> is_left_out;

    /// A value that is left out, or is not finite, is drawn neutral and has no say in the range.
    bool counts(std::size_t i) const {
        return std::isfinite(values[i]) && (is_left_out.empty() || is_left_out[i] == 0);
    }
};

/// How values become colours.
struct ColourScale {
    /// Blue through white to red about zero, instead of violet to yellow from zero.
    bool is_signed = false;
    /// The value at the end of the scale. By default it covers the values without their outliers, and is round.
    std::optional<double> range;
    /// For distances, the diagonal of the mesh, which tells what is mere rounding. Zero for any other quantity.
    double mesh_size = 0;
};

/// Colours in perceptually even steps.
class ColourMap {
public:
    /// A value may pass the end of the range by this share of it, which no eye can tell, and still count as within.
    static constexpr double overshoot = 0.005;

    ColourMap(const Shown& shown, const ColourScale& scale);

    /// The colour on the scale.
    Colour operator()(double value) const;
    /// For what does not count. No shade of it is a shade of the scale.
    Colour neutral() const;
    /// One or the other.
    Colour of(const Shown& shown, std::size_t i) const {
        return shown.counts(i) ? (*this)(shown.values[i]) : neutral();
    }

    double lowest() const { return is_signed_ ? -highest_ : 0; }
    double highest() const { return highest_; }
    /// Where a value lies on the scale, from 0 to 1.
    double position(double value) const;
    /// The round interval between labels.
    double step() const { return step_; }
    bool is_signed() const { return is_signed_; }

private:
    bool is_signed_;
    double step_ = 1;
    double highest_ = 1;
    std::array<Colour, 511> table_{};
};

} // namespace clbuf::cli
