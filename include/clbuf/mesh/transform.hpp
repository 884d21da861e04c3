#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/geometry.hpp>

#include <array>
#include <filesystem>

namespace clbuf::mesh {

/// The map p -> scale * rotation * p + translation. The default changes nothing.
/// With a negative scale it is a mirror.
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

    /// Whether it turns a left hand into a right one.
    bool mirrors() const;

    /// The angle of the rotation about its axis, from 0 to 180.
    double degrees() const;

    /// The 4 x 4 matrix for column vectors, by rows.
    std::array<std::array<double, 4>, 4> matrix() const;
};

/// The map that applies `first` and then `second`, as the product of their matrices does.
CLBUF_MESH_API Transform operator*(const Transform& second, const Transform& first);

/// The mesh with each vertex moved. A mirror also reverses the triangles, so that the outside stays outside.
CLBUF_MESH_API Mesh transformed(Mesh mesh, const Transform& transform);

/// The transform with this 4 x 4 matrix for column vectors. A matrix that was rounded to a few digits gives the nearest
/// similarity. One that stretches, shears, flattens or projects throws `ArgumentError`, which says so.
CLBUF_MESH_API Transform to_transform(const std::array<std::array<double, 4>, 4>& matrix);

/// The same for a file of four rows of four numbers. Errors name the file.
CLBUF_MESH_API Transform read_transform(const std::filesystem::path& path);

/// Saves the matrix with all its digits, as CloudCompare and `numpy.loadtxt` read it. The file is replaced whole or not
/// at all. Throws `std::system_error` if it cannot be written.
CLBUF_MESH_API void write_transform(const std::filesystem::path& path, const Transform& transform);

} // namespace clbuf::mesh
