#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace clbuf::mesh::bvh {

/// Undoes to_ordered in cl/mesh/bvh/box.cl.
inline float from_ordered(std::uint32_t ordered) {
    constexpr std::uint32_t sign = 0x80000000;
    return std::bit_cast<float>((ordered & sign) != 0 ? ordered ^ sign : ~ordered);
}

/// A box that many work-items grow together. cl/mesh/bvh/box.cl describes it.
struct AtomicBox {
    std::array<std::uint32_t, 6> sides;
};

/// What the build kernels find. It starts as zeros and is raised atomically, so a least value is kept inverted.
struct Report {
    AtomicBox core;                      ///< Around the mesh without its strays.
    float farthest_stray;                ///< Its largest coordinate, or zero.
    std::uint32_t inverted_bad_triangle; ///< The first with a bad index or coordinate.
    std::uint32_t missing_points;        ///< Those of a cloud that are not finite.
    std::uint32_t largest_crowd;         ///< A crowd is a long run of equal keys.
    std::uint32_t crowding;              ///< The crowds' triangles, once for each time that theirs was halved.
    std::uint32_t inverted_crowds_begin; ///< With the next, the sorted positions between which all crowds lie.
    std::uint32_t crowds_end;
    std::array<std::uint32_t, 32> level_sizes; ///< The nodes of each level below the root.
};

/// The first words of a tree. cl/mesh/bvh/layout.cl describes them.
struct Header {
    float scale;
    std::uint32_t first_leaf_word;
    std::array<float, 3> low;
    std::array<float, 3> high;
    std::uint32_t holds_points;
};

} // namespace clbuf::mesh::bvh
