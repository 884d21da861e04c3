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

} // namespace clbuf::mesh::detail
