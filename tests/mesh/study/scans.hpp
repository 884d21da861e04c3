#pragma once

#include "mesh/analysis/shapes.hpp"

#include <random>

namespace clbuf::test::shapes {

inline double bump(double x, double y, double at_x, double at_y, double radius) {
    return std::exp(-((x - at_x) * (x - at_x) + (y - at_y) * (y - at_y)) / (radius * radius));
}

/// A face of sorts over the unit square, which mirrors in x = 0.5 alone.
inline double mask_height(double x, double y) {
    const double side = std::abs(x - 0.5);
    return 0.3 * bump(side, y, 0, 0.5, 0.55) + 0.16 * bump(side, 0.6 * y, 0, 0.27, 0.09) -
           0.07 * bump(side, y, 0.22, 0.7, 0.1) + 0.06 * bump(0.5 * side, y, 0, 0.17, 0.06);
}

/// Without the triangles whose first corner `is_cut`.
template <class Predicate>
mesh::Mesh cut(mesh::Mesh mesh, Predicate is_cut) {
    std::erase_if(mesh.triangles, [&](const mesh::Triangle& t) { return is_cut(mesh.vertices[t[0]]); });
    return mesh;
}

/// Shakes each vertex by up to `noise`, and adds small loose triangles in the unit cube's lower half.
inline mesh::Mesh dirty(mesh::Mesh mesh, double noise, std::uint32_t loose, unsigned seed) {
    std::mt19937 random(seed);
    const auto unit = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    for (mesh::Point& vertex : mesh.vertices) {
        for (double& coordinate : vertex) {
            coordinate += noise * (2 * unit() - 1);
        }
    }
    for (std::uint32_t i = 0; i < loose; ++i) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        const mesh::Point at{unit(), unit(), 0.5 * unit()};
        for (int corner = 0; corner < 3; ++corner) {
            mesh.vertices.push_back({at[0] + 0.04 * unit(), at[1] + 0.04 * unit(), at[2] + 0.04 * unit()});
        }
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    return mesh;
}

} // namespace clbuf::test::shapes
