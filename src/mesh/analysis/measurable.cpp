#include "measurable.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace clbuf::mesh::detail {

Bounds measurable_bounds(const Mesh& mesh) {
    validate(mesh);
    if (mesh.vertices.empty()) {
        throw ArgumentError("the mesh has no vertices");
    }
    const Bounds box = bounds(mesh);
    constexpr double limit = 1e30;
    double extent = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        extent = std::max(extent, box.max[axis] - box.min[axis]);
        if (const double farthest = std::max(box.max[axis], -box.min[axis]); farthest > limit) {
            throw ArgumentError(fmt::format("a coordinate has magnitude {}, and the limit is {}", farthest, limit));
        }
    }
    if (extent > 0 && extent < 1 / limit) {
        throw ArgumentError(fmt::format("the mesh is {} wide, and the least is {:g}", extent, 1 / limit));
    }
    return box;
}

void require_a_surface(const Mesh& a, const Mesh& b) {
    measurable_bounds(a);
    measurable_bounds(b);
    if (a.triangles.empty() && b.triangles.empty()) {
        throw ArgumentError("both meshes are point clouds: one of them needs faces to measure against");
    }
}

} // namespace clbuf::mesh::detail
