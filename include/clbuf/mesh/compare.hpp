#pragma once

#include <clbuf/export.hpp>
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

/// From every point of one mesh's faces to the surface of the other.
struct SurfaceDeviation {
    SurfaceStatistics all;
    /// Without the points whose closest point lies on the other mesh's open boundary.
    SurfaceStatistics overlap;
};

/// From one mesh to the surface of the other.
struct Deviation {
    /// For each vertex, in the mesh's order. NaN for one that is missing, or that no triangle uses.
    std::vector<float> distances;
    /// For each vertex, 1 if its closest point lies on the other mesh's open boundary.
    std::vector<std::uint8_t> on_boundary;
    /// Of every vertex that has a distance.
    Statistics all;
    /// Without the vertices that `on_boundary` marks.
    Statistics overlap;
    /// The figures by area. A point cloud has none.
    std::optional<SurfaceDeviation> surface;
};

/// The largest distance from a point of either mesh to the other's surface.
struct Hausdorff {
    /// The largest that was found.
    double distance = 0;
    /// The true one is at most this. The two are within 0.1%, or 1e-5 of the smaller mesh's diagonal, unless the
    /// surfaces so nearly coincide that the search was cut short.
    double bound = 0;
};

/// What was measured of one mesh.
struct MeshSummary {
    std::size_t vertices = 0;         ///< Those in use.
    std::size_t skipped_vertices = 0; ///< Those that are not finite.
    std::size_t triangles = 0;
    double area = 0; ///< In the mesh's own units, with duplicate faces counted once.
};

/// The distances between two meshes, in both directions.
struct Comparison {
    /// A direction is missing if it would end on a point cloud.
    std::optional<Deviation> a_to_b;
    std::optional<Deviation> b_to_a;
    /// The `distance` and the `bound` of Hausdorff, over the directions that were measured.
    double hausdorff = 0;
    double hausdorff_bound = 0;
    /// Set if the options asked for one.
    std::optional<Alignment> alignment;
    MeshSummary a;
    MeshSummary b;
};

/// Measures two meshes against each other. One of them may be a point cloud. Both keep what was computed for them.
CLBUF_MESH_API Comparison compare(const DeviceMesh& a, const DeviceMesh& b, const CompareOptions& options = {},
                                  const Monitor& monitor = {});

/// The same for meshes on the host. It holds one tree at a time, and measures in pieces what does not fit the device.
CLBUF_MESH_API Comparison compare(const Context& context, const Mesh& a, const Mesh& b,
                                  const CompareOptions& options = {}, const Monitor& monitor = {});

/// The Hausdorff distance alone, which takes less time than a comparison.
CLBUF_MESH_API Hausdorff hausdorff(const DeviceMesh& a, const DeviceMesh& b, const Monitor& monitor = {});

} // namespace clbuf::mesh
