#include "camera.hpp"

#include <clbuf/mesh/device_mesh.hpp>

#include <algorithm>
#include <cmath>

namespace clbuf::cli {

namespace {

/// Looks along z with y up, unless the box is much thinner along another axis.
std::array<mesh::Point, 3> view_axes(const mesh::Bounds& box) {
    const auto extent = [&](std::size_t axis) { return box.max[axis] - box.min[axis]; };
    const std::size_t thinner = extent(0) < extent(1) ? 0 : 1;
    const std::size_t along = extent(thinner) < 0.5 * extent(2) ? thinner : 2;
    const auto direction = [&](double right, double up, double towards) {
        mesh::Point point{};
        point[(along + 1) % 3] = right;
        point[(along + 2) % 3] = up;
        point[along] = towards;
        return point;
    };
    // A slight turn and tilt show a box's depth.
    const double turn = 0.35;
    const double tilt = 0.2;
    return {direction(std::cos(turn), 0, -std::sin(turn)),
            direction(std::sin(tilt) * std::sin(turn), -std::cos(tilt), std::sin(tilt) * std::cos(turn)),
            direction(-std::cos(tilt) * std::sin(turn), -std::sin(tilt), -std::cos(tilt) * std::cos(turn))};
}

} // namespace

mesh::Bounds core_bounds(const Context& context, const mesh::Mesh& mesh) {
    constexpr std::size_t most_samples = 10'000;
    mesh::Mesh sample;
    for (std::size_t t = 0; t < mesh.triangles.size(); t += mesh.triangles.size() / most_samples + 1) {
        for (const std::uint32_t vertex : mesh.triangles[t]) {
            sample.vertices.push_back(mesh.vertices[vertex]);
        }
    }
    for (std::size_t vertex = 0; mesh.triangles.empty() && vertex < mesh.vertices.size();) {
        const bool is_missing = std::isnan(mesh.vertices[vertex][0]);
        if (!is_missing) {
            sample.vertices.push_back(mesh.vertices[vertex]);
        }
        vertex += is_missing ? 1 : mesh.vertices.size() / most_samples + 1;
    }
    const mesh::DeviceMesh on_device(context, sample);
    mesh::Bounds box = on_device.core_bounds();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        box.min[axis] += on_device.origin()[axis];
        box.max[axis] += on_device.origin()[axis];
    }
    return box;
}

bool is_stray(const mesh::Point& vertex, const mesh::Bounds& core) {
    // A stray is farther from the box than that is wide, so this lets none in, but does what the sample has missed.
    const mesh::Point centre = core.centre();
    return mesh::Bounds{centre, vertex}.diagonal() > core.diagonal();
}

Camera::Camera(std::span<const mesh::Point> vertices, std::span<const float> distances, const mesh::Bounds& core)
    : axes_(view_axes(core)), centre_(core.centre()) {
    const double reach = core.diagonal();
    mesh::Bounds frame{{reach, reach, 0}, {-reach, -reach, 0}};
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
        const auto [x, y, z] = to_view(vertices[vertex]);
        if (!std::isnan(distances[vertex]) && !is_stray(vertices[vertex], core)) {
            frame = {{std::min(frame.min[0], x), std::min(frame.min[1], y), 0},
                     {std::max(frame.max[0], x), std::max(frame.max[1], y), 0}};
        }
    }
    const double size = std::max(frame.max[0] - frame.min[0], frame.max[1] - frame.min[1]);
    scale_ = size > 0 ? 0.92 * view_size / size : 1;
    const mesh::Point middle = frame.centre();
    shift_ = {view_size / 2.0 - scale_ * middle[0], view_size / 2.0 - scale_ * middle[1], 0};
}

mesh::Point Camera::from_view(const mesh::Point& seen) const {
    mesh::Point point = centre_;
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            point[axis] += axes_[i][axis] * (seen[i] - shift_[i]) / scale_;
        }
    }
    return point;
}

} // namespace clbuf::cli
