#pragma once

#include <clbuf/mesh/align.hpp>
#include <clbuf/mesh/statistics.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace clbuf::mesh {

/// How to compare.
struct CompareOptions {
    /// Gives distances a sign: positive outside the other mesh.
    bool is_signed = false;
    /// If set, A is first aligned to B, and all distances are in B's units.
    std::optional<AlignOptions> align;
};

/// From the vertices of one mesh to the surface of the other.
struct Deviation {
    /// For each vertex, in the mesh's order. NaN for one that no triangle uses.
    std::vector<float> distances;
    /// For each vertex, 1 if its closest point lies on the other mesh's open boundary.
    std::vector<std::uint8_t> on_boundary;
    /// Of every vertex that has a distance.
    Statistics all;
    /// Without the vertices that `on_boundary` marks.
    Statistics overlap;
};

/// The distances between two meshes, in both directions.
struct Comparison {
    /// A direction is missing if it would end on a point cloud.
    std::optional<Deviation> a_to_b;
    std::optional<Deviation> b_to_a;
    /// The largest distance in the directions that were measured.
    double hausdorff = 0;
    /// Set if the options asked for one.
    std::optional<Alignment> alignment;
};

/// Measures two meshes against each other. One of them may be a point cloud.
Comparison compare(const Context& context, const Mesh& a, const Mesh& b, const CompareOptions& options = {},
                   const Monitor& monitor = {});

} // namespace clbuf::mesh
