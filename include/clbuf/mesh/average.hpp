#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/batch.hpp>

#include <cstdint>

namespace clbuf::mesh {

/// How to average.
struct AverageOptions {
    /// Without it, the scans are taken to lie on the template already.
    std::optional<AlignOptions> align = AlignOptions{};
    /// How often the vertices may move. At least 1.
    std::size_t max_rounds = 20;
    /// As in BatchOptions.
    std::optional<unsigned> loading_threads;
};

/// What became of one scan.
struct AveragedScan {
    /// Why it could not be loaded or matched; empty if it could.
    std::string error;
    /// The transform takes it onto the average. The other fields are those of its first alignment.
    std::optional<Alignment> alignment;
    /// The diagonal of the box around it without its strays, which can show that it is in other units.
    double size = 0;
    /// The median distance from the average's vertices to it.
    double median_distance = 0;

    bool is_used() const noexcept { return error.empty() && (!alignment || alignment->converged()); }
};

/// The average shape of some scans.
struct Average {
    /// The template, with its vertices moved and in their order, and without bodies that only one scan has.
    Mesh mesh;
    /// For each vertex, how many scans are behind it. With fewer than two, it has followed its neighbours.
    std::vector<std::uint32_t> counts;
    /// For each vertex, the standard deviation of those scans across the surface. NaN for fewer than two.
    std::vector<float> spread;
    std::vector<AveragedScan> scans;
    std::size_t rounds = 0;
    /// False if it was still moving after the last round.
    bool has_settled = false;
};

/// Aligns `count` scans to a template, and moves its vertices to the mean of their matches until they settle. The
/// template gives only the vertices, the faces and the pose: it counts as a scan if `load` gives it too.
/// Any of them may be point clouds. The device holds 4 bytes for each vertex and scan.
CLBUF_MESH_API Average average(const DeviceMesh& template_mesh, std::size_t count, const MeshLoader& load,
                               const AverageOptions& options = {}, const Monitor& monitor = {});

} // namespace clbuf::mesh
