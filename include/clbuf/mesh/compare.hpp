#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/align.hpp>
#include <clbuf/mesh/deviation.hpp>

#include <limits>
#include <optional>
#include <span>

namespace clbuf::mesh {

/// How to compare.
struct CompareOptions {
    /// Gives distances a sign: positive outside the other mesh.
    bool is_signed = false;
    /// If set, A is first aligned to B, and all distances are in B's units.
    std::optional<AlignOptions> align;
    /// If set, each Deviation says how much lies within it, and where the extremes are.
    std::optional<double> tolerance;
    /// Leaves greater distances out of each Deviation. The Hausdorff distance stays that of the whole meshes.
    double max_distance = std::numeric_limits<double>::infinity();
    /// Measures each point along its normal, either way, instead of to its closest point. The signs, the overlap and
    /// the Hausdorff distance still come from closest points.
    bool along_normals = false;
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

/// Whether a required share lies within the tolerance.
enum class Verdict {
    passed,
    too_little_within,
    /// The alignment did not converge, so the distances prove nothing.
    not_aligned,
    /// All was required and nothing was found beyond the tolerance, but the search for the maximum left room for it.
    unproven,
};

/// The distances between two meshes, in both directions.
struct CLBUF_MESH_API Comparison {
    /// A direction is missing only if it is along normals and would end on a point cloud.
    std::optional<Deviation> a_to_b;
    std::optional<Deviation> b_to_a;
    /// The `distance` and the `bound` of Hausdorff, over both directions, even if one has no Deviation.
    double hausdorff = 0;
    double hausdorff_bound = 0;
    /// Set if the options asked for one.
    std::optional<Alignment> alignment;
    MeshSummary a;
    MeshSummary b;

    /// Whether A is the one under inspection. It is, unless B alone is a point cloud: that is then the measurement.
    bool inspects_a() const { return b.triangles > 0 || a.triangles == 0; }
    /// The direction that starts from it.
    const Deviation& inspected() const;
    /// Judges that direction. Throws `ArgumentError` without a tolerance, or unless 0 < `required_share` <= 1.
    Verdict verdict(double required_share) const;
};

/// Measures two meshes or point clouds against each other. Both keep what was computed for them.
CLBUF_MESH_API Comparison compare(const DeviceMesh& a, const DeviceMesh& b, const CompareOptions& options = {},
                                  const Monitor& monitor = {});

/// The same for meshes on the host. It holds one tree at a time, and measures in pieces what does not fit the device.
CLBUF_MESH_API Comparison compare(const Context& context, const Mesh& a, const Mesh& b,
                                  const CompareOptions& options = {}, const Monitor& monitor = {});

/// More points of A, in B's coordinates.
struct Probes {
    std::span<const Point> points;
    /// One for each point: of length 1 and facing as its triangle is wound, or zero.
    std::span<const Point> normals;
    /// That of the comparison's `a_to_b`, so that the overlap is the same.
    Matching matching;
};

/// Measures the points against B as the comparison with these options, less `align`, measured A's vertices.
CLBUF_MESH_API Deviation probe(const Probes& probes, const DeviceMesh& target, const CompareOptions& options = {},
                               const Monitor& monitor = {});

/// The same for a mesh on the host, in pieces if need be.
CLBUF_MESH_API Deviation probe(const Context& context, const Probes& probes, const Mesh& target,
                               const CompareOptions& options = {}, const Monitor& monitor = {});

/// The Hausdorff distance alone, which takes less time than a comparison.
CLBUF_MESH_API Hausdorff hausdorff(const DeviceMesh& a, const DeviceMesh& b, const Monitor& monitor = {});

} // namespace clbuf::mesh
