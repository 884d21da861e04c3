#pragma once

#include <clbuf/export.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace clbuf::mesh {

/// A position in a file's own units and precision.
using Point = std::array<double, 3>;

/// Three vertex indices, anticlockwise when seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// A triangle mesh on the host. Without triangles it is a point cloud.
/// A vertex that is not finite is a missing measurement: it is passed over, and so is any triangle that uses it.
struct Mesh {
    std::vector<Point> vertices;
    std::vector<Triangle> triangles;
};

/// An axis-aligned box.
struct CLBUF_MESH_API Bounds {
    Point min{};
    Point max{};

    /// Half-way between the corners.
    Point centre() const;
    /// The distance between the corners.
    double diagonal() const;
};

/// Throws `ArgumentError` for an index out of range or a coordinate that is not finite.
CLBUF_MESH_API void validate(const Mesh& mesh);

/// The vertices that a triangle uses, in ascending order; every vertex of a point cloud.
CLBUF_MESH_API std::vector<std::uint32_t> used_vertices(const Mesh& mesh);

/// The box around the used vertices.
CLBUF_MESH_API Bounds bounds(const Mesh& mesh);

/// The sum of the triangles' areas.
CLBUF_MESH_API double area(const Mesh& mesh);

/// `points - origin` as floats. Subtracting in double precision first keeps the detail of far-away meshes.
CLBUF_MESH_API std::vector<std::array<float, 3>> recentred(std::span<const Point> points, const Point& origin);

} // namespace clbuf::mesh
