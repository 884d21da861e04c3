#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <algorithm>
#include <cmath>

namespace clbuf::mesh::detail {

inline Point minus(const Point& a, const Point& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Point plus(const Point& a, const Point& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Point times(const Point& a, double factor) {
    return {a[0] * factor, a[1] * factor, a[2] * factor};
}

inline double dot(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline double length(const Point& a) {
    return std::sqrt(dot(a, a));
}

/// The normal of the triangle, with twice its area as its length.
inline Point area_normal(const Point& a, const Point& b, const Point& c) {
    const Point u = minus(b, a);
    const Point v = minus(c, a);
    return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

inline bool is_finite(const Point& p) {
    return std::isfinite(p[0]) && std::isfinite(p[1]) && std::isfinite(p[2]);
}

inline std::array<float, 3> narrowed(const Point& p) {
    return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
}

inline Point widened(const std::array<float, 3>& p) {
    return {p[0], p[1], p[2]};
}

inline Bounds expanded(const Bounds& box, double margin) {
    return {minus(box.min, {margin, margin, margin}), plus(box.max, {margin, margin, margin})};
}

/// The box around `box` and `p`.
inline Bounds including(const Bounds& box, const Point& p) {
    return {{std::min(box.min[0], p[0]), std::min(box.min[1], p[1]), std::min(box.min[2], p[2])},
            {std::max(box.max[0], p[0]), std::max(box.max[1], p[1]), std::max(box.max[2], p[2])}};
}

/// The distance between the nearest points of two boxes.
inline double gap_between(const Bounds& a, const Bounds& b) {
    const auto gap = [&](std::size_t axis) {
        return std::max({a.min[axis] - b.max[axis], b.min[axis] - a.max[axis], 0.0});
    };
    return length({gap(0), gap(1), gap(2)});
}

template <class T>
std::vector<T> gathered(const std::vector<T>& values, std::span<const std::uint32_t> indices) {
    std::vector<T> result(indices.size());
    std::ranges::transform(indices, result.begin(), [&](std::uint32_t index) { return values[index]; });
    return result;
}

/// Throws unless every side of such a mesh can be numbered in 32 bits, with room to spare for the device's tables.
void check_counts(std::size_t vertices, std::size_t triangles);

[[noreturn]] void throw_bad_index(std::size_t triangle, std::uint32_t vertex, std::size_t vertex_count);

/// Throws for too large a mesh, or an index out of range.
void check_indices(const Mesh& mesh);

/// The triangles that have no missing corner. Throws for an index out of range.
std::vector<Triangle> whole_triangles(const Mesh& mesh);

} // namespace clbuf::mesh::detail
