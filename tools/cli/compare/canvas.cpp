#include "canvas.hpp"

#include "font.hpp"

#include <clbuf/error.hpp>

#include <png.h>

#include <algorithm>
#include <cmath>

namespace clbuf::cli {

namespace {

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

void Canvas::fill(int left, int top, int right, int bottom, const Colour& colour) {
    for (int y = top; y < bottom; ++y) {
        for (int x = left; x < right; ++x) {
            set(x, y, colour);
        }
    }
}

void Canvas::line(double x0, double y0, double x1, double y1, double weight) {
    const double radius = std::max(weight * pen_radius, 0.8);
    const int steps = 1 + static_cast<int>(2 * std::hypot(x1 - x0, y1 - y0));
    for (int step = 0; step <= steps; ++step) {
        const double x = std::lerp(x0, x1, 1.0 * step / steps);
        const double y = std::lerp(y0, y1, 1.0 * step / steps);
        for (int row = static_cast<int>(y - radius); row <= y + radius; ++row) {
            for (int column = static_cast<int>(x - radius); column <= x + radius; ++column) {
                if (std::hypot(column - x, row - y) <= radius) {
                    set(column, row, {0.01F, 0.01F, 0.01F});
                }
            }
        }
    }
}

void Canvas::text(double x, double y, std::string_view characters, const TextStyle& style) {
    const double unit = style.size * font_unit;
    const Lettering set = lettering(characters, style.widest / unit);
    const auto place = [&](const std::array<double, 2>& point) {
        const double along = unit * (point[0] - style.anchor * set.width);
        const double down = unit * (5 - point[1]);
        return style.runs_up ? std::array{x + down, y - along} : std::array{x + along, y + down};
    };
    for (const auto& [from, to, weight] : set.lines) {
        line(place(from)[0], place(from)[1], place(to)[0], place(to)[1], style.size * weight);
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
