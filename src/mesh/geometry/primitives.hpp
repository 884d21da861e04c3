#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <algorithm>
#include <cmath>

namespace clbuf::mesh::detail {

inline Point minus(const Point& a, const Point& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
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

inline bool is_collapsed(const Triangle& t) {
    return t[0] == t[1] || t[1] == t[2] || t[2] == t[0];
}

/// Where `marks` is not zero.
inline std::vector<std::uint32_t> marked_indices(std::span<const std::uint8_t> marks) {
    std::vector<std::uint32_t> indices;
    indices.reserve(marks.size());
    for (std::uint32_t index = 0; index < marks.size(); ++index) {
        if (marks[index] != 0) {
            indices.push_back(index);
        }
    }
    return indices;
}

} // namespace clbuf::mesh::detail
