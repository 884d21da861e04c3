#include <clbuf/mesh/geometry.hpp>

#include "primitives.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <iterator>

namespace clbuf::mesh {

using detail::check_indices;

namespace {

bool is_whole(const Mesh& mesh, const Triangle& corners) {
    return std::ranges::all_of(corners, [&](std::uint32_t vertex) { return detail::is_finite(mesh.vertices[vertex]); });
}

} // namespace

void detail::check_counts(std::size_t vertices, std::size_t triangles) {
    constexpr std::size_t most = 1'000'000'000;
    if (std::max(vertices, triangles) > most) {
        throw ArgumentError(fmt::format("a mesh may have at most {} vertices and as many triangles", most));
    }
}

void detail::throw_bad_index(std::size_t triangle, std::uint32_t vertex, std::size_t vertex_count) {
    throw ArgumentError(
        fmt::format("triangle {} uses vertex {}, but the mesh has {} vertices", triangle, vertex, vertex_count));
}

void detail::check_indices(const Mesh& mesh) {
    check_counts(mesh.vertices.size(), mesh.triangles.size());
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        if (const auto highest = std::ranges::max(mesh.triangles[t]); highest >= mesh.vertices.size()) {
            throw_bad_index(t, highest, mesh.vertices.size());
        }
    }
}

std::vector<Triangle> detail::whole_triangles(const Mesh& mesh) {
    check_indices(mesh);
    std::vector<Triangle> triangles;
    triangles.reserve(mesh.triangles.size());
    std::ranges::copy_if(mesh.triangles, std::back_inserter(triangles),
                         [&](const Triangle& corners) { return is_whole(mesh, corners); });
    return triangles;
}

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
    for (const Triangle& corners : mesh.triangles) {
        if (is_whole(mesh, corners)) {
            is_used[corners[0]] = is_used[corners[1]] = is_used[corners[2]] = 1;
        }
    }
    std::vector<std::uint32_t> used;
    used.reserve(is_used.size());
    for (std::uint32_t vertex = 0; vertex < is_used.size(); ++vertex) {
        if (is_used[vertex] != 0 && detail::is_finite(mesh.vertices[vertex])) {
            used.push_back(vertex);
        }
    }
    return used;
}

Bounds bounds(const Mesh& mesh) {
    const auto used = used_vertices(mesh);
    if (used.empty()) {
        return {};
    }
    Bounds box{mesh.vertices[used[0]], mesh.vertices[used[0]]};
    for (const std::uint32_t vertex : used) {
        box = detail::including(box, mesh.vertices[vertex]);
    }
    return box;
}

double area(const Mesh& mesh) {
    check_indices(mesh);
    double twice = 0;
    for (const auto [a, b, c] : mesh.triangles) {
        if (is_whole(mesh, {a, b, c})) {
            twice += detail::length(detail::area_normal(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]));
        }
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
