#include "camera.hpp"

#include <clbuf/mesh/device_mesh.hpp>

#include <algorithm>
#include <cmath>

namespace clbuf::cli {

mesh::Mesh sample_points(const mesh::Mesh& mesh) {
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
    return sample;
}

mesh::Bounds core_bounds(const Context& context, const mesh::Mesh& mesh) {
    const mesh::DeviceMesh on_device(context, sample_points(mesh));
    mesh::Bounds box = on_device.core_bounds();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        box.min[axis] += on_device.origin()[axis];
        box.max[axis] += on_device.origin()[axis];
    }
    return box;
}

Camera::Camera(const mesh::Point& towards_eye, const mesh::Point& up, const mesh::Bounds& core)
    : centre_(core.centre()) {
    using namespace vectors;
    const Point right = unit(cross(up, towards_eye));
    axes_ = {right, cross(right, towards_eye), -1 * towards_eye};
}

void Camera::frame(std::span<Camera> cameras, const mesh::Mesh& mesh, const mesh::Bounds& core) {
    const double reach = core.diagonal();
    std::vector<mesh::Bounds> frames(cameras.size(), {{reach, reach, 0}, {-reach, -reach, 0}});
    for (const std::uint32_t vertex : mesh::used_vertices(mesh)) {
        if (is_stray(mesh.vertices[vertex], core)) {
            continue;
        }
        for (std::size_t i = 0; i < cameras.size(); ++i) {
            const auto [x, y, z] = cameras[i].to_view(mesh.vertices[vertex]);
            const auto& [low, high] = frames[i];
            frames[i] = {{std::min(low[0], x), std::min(low[1], y), 0},
                         {std::max(high[0], x), std::max(high[1], y), 0}};
        }
    }
    double size = 0;
    for (const auto& [low, high] : frames) {
        size = std::max({size, high[0] - low[0], high[1] - low[1]});
    }
    const double scale = size > 0 ? 0.92 * view_size / size : 1;
    for (std::size_t i = 0; i < cameras.size(); ++i) {
        const mesh::Point middle = frames[i].centre();
        cameras[i].scale_ = scale;
        cameras[i].shift_ = {view_size / 2.0 - scale * middle[0], view_size / 2.0 - scale * middle[1], 0};
    }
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
