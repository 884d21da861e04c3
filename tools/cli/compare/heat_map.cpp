#include "heat_map.hpp"

#include "canvas.hpp"

#include <clbuf/mesh/bvh.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

namespace clbuf::cli {

namespace {

constexpr int view_size = 1040;
constexpr int legend_width = 400;

using Position = std::array<float, 3>;

/// The mesh as a camera sees it: x and y in pixels, and z as the depth.
class Projection {
public:
    explicit Projection(const mesh::Mesh& mesh) : used_(mesh::used_vertices(mesh)) {
        const mesh::Bounds box = mesh::bounds(mesh);
        const mesh::Point centre = box.centre();
        // Look along z with y up, unless the mesh is much thinner along another axis.
        const auto extent = [&](std::size_t axis) { return box.max[axis] - box.min[axis]; };
        const std::size_t thinner = extent(0) < extent(1) ? 0 : 1;
        const std::size_t along = extent(thinner) < 0.5 * extent(2) ? thinner : 2;
        const std::size_t right = (along + 1) % 3;
        const std::size_t up = (along + 2) % 3;

        // A slight turn and tilt show a box's depth.
        const double turn = 0.35;
        const double tilt = 0.2;
        std::vector<mesh::Point> seen(mesh.vertices.size());
        for (const std::uint32_t vertex : used_) {
            const auto at = [&](std::size_t axis) { return mesh.vertices[vertex][axis] - centre[axis]; };
            const double toward = std::sin(turn) * at(right) + std::cos(turn) * at(along);
            seen[vertex] = {std::cos(turn) * at(right) - std::sin(turn) * at(along),
                            std::sin(tilt) * toward - std::cos(tilt) * at(up),
                            -std::cos(tilt) * toward - std::sin(tilt) * at(up)};
        }
        const mesh::Bounds frame = mesh::bounds({.vertices = seen});
        const double size = std::max(frame.max[0] - frame.min[0], frame.max[1] - frame.min[1]);
        const double scale = size > 0 ? 0.92 * view_size / size : 1;
        for (mesh::Point& point : seen) {
            point = {scale * point[0], scale * point[1], scale * point[2]};
        }
        const mesh::Point middle = frame.centre();
        positions_ =
            mesh::recentred(seen, {scale * middle[0] - view_size / 2.0, scale * middle[1] - view_size / 2.0, 0});
        depth_ = static_cast<float>(scale * box.diagonal()) + 1;
    }

