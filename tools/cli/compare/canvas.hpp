#pragma once

#include "colour_map.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clbuf::cli {

/// A picture in linear light, with y running down. It is saved at half its size, which smooths the edges.
class Canvas {
public:
    /// A white picture. Both sizes must be even.
    Canvas(int width, int height);

    /// Sets a pixel, if it is in the picture.
    void set(int x, int y, const Colour& colour);

    /// A dark line with round ends.
    void line(double x0, double y0, double x1, double y1);

    /// Writes from `x`, centred on `y`. The font has only the characters that the legend needs.
    void text(double x, double y, std::string_view characters);

    std::string to_png() const;

private:
    int width_;
    int height_;
    std::vector<Colour> pixels_;
};

} // namespace clbuf::cli
