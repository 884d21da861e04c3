#pragma once

#include "colour_map.hpp"

#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf::cli {

/// How to write on a Canvas.
struct TextStyle {
    /// At 1, capitals are 28 pixels high.
    double size = 1;
    /// The point of the text that lies at the given place: 0 is its start, 0.5 its middle and 1 its end.
    double anchor = 0;
    /// Longer text loses its middle to an ellipsis.
    double widest = std::numeric_limits<double>::infinity();
    /// Turns it a quarter, as for the columns of a matrix.
    bool runs_up = false;
};

/// A picture in linear light, with y running down. It is saved at half its size, which smooths the edges.
class Canvas {
public:
    /// A white picture. Both sizes must be even.
    Canvas(int width, int height);

    /// Sets a pixel, if it is in the picture.
    void set(int x, int y, const Colour& colour);

    /// A rectangle, without its right and bottom edges.
    void fill(int left, int top, int right, int bottom, const Colour& colour);

    /// A dark line with round ends.
    void line(double x0, double y0, double x1, double y1, double weight = 1);

    /// Writes one line of any UTF-8 text, with the middle of its capitals' height at the given place.
    void text(double x, double y, std::string_view characters, const TextStyle& style = {});

    std::string to_png() const;

private:
    int width_;
    int height_;
    std::vector<Colour> pixels_;
};

} // namespace clbuf::cli
