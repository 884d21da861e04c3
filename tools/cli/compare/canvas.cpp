#include "canvas.hpp"

#include <clbuf/error.hpp>

#include <png.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clbuf::cli {

namespace {

// A font of pen strokes, so that the program needs no font file. Digits are 6 units wide and 10 high, with y up.
struct Stroke {
    char character;
    /// A line from (x, y) to (a, b), or with angles, an arc about (x, y) with the radii a and b.
    double x, y, a, b;
    double from_degrees = 0, to_degrees = 0;
};

// clang-format off
constexpr Stroke font[] = {
    {'0', 3, 5, 3, 5, 0, 360},
    {'1', 3.5, 0, 3.5, 10}, {'1', 3.5, 10, 1, 8},
    {'2', 3, 7.3, 2.8, 2.7, 165, -40}, {'2', 5.15, 5.55, 0, 0}, {'2', 0, 0, 6, 0},
    {'3', 2.9, 7.7, 2.6, 2.3, 155, -90}, {'3', 2.9, 2.7, 3, 2.7, 90, -160},
    {'4', 4.5, 0, 4.5, 10}, {'4', 4.5, 10, 0, 3}, {'4', 0, 3, 6.2, 3},
    {'5', 5.4, 10, 1, 10}, {'5', 1, 10, 0.6, 5.4}, {'5', 2.8, 3.2, 3.1, 3.2, 135, -150},
    {'6', 3, 3.1, 3, 3.1, 0, 360}, {'6', 4.2, 3.6, 4.2, 6.4, 80, 185},
    {'7', 0, 10, 6, 10}, {'7', 6, 10, 2, 0},
    {'8', 3, 7.7, 2.5, 2.3, 0, 360}, {'8', 3, 2.7, 3, 2.7, 0, 360},
    {'9', 3, 6.9, 3, 3.1, 0, 360}, {'9', 1.8, 6.4, 4.2, 6.4, 5, -100},
    {'.', 0.5, 0.3, 0.2, 0.2, 0, 360},
    {'-', 1, 4.5, 5.5, 4.5},
    {'+', 0, 4.5, 6, 4.5}, {'+', 3, 1.5, 3, 7.5},
    {'<', 6, 7.5, 0, 4.5}, {'<', 0, 4.5, 6, 1.5},
    {'>', 0, 7.5, 6, 4.5}, {'>', 6, 4.5, 0, 1.5},
    {'a', 3, 3.5, 3, 3.5, 0, 360}, {'a', 6, 0, 6, 7},
    {'c', 3.3, 3.5, 3.3, 3.5, 45, 315},
    {'d', 3, 3.5, 3, 3.5, 0, 360}, {'d', 6, 0, 6, 10.5},
    {'e', 3, 3.5, 3, 3.5, 0, 320}, {'e', 0, 3.5, 6, 3.5},
    {'g', 3, 3.5, 3, 3.5, 0, 360}, {'g', 6, 7, 6, -0.5}, {'g', 3, -0.5, 3, 2.8, 0, -150},
    {'i', 0.5, 0, 0.5, 7}, {'i', 0.5, 10, 0.1, 0.1, 0, 360},
    {'l', 0.5, 0, 0.5, 10.5},
    {'n', 0, 0, 0, 7}, {'n', 2.9, 4, 2.9, 3, 0, 180}, {'n', 5.8, 4, 5.8, 0},
    {'o', 3, 3.5, 3, 3.5, 0, 360},
    {'p', 3, 3.5, 3, 3.5, 0, 360}, {'p', 0, 7, 0, -3.3},
    {'r', 1, 0, 1, 7}, {'r', 4.2, 3.6, 3.2, 3.4, 65, 180},
    {'s', 3, 5.25, 2.5, 1.75, 25, 270}, {'s', 3, 1.75, 2.7, 1.75, 90, -160},
    {'t', 2.5, 9.5, 2.5, 2}, {'t', 4.5, 2, 2, 2, 180, 290}, {'t', 0.3, 7, 5.3, 7},
    {'u', 5.8, 0, 5.8, 7}, {'u', 2.9, 3, 2.9, 3, 180, 360}, {'u', 0, 3, 0, 7},
    {'v', 0, 7, 3, 0}, {'v', 3, 0, 6, 7},
};
// clang-format on

constexpr double font_unit = 2.8;
constexpr double pen_radius = 1.7;

} // namespace

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, Colour{1, 1, 1}) {}

void Canvas::set(int x, int y, const Colour& colour) {
    if (x >= 0 && x < width_ && y >= 0 && y < height_) {
        pixels_[static_cast<std::size_t>(y) * width_ + x] = colour;
    }
}

void Canvas::line(double x0, double y0, double x1, double y1) {
    const int steps = 1 + static_cast<int>(2 * std::hypot(x1 - x0, y1 - y0));
    for (int step = 0; step <= steps; ++step) {
        const double x = std::lerp(x0, x1, 1.0 * step / steps);
        const double y = std::lerp(y0, y1, 1.0 * step / steps);
        for (int row = static_cast<int>(y - pen_radius); row <= y + pen_radius; ++row) {
            for (int column = static_cast<int>(x - pen_radius); column <= x + pen_radius; ++column) {
                if (std::hypot(column - x, row - y) <= pen_radius) {
                    set(column, row, {0.01F, 0.01F, 0.01F});
                }
            }
        }
    }
}

void Canvas::text(double x, double y, std::string_view characters) {
    const auto draw = [&](double x0, double y0, double x1, double y1) {
        line(x + font_unit * x0, y + font_unit * (5 - y0), x + font_unit * x1, y + font_unit * (5 - y1));
    };
    for (const char character : characters) {
        for (const Stroke& s : font) {
            if (s.character == character && s.from_degrees == s.to_degrees) {
                draw(s.x, s.y, s.a, s.b);
            } else if (s.character == character) {
                constexpr int pieces = 24;
                const auto angle = [&](int piece) {
                    return std::lerp(s.from_degrees, s.to_degrees, 1.0 * piece / pieces) * std::numbers::pi / 180;
                };
                for (int i = 0; i < pieces; ++i) {
                    draw(s.x + s.a * std::cos(angle(i)), s.y + s.b * std::sin(angle(i)),
                         s.x + s.a * std::cos(angle(i + 1)), s.y + s.b * std::sin(angle(i + 1)));
                }
            }
        }
        x += font_unit * (std::string_view(" .il").find(character) != std::string_view::npos ? 3.8 : 8.6);
    }
}

std::string Canvas::to_png() const {
    const std::size_t width = width_;
    std::vector<std::uint8_t> bytes;
    for (std::size_t row = 0; row < pixels_.size(); row += 2 * width) {
        for (std::size_t at = row; at < row + width; at += 2) {
            for (std::size_t c = 0; c < 3; ++c) {
                const float sum =
                    pixels_[at][c] + pixels_[at + 1][c] + pixels_[at + width][c] + pixels_[at + width + 1][c];
                bytes.push_back(to_srgb(sum / 4));
            }
        }
    }
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(width_ / 2),
                    .height = static_cast<png_uint_32>(height_ / 2),
                    .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string png(size, '\0');
    if (png_image_write_to_memory(&image, png.data(), &size, 0, bytes.data(), 0, nullptr) == 0) {
        throw Error(std::string("cannot encode the picture: ") + image.message);
    }
    png.resize(size);
    return png;
}

} // namespace clbuf::cli
