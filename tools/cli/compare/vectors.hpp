#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <cmath>

namespace clbuf::cli::vectors {

using mesh::Point;

inline Point operator+(const Point& a, const Point& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Point operator-(const Point& a, const Point& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Point operator*(double factor, const Point& a) {
    return {factor * a[0], factor * a[1], factor * a[2]};
}

inline double dot(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Point cross(const Point& a, const Point& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length(const Point& a) {
    return std::sqrt(dot(a, a));
}

/// Zero stays zero.
inline Point unit(const Point& a) {
    const double size = length(a);
    return size > 0 ? (1 / size) * a : Point{};
}

/// The normal of a triangle, with twice its area as its length.
inline Point area_normal(const mesh::Mesh& mesh, const mesh::Triangle& corners) {
    const Point& first = mesh.vertices[corners[0]];
    return cross(mesh.vertices[corners[1]] - first, mesh.vertices[corners[2]] - first);
}

} // namespace clbuf::cli::vectors
