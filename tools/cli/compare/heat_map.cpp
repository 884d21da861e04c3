#include "heat_map.hpp"

#include "depth_buffer.hpp"
#include "legend.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clbuf::cli {

namespace {

constexpr int view_size = Camera::view_size;

/// A pixel of one of the views that the mesh covers.
struct Pixel {
    int x;
    int y;
    bool is_behind;
    DepthBuffer::Fragment fragment;
    /// Whether it starts a block of two by two, which becomes one pixel of the file.
    bool starts_block;
};

/// Calls `visit` for each covered pixel, block by block.
template <class Visit>
void for_each_pixel(const DepthBuffer& depths, Visit visit) {
    constexpr int blocks = view_size / 2;
    for (const bool is_behind : {false, true}) {
        for (int block = 0; block < blocks * blocks; ++block) {
            bool is_first = true;
            for (int part = 0; part < 4; ++part) {
                const int x = block % blocks * 2 + part % 2;
                const int y = block / blocks * 2 + part / 2;
                if (const auto fragment = depths.at(x, y, is_behind)) {
                    visit(Pixel{x, y, is_behind, *fragment, std::exchange(is_first, false)});
                }
            }
        }
    }
}

/// The second view is from behind, so it is mirrored.
void paint(Canvas& canvas, const Pixel& pixel, const Colour& colour) {
    canvas.set(pixel.is_behind ? 2 * view_size - 1 - pixel.x : pixel.x, pixel.y, colour);
}

/// How much light a triangle returns, from a lamp above the camera's left shoulder.
float brightness(const mesh::Point& a, const mesh::Point& b, const mesh::Point& c, bool is_behind) {
    const auto cross = [&](std::size_t i, std::size_t j) {
        return (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    };
    const mesh::Point normal{cross(1, 2), cross(2, 0), cross(0, 1)};
    const double side = is_behind ? -1 : 1;
    const double size = std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    const double lit =
        (0.35 * side * normal[0] + 0.45 * normal[1] + 0.82 * side * normal[2]) / std::copysign(size, side * normal[2]);
    return static_cast<float>(0.22 + (lit > 0 ? 0.78 * lit : 0));
}

} // namespace

std::string heat_map_png(const HeatMap& map) {
    const Camera camera(map.mesh.vertices, map.deviation.distances, map.core);
    const DepthBuffer depths(map.mesh, camera);

    // A face's corners say nothing of the distances across it, so the point under each pixel is measured.
    mesh::Mesh points;
    std::vector<bool> is_on_spike;
    if (!map.mesh.triangles.empty()) {
        for_each_pixel(depths, [&](const Pixel& pixel) {
            if (pixel.starts_block) {
                points.vertices.push_back(camera.from_view({pixel.x + 0.5, pixel.y + 0.5, pixel.fragment.depth}));
                is_on_spike.push_back(
                    std::ranges::any_of(map.mesh.triangles[pixel.fragment.item], [&](std::uint32_t vertex) {
                        return is_stray(map.mesh.vertices[vertex], map.core);
                    }));
            }
        });
    }
    const bool has_surface = !points.vertices.empty();
    const mesh::Deviation of_points = has_surface ? map.measure(points) : mesh::Deviation();
    const mesh::Deviation& shown = has_surface ? of_points : map.deviation;
    // One stray's spikes can cover many pixels, and have no say in the range.
    mesh::Deviation for_range{shown.distances, shown.on_boundary};
    for (std::size_t i = 0; i < is_on_spike.size(); ++i) {
        for_range.on_boundary[i] = is_on_spike[i] ? 1 : shown.on_boundary[i];
    }
    const ColourMap colours(for_range, map.is_signed, map.core.diagonal());

    Canvas canvas(2 * view_size + legend_width, view_size);
    std::size_t blocks = 0;
    for_each_pixel(depths, [&](const Pixel& pixel) {
        if (!has_surface) {
            paint(canvas, pixel, colours.of(shown, pixel.fragment.item));
            return;
        }
        blocks += pixel.starts_block ? 1 : 0;
        const auto corner = [&](std::size_t k) {
            return camera.to_view(map.mesh.vertices[map.mesh.triangles[pixel.fragment.item][k]]);
        };
        const float light = brightness(corner(0), corner(1), corner(2), pixel.is_behind);
        const auto [red, green, blue] = colours.of(shown, blocks - 1);
        paint(canvas, pixel, {light * red, light * green, light * blue});
    });
    draw_legend(canvas, 2 * view_size + 40, view_size, colours, shown);
    return canvas.to_png();
}

} // namespace clbuf::cli
