#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/geometry.hpp>

#include <array>

namespace clbuf::mesh {

/// The map p -> scale * rotation * p + translation. The default changes nothing.
struct CLBUF_MESH_API Transform {
    /// By rows.
    std::array<Point, 3> rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Point translation{};
    double scale = 1;

    /// Where a point goes.
    Point operator()(const Point& p) const {
        const auto row = [&](std::size_t i) {
            return scale * (rotation[i][0] * p[0] + rotation[i][1] * p[1] + rotation[i][2] * p[2]) + translation[i];
        };
        return {row(0), row(1), row(2)};
    }

    /// The map that undoes this one.
    Transform inverse() const;

    /// The angle of the rotation about its axis, from 0 to 180.
    double degrees() const;

    /// The 4 x 4 matrix for column vectors, by rows.
    std::array<std::array<double, 4>, 4> matrix() const;
};

/// The mesh with each vertex moved.
CLBUF_MESH_API Mesh transformed(Mesh mesh, const Transform& transform);

} // namespace clbuf::mesh
