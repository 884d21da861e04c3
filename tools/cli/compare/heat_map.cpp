#include "heat_map.hpp"

#include "depth_buffer.hpp"
#include "legend.hpp"
#include "vectors.hpp"
#include "viewpoints.hpp"

#include <algorithm>
#include <cmath>

namespace clbuf::cli {

namespace {

constexpr int view_size = Camera::view_size;
constexpr int title_height = 80;

/// A pixel of the canvas that the mesh covers.
struct Pixel {
    int x;
    int y;
    float light;
    /// The spot, or the point of a cloud, whose colour it has.
    std::uint32_t source;
};

/// How much light either side of a surface returns, from a lamp above the camera's left shoulder.
float brightness(const mesh::Point& normal_in_view) {
    using namespace vectors;
    if (normal_in_view == Point{}) {
        return 1;
    }
    const double lit = std::copysign(1.0, normal_in_view[2]) * dot(unit(normal_in_view), {0.35, 0.45, 0.82});
    return static_cast<float>(0.22 + (lit > 0 ? 0.78 * lit : 0));
}

/// Lists the pixels of a view that starts at `left`. Each block of two by two, which becomes one pixel of the file,
/// gets one spot.
void add_view(const mesh::Mesh& mesh, std::span<const Splat> splats, const Camera& camera, int left,
              std::vector<Pixel>& pixels, Spots& spots) {
    const DepthBuffer depths(mesh, splats, camera);
    constexpr int blocks = view_size / 2;
    for (int block = 0; block < blocks * blocks; ++block) {
        const auto spot = static_cast<std::uint32_t>(spots.positions.size());
        for (int part = 0; part < 4; ++part) {
            const int x = block % blocks * 2 + part % 2;
            const int y = block / blocks * 2 + part / 2;
            const auto fragment = depths.at(x, y);
            if (fragment && mesh.triangles.empty()) {
                const Splat& splat = splats[fragment->item];
                pixels.push_back({left + x, title_height + y, brightness(camera.turned(splat.normal)), splat.point});
            } else if (fragment) {
                if (spots.positions.size() == spot) {
                    spots.positions.push_back(camera.from_view({x + 0.5, y + 0.5, fragment->depth}));
                    spots.triangles.push_back(fragment->item);
                }
                const mesh::Point normal = vectors::area_normal(mesh, mesh.triangles[fragment->item]);
                pixels.push_back({left + x, title_height + y, brightness(camera.turned(normal)), spot});
            }
        }
    }
}

std::string draw(const HeatMap& map, std::span<const Pixel> pixels, const ColourMap& colours, const Shown& shown,
                 const Shown& counted) {
    constexpr int width = 2 * view_size + legend_width;
    Canvas canvas(width, title_height + view_size);
    canvas.text(40, 50, map.title, {.size = 1.15, .widest = width - 80});
    for (const auto [x, y, light, source] : pixels) {
        const auto [red, green, blue] = colours.of(shown, source);
        canvas.set(x, y, {light * red, light * green, light * blue});
    }
    draw_legend(canvas, 2 * view_size, title_height, view_size, colours,
                {map.unit, shown, counted, map.left_out, map.tolerance});
    return canvas.to_png();
}

} // namespace

std::string heat_map_png(const Context& context, const HeatMap& map) {
    const mesh::Bounds core = core_bounds(context, map.mesh);
    const std::array<Camera, 2> cameras = choose_cameras(map.mesh, core);
    const std::vector<Splat> splats = map.mesh.triangles.empty() ? splats_of(context, map.mesh) : std::vector<Splat>();
    std::vector<Pixel> pixels;
    Spots spots;
    add_view(map.mesh, splats, cameras[0], 0, pixels, spots);
    add_view(map.mesh, splats, cameras[1], view_size, pixels, spots);
    const std::size_t seen = spots.positions.size();
    if (seen == 0) {
        return draw(map, pixels, ColourMap(map.shown, map.scale), map.shown, map.shown);
    }

    add_even_spots(spots, map.mesh, core);
    const SpotValues found = map.measure ? map.measure(spots) : blended(spots, map.mesh, map.shown);
    const std::span values(found.values);
    const std::span is_left_out(found.is_left_out);
    // One stray's spikes can cover many pixels, and have no say in the range.
    std::vector<std::uint8_t> has_no_say(seen);
    for (std::size_t i = 0; i < seen; ++i) {
        has_no_say[i] = has_stray(map.mesh, map.mesh.triangles[spots.triangles[i]], core) ? 1 : is_left_out[i];
    }
    return draw(map, pixels, ColourMap({values.first(seen), has_no_say}, map.scale),
                {values.first(seen), is_left_out.first(seen)}, {values.subspan(seen), is_left_out.subspan(seen)});
}

} // namespace clbuf::cli
