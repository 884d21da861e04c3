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
/// signed. The range covers the overlap without its outliers, and ends on a round number.
class ColourMap {
public:
    /// A distance may pass the end of the range by this share of it, which no eye can tell, and still count as within.
    static constexpr double overshoot = 0.005;

    /// `size` is the diagonal of the mesh, which tells what is mere rounding.
    ColourMap(const mesh::Deviation& deviation, bool is_signed, double size);

    /// The colour on the scale.
    Colour operator()(double distance) const;
    /// For what lies outside the overlap. No shade of it is a shade of the scale.
    Colour neutral() const;
    /// The colour of one measured point. It is neutral too for a point that has no distance.
    Colour of(const mesh::Deviation& deviation, std::size_t point) const;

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
