#pragma once

#include <clbuf/mesh/compare.hpp>

#include <array>
#include <cstdint>

namespace clbuf::cli {

/// Red, green and blue in linear light, from 0 to 1.
using Colour = std::array<float, 3>;

/// The sRGB byte of one linear component.
std::uint8_t to_srgb(float linear);

/// Colours for distances, in perceptually even steps: violet to yellow from zero, or blue through white to red when
/// signed. The range covers 99% of the vertices and ends on a round number, so that a few outliers do not flatten it.
class ColourMap {
public:
    ColourMap(const mesh::Deviation& deviation, bool is_signed);

    /// Grey for NaN.
    Colour operator()(double distance) const;

    double lowest() const { return is_signed_ ? -highest() : 0; }
    double highest() const { return step_ * steps_; }
    /// The round interval between labels.
    double step() const { return step_; }
    bool is_signed() const { return is_signed_; }

private:
    bool is_signed_;
    double step_ = 1;
    double steps_ = 1;
    std::array<Colour, 511> table_{};
};

} // namespace clbuf::cli