    const std::vector<Position>& positions() const { return positions_; }
    const std::vector<std::uint32_t>& used() const { return used_; }
    /// Every position's z is smaller in magnitude.
    float depth() const { return depth_; }

private:
    std::vector<std::uint32_t> used_;
    std::vector<Position> positions_;
    float depth_;
};

/// The second view is from behind, so it is mirrored.
int canvas_column(int x, bool is_behind) {
    return is_behind ? 2 * view_size - 1 - x : x;
}

/// How much light a triangle returns, from a lamp above the camera's left shoulder.
float brightness(const Position& a, const Position& b, const Position& c, bool is_behind) {
    const auto cross = [&](std::size_t i, std::size_t j) {
        return (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    };
    const Position normal{cross(1, 2), cross(2, 0), cross(0, 1)};
    const float side = is_behind ? -1 : 1;
    const float size = std::copysign(std::hypot(normal[0], normal[1], normal[2]), side * normal[2]);
    const float lit = size != 0 ? (0.35F * side * normal[0] + 0.45F * normal[1] + 0.82F * side * normal[2]) / size : 1;
    return 0.22F + 0.78F * std::max(lit, 0.0F);
}

void draw_surface(Canvas& canvas, const Context& context, const mesh::Mesh& mesh, const Projection& view,
                  std::span<const float> distances, const ColourMap& colours) {
    const auto& positions = view.positions();
    const mesh::Bvh bvh(context, BufferGPU<float>(context, positions, {.element_size = 3}),
                        BufferGPU<std::uint32_t>(context, mesh.triangles, {.element_size = 3}));
    constexpr int band_rows = view_size / 4;
    std::vector<Position> starts(std::size_t{band_rows} * view_size);
    BufferGPU<float> origins(context, 0, {.element_size = 3, .name = "camera origins"});
    BufferGPU<float> directions(context, starts.size(), uninitialized,
                                {.element_size = 3, .name = "camera directions"});
    mesh::RayIntersectionBuffer hits(context);

    for (const bool is_behind : {false, true}) {
        const float forward = is_behind ? -1 : 1;
        directions.fill({0, 0, forward});
        for (int top = 0; top < view_size; top += band_rows) {
            const auto pixel = [&](std::size_t ray) {
                return std::pair(static_cast<int>(ray % view_size), top + static_cast<int>(ray / view_size));
            };
            for (std::size_t ray = 0; ray < starts.size(); ++ray) {
                const auto [x, y] = pixel(ray);
                starts[ray] = {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, -forward * view.depth()};
            }
            origins.assign(starts);
            bvh.cast_rays(origins, directions, hits, {.ordered = true});
            const std::vector<mesh::Hit> band = hits.download();
            for (std::size_t ray = 0; ray < band.size(); ++ray) {
                if (const mesh::Hit& hit = band[ray]; hit.found()) {
                    const auto [a, b, c] = mesh.triangles[hit.triangle];
                    const Colour colour =
                        colours((1 - hit.u - hit.v) * distances[a] + hit.u * distances[b] + hit.v * distances[c]);
                    const float light = brightness(positions[a], positions[b], positions[c], is_behind);
                    const auto [x, y] = pixel(ray);
                    canvas.set(canvas_column(x, is_behind), y,
                               {light * colour[0], light * colour[1], light * colour[2]});
                }
            }
        }
    }
}

/// Rays would miss a point cloud, so its points are painted as dots, the nearest last.
void draw_points(Canvas& canvas, const Projection& view, std::span<const float> distances, const ColourMap& colours) {
    const auto& positions = view.positions();
    std::vector<std::uint32_t> order = view.used();
    std::sort(order.begin(), order.end(), [&](auto a, auto b) { return positions[a][2] > positions[b][2]; });
    const int radius = std::clamp(static_cast<int>(0.8 * view_size / std::sqrt(order.size())), 1, 10);
    for (const bool is_behind : {false, true}) {
        for (const std::uint32_t point : order) {
            const Colour colour = colours(distances[point]);
            for (int y = -radius; y <= radius; ++y) {
                const auto half_width = static_cast<int>(std::sqrt(radius * radius - y * y + 0.5));
                for (int x = -half_width; x <= half_width; ++x) {
                    canvas.set(canvas_column(static_cast<int>(positions[point][0]) + x, is_behind),
                               static_cast<int>(positions[point][1]) + y, colour);
                }
            }
        }
        std::reverse(order.begin(), order.end());
    }
}

void draw_legend(Canvas& canvas, std::span<const float> distances, const ColourMap& colours) {
    constexpr int left = 2 * view_size + 40;
    constexpr int right = left + 56;
    constexpr int top = 170;
    constexpr int bottom = view_size - 110;
    const double range = colours.highest() - colours.lowest();
    canvas.text(left, top - 80, colours.is_signed() ? "signed distance" : "distance");
    for (int y = top; y <= bottom; ++y) {
        for (int x = left; x < right; ++x) {
            canvas.set(x, y, colours(colours.highest() - range * (y - top) / (bottom - top)));
        }
    }
    const auto has = [&](auto predicate) { return std::any_of(distances.begin(), distances.end(), predicate); };
    const long highest = std::lround(colours.highest() / colours.step());
    const long lowest = colours.is_signed() ? -highest : 0;
    for (long tick = lowest; tick <= highest; ++tick) {
        const double value = static_cast<double>(tick) * colours.step();
        const double y = top + (colours.highest() - value) / range * (bottom - top);
        const char* beyond = tick == highest && has([&](float d) { return d > value; })  ? "> "
                             : tick == lowest && has([&](float d) { return d < value; }) ? "< "
                                                                                         : "";
        canvas.line(right, y, right + 12, y);
        canvas.text(right + 26, y, fmt::format("{}{:g}", beyond, value));
    }
}

} // namespace

std::string heat_map_png(const Context& context, const mesh::Mesh& mesh, const mesh::Deviation& deviation,
                         const ColourMap& colours) {
    Canvas canvas(2 * view_size + legend_width, view_size);
    const Projection view(mesh);
    if (mesh.triangles.empty()) {
        draw_points(canvas, view, deviation.distances, colours);
    } else {
        draw_surface(canvas, context, mesh, view, deviation.distances, colours);
    }
    draw_legend(canvas, deviation.distances, colours);
    return canvas.to_png();
}

} // namespace clbuf::cli
