#pragma once

// Cutting meshes on the host into parts that fit the device.

#include <clbuf/mesh/geometry.hpp>

namespace clbuf::mesh::detail {

/// A part of a mesh or point cloud, with only the vertices that it uses.
struct Region {
    /// The number in `vertex_numbers` of a vertex that was made by cutting a triangle.
    static constexpr std::uint32_t added = 0xffffffff;

    Mesh mesh;
    /// For each vertex, its number in the whole mesh.
    std::vector<std::uint32_t> vertex_numbers;

    /// Its triangles, or the points of a cloud.
    std::size_t size() const { return mesh.triangles.empty() ? mesh.vertices.size() : mesh.triangles.size(); }
};

/// All of a mesh but its missing and unused vertices.
Region whole_region(const Mesh& mesh);

/// Some of a region's triangles, or of a cloud's points, in the order given.
Region subregion(const Region& region, std::span<const std::uint32_t> items);

/// The box around a triangle, or around the point of a cloud.
Bounds item_bounds(const Mesh& mesh, std::uint32_t item);

/// Parts two or more triangles or points at the middle of their longest extent. Each half keeps their order.
std::array<std::vector<std::uint32_t>, 2> halves(const Mesh& mesh, std::span<const std::uint32_t> items);

/// Cuts each triangle that has a side longer than `length` in two, across its longest side.
void bisect_long_triangles(Region& region, double length);

/// A thousand or so of a region's triangles or points: enough to tell its size and that of its edges.
Mesh thinned(const Region& whole);

/// A stand-in of at most `most` triangles or points, made by merging the vertices in each cell of a grid.
Mesh simplified(const Mesh& mesh, std::size_t most);

/// 0, 1, 2 and so on.
std::vector<std::uint32_t> all_items(std::size_t count);

} // namespace clbuf::mesh::detail
