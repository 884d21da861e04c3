#include "viewpoints.hpp"

#include "vectors.hpp"

#include <algorithm>
#include <map>
#include <numbers>

namespace clbuf::cli {

namespace viewpoints {
namespace {

using namespace vectors;

/// The mean of the normals, by area and without spikes. It is zero for a closed mesh, and of length 1 for a flat one.
Point mean_normal(const mesh::Mesh& mesh, const mesh::Bounds& core) {
    Point sum{};
    double area = 0;
    for (const mesh::Triangle& corners : mesh.triangles) {
        if (!has_stray(mesh, corners, core)) {
            const Point normal = area_normal(mesh, corners);
            sum = sum + normal;
            area += length(normal);
        }
    }
    return area > 0 ? (1 / area) * sum : Point{};
}

/// A sample of the vertices without strays, about its mean and in diagonals.
std::vector<Point> centred_sample(const mesh::Mesh& mesh, const mesh::Bounds& core) {
    std::vector<Point> points = sample_points(mesh).vertices;
    std::erase_if(points, [&](const Point& point) { return is_stray(point, core); });
    Point mean{};
    for (Point& point : points) {
        point = (core.diagonal() > 0 ? 1 / core.diagonal() : 1) * (point - core.centre());
        mean = mean + (1 / static_cast<double>(points.size())) * point;
    }
    std::ranges::transform(points, points.begin(), [&](const Point& point) { return point - mean; });
    return points;
}

/// The direction in which the points spread least, by power iteration.
Point thinnest_direction(std::span<const Point> points) {
    std::array<Point, 3> scatter{};
    for (const Point& point : points) {
        scatter = {scatter[0] + point[0] * point, scatter[1] + point[1] * point, scatter[2] + point[2] * point};
    }
    const double trace = scatter[0][0] + scatter[1][1] + scatter[2][2];
    Point direction = unit({0.1, 0.2, 1});
    for (int step = 0; step < 300 && trace > 0; ++step) {
        direction = unit(trace * direction -
                         Point{dot(scatter[0], direction), dot(scatter[1], direction), dot(scatter[2], direction)});
    }
    return direction;
}

/// Whether the points form one layer across the axis: then those that lie over each other are about equally high.
bool is_one_layer(std::span<const Point> points, const Point& axis) {
    const Point across = unit(cross(axis, std::abs(axis[0]) < 0.5 ? Point{1, 0, 0} : Point{0, 1, 0}));
    std::map<std::array<double, 2>, double> last_heights;
    double steps = 0;
    double heights = 0;
    for (const Point& point : points) {
        const double height = dot(point, axis);
        const std::array cell{std::floor(40 * dot(point, across)), std::floor(40 * dot(point, cross(axis, across)))};
        if (const auto [last, is_new] = last_heights.emplace(cell, height); !is_new && last->second != height) {
            steps += std::abs(height - last->second);
            heights += std::abs(height);
        }
    }
    return steps < 0.45 * heights;
}

/// From 1 for a cap whose top lies along the axis, to -1 for a bowl: how heights fall with the distance from the axis.
double bulge(std::span<const Point> points, const Point& axis) {
    double spread = 0;
    double spread_squares = 0;
    double height_squares = 0;
    double products = 0;
    for (const Point& point : points) {
        const double height = dot(point, axis);
        const double aside = dot(point, point) - height * height;
        spread += aside;
        spread_squares += aside * aside;
        height_squares += height * height;
        products += height * aside;
    }
    const auto count = static_cast<double>(points.size());
    // The last term keeps a nearly flat sheet from having a bulge.
    const double scale = (spread_squares - spread * spread / count) * (height_squares + 1e-3 * count);
    return scale > 0 ? -products / std::sqrt(scale) : 0;
}

/// The coordinate axis that is near a direction, so that an upright scan stays upright; or else the direction.
Point snapped(const Point& direction) {
    const Point rounded{std::trunc(direction[0] / 0.85), std::trunc(direction[1] / 0.85),
                        std::trunc(direction[2] / 0.85)};
    return length(rounded) > 0 ? rounded : direction;
}

/// The z axis, unless the box is much thinner along another.
Point broadside(const mesh::Bounds& box) {
    const Point extent = box.max - box.min;
    const std::size_t thinner = extent[0] < extent[1] ? 0 : 1;
    Point direction{};
    direction[extent[thinner] < 0.5 * extent[2] ? thinner : 2] = 1;
    return direction;
}

/// Looks at the front from aside and above, by angles in radians, which shows a box's depth.
Camera looking_at(const Point& front, double turn, double tilt, const mesh::Bounds& core) {
    const Point right = unit(cross(std::abs(front[2]) > 0.7 ? Point{0, 1, 0} : Point{0, 0, 1}, front));
    const Point up = cross(front, right);
    return {std::cos(tilt) * (std::cos(turn) * front + std::sin(turn) * right) + std::sin(tilt) * up, up, core};
}

std::array<Camera, 2> aimed_cameras(const mesh::Mesh& mesh, const mesh::Bounds& core) {
    constexpr double turn = 0.35;
    constexpr double tilt = 0.2;
    const auto both_sides = [&](const Point& front) {
        return std::array{looking_at(front, turn, tilt, core), looking_at(front, turn + std::numbers::pi, -tilt, core)};
    };
    const auto front_only = [&](const Point& front) {
        return std::array{looking_at(front, -0.45, 0.1, core), looking_at(front, 0.45, 0.1, core)};
    };
    const std::vector<Point> points = centred_sample(mesh, core);
    const Point normal = mean_normal(mesh, core);
    if (length(normal) > 0.3) {
        // A scan that faces into its hollow may be a bowl, or a mask that was stored inside out.
        const Point front = snapped(unit(normal));
        return bulge(points, front) < -0.5 ? both_sides(-1 * front) : front_only(front);
    }
    // A cloud does not say where it faces, and nor does an open mesh that is wound both ways.
    if (const Point axis = snapped(thinnest_direction(points));
        (mesh.triangles.empty() || length(normal) > 1e-6) && is_one_layer(points, axis)) {
        const Point upper = axis[0] + axis[1] + axis[2] < 0 ? -1 * axis : axis;
        return front_only(bulge(points, upper) < -0.3 ? -1 * upper : upper);
    }
    return both_sides(broadside(core));
}

} // namespace
} // namespace viewpoints

std::array<Camera, 2> choose_cameras(const mesh::Mesh& mesh, const mesh::Bounds& core) {
    std::array<Camera, 2> cameras = viewpoints::aimed_cameras(mesh, core);
    Camera::frame(cameras, mesh, core);
    return cameras;
}

} // namespace clbuf::cli
