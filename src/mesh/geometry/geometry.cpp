#include <clbuf/mesh/geometry.hpp>

#include "primitives.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <limits>

namespace clbuf::mesh {

namespace {

void check_indices(const Mesh& mesh) {
    // Sides are numbered 3 * triangle + corner in 32 bits.
    constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max() / 3;
    if (mesh.triangles.size() > most || mesh.vertices.size() > most) {
        throw ArgumentError(fmt::format("a mesh may have at most {} vertices and as many triangles", most));
    }
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const auto [a, b, c] = mesh.triangles[t];
        if (const auto highest = std::max(a, std::max(b, c)); highest >= mesh.vertices.size()) {
            throw ArgumentError(fmt::format("triangle {} uses vertex {}, but the mesh has {} vertices", t, highest,
                                            mesh.vertices.size()));
        }
    }
}

} // namespace

Point Bounds::centre() const {
    return {min[0] / 2 + max[0] / 2, min[1] / 2 + max[1] / 2, min[2] / 2 + max[2] / 2};
}

double Bounds::diagonal() const {
    return detail::length(detail::minus(max, min));
}

void validate(const Mesh& mesh) {
    check_indices(mesh);
    const auto bad = std::find_if_not(mesh.vertices.begin(), mesh.vertices.end(), detail::is_finite);
    if (bad != mesh.vertices.end()) {
        throw ArgumentError(
            fmt::format("vertex {} has a coordinate that is NaN or infinite", bad - mesh.vertices.begin()));
    }
}

std::vector<std::uint32_t> used_vertices(const Mesh& mesh) {
    check_indices(mesh);
    std::vector<std::uint8_t> is_used(mesh.vertices.size(), mesh.triangles.empty() ? 1 : 0);
    for (const auto [a, b, c] : mesh.triangles) {
        is_used[a] = is_used[b] = is_used[c] = 1;
    }
    return detail::marked_indices(is_used);
}

Bounds bounds(const Mesh& mesh) {
    const auto used = used_vertices(mesh);
    if (used.empty()) {
        return {};
    }
    Bounds box{mesh.vertices[used[0]], mesh.vertices[used[0]]};
    for (const std::uint32_t vertex : used) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.min[axis] = std::min(box.min[axis], mesh.vertices[vertex][axis]);
            box.max[axis] = std::max(box.max[axis], mesh.vertices[vertex][axis]);
        }
    }
    return box;
}

double area(const Mesh& mesh) {
    check_indices(mesh);
    double twice = 0;
    for (const auto [a, b, c] : mesh.triangles) {
        twice += detail::length(detail::area_normal(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]));
    }
    return twice / 2;
}

std::vector<std::array<float, 3>> recentred(std::span<const Point> points, const Point& origin) {
    std::vector<std::array<float, 3>> result(points.size());
    std::transform(points.begin(), points.end(), result.begin(),
                   [&](const Point& point) { return detail::narrowed(detail::minus(point, origin)); });
    return result;
}

} // namespace clbuf::mesh
