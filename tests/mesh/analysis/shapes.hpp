#pragma once

#include <clbuf/mesh/transform.hpp>

#include <cmath>
#include <numbers>

namespace clbuf::test::shapes {

/// The cube from -half to half, facing outwards.
inline mesh::Mesh cube(double half = 1) {
    mesh::Mesh cube{.triangles = {{0, 2, 3},
                                  {0, 3, 1},
                                  {4, 5, 7},
                                  {4, 7, 6},
                                  {0, 1, 5},
                                  {0, 5, 4},
                                  {2, 6, 7},
                                  {2, 7, 3},
                                  {0, 4, 6},
                                  {0, 6, 2},
                                  {1, 3, 7},
                                  {1, 7, 5}}};
    for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int bit) { return (corner & bit) != 0 ? half : -half; };
        cube.vertices.push_back({side(1), side(2), side(4)});
    }
    return cube;
}

/// The surface z = height(x, y) over [left, left + 1] x [0, 1], facing up.
template <class Height>
mesh::Mesh sheet(std::uint32_t cells, double left, Height height) {
    mesh::Mesh sheet;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const double x = left + 1.0 * column / cells;
            const double y = 1.0 * row / cells;
            sheet.vertices.push_back({x, y, height(x, y)});
            if (const std::uint32_t at = row * (cells + 1) + column; row < cells && column < cells) {
                sheet.triangles.push_back({at, at + 1, at + cells + 2});
                sheet.triangles.push_back({at, at + cells + 2, at + cells + 1});
            }
        }
    }
    return sheet;
}

inline mesh::Mesh flat_sheet(std::uint32_t cells, double left, double z) {
    return sheet(cells, left, [z](double, double) { return z; });
}

/// A sheet with no symmetry.
inline mesh::Mesh hills(std::uint32_t cells, double left = 0) {
    return sheet(cells, left, [](double x, double y) {
        return 0.12 * std::sin(5 * x + 2 * y * y) * std::cos(4 * y - x) + 0.04 * std::sin(11 * x * y + 7 * x * x);
    });
}

/// A turn about an axis through zero, then a shift.
inline mesh::Transform motion(double degrees, mesh::Point axis, const mesh::Point& shift, double scale = 1) {
    const double length = std::hypot(axis[0], axis[1], axis[2]);
    const double x = axis[0] / length;
    const double y = axis[1] / length;
    const double z = axis[2] / length;
    const double s = std::sin(degrees * std::numbers::pi / 180);
    const double c = std::cos(degrees * std::numbers::pi / 180);
    const double k = 1 - c;
    return {{{{c + k * x * x, k * x * y - s * z, k * x * z + s * y},
              {k * x * y + s * z, c + k * y * y, k * y * z - s * x},
              {k * x * z - s * y, k * y * z + s * x, c + k * z * z}}},
            shift,
            scale};
}

} // namespace clbuf::test::shapes
