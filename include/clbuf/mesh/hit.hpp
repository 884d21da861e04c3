#pragma once

#include <clbuf/buffer.hpp>

#include <cstdint>
#include <limits>

namespace clbuf::mesh {

/// A point on a mesh: (1 - u - v) A + u B + v C, for a triangle with corners A, B and C. On an edge or a corner, the
/// weights of the other corners are exactly zero. A default Hit is a miss.
/// In a point cloud, `triangle` is the index of the point, and `u` and `v` are zero.
struct Hit {
    /// The `triangle` of a miss.
    static constexpr std::uint32_t no_triangle = 0xffffffff;

    /// From the query point or the ray's origin, in the mesh's units. Infinite for a miss.
    float distance = std::numeric_limits<float>::infinity();
    std::uint32_t triangle = no_triangle;
    float u = 0;
    float v = 0;

    /// False for a miss.
    bool found() const noexcept { return triangle != no_triangle; }

    friend bool operator==(const Hit&, const Hit&) = default;
};

/// A point of a cloud, as a query finds it. A default NearPoint is a miss.
struct NearPoint {
    /// The `index` of a miss.
    static constexpr std::uint32_t no_point = Hit::no_triangle;

    /// From the query point. Infinite for a miss.
    float distance = std::numeric_limits<float>::infinity();
    std::uint32_t index = no_point;

    /// False for a miss.
    bool found() const noexcept { return index != no_point; }

    friend bool operator==(const NearPoint&, const NearPoint&) = default;
};

/// The results of a query, of rays and of closest points alike.
using RayIntersectionBuffer = BufferGPU<Hit>;

} // namespace clbuf::mesh
