#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/device_mesh.hpp>
#include <clbuf/mesh/monitor.hpp>
#include <clbuf/mesh/transform.hpp>

#include <cstddef>
#include <string_view>

namespace clbuf::mesh {

/// How to align.
struct AlignOptions {
    /// Also finds a uniform scale.
    bool with_scale = false;
    /// How many points of the moving mesh to fit, spread by area: from 64 to 4,194,304.
    std::size_t samples = 8192;
    /// The most iterations of each stage: two searches for a start, and the final fit. At least 1.
    std::size_t max_iterations = 60;
};

/// How an alignment ended.
enum class AlignOutcome {
    converged,       ///< It came to rest, and the shapes are close.
    iteration_limit, ///< It was still moving.
    poor_fit,        ///< It came to rest, but the shapes are typically more than 5% of their radius apart.
    no_overlap,      ///< Too few points found a match away from the other mesh's boundary.
};

/// The enumerator's name.
CLBUF_MESH_API std::string_view to_string(AlignOutcome outcome);

/// A pose, and how well it fits.
struct Alignment {
    /// Takes the moving mesh onto the fixed one: the best pose found, whatever the outcome.
    Transform transform;
    AlignOutcome outcome = AlignOutcome::no_overlap;
    /// The iterations of all stages together.
    std::size_t iterations = 0;
    /// The share of the samples that are neither boundary matches nor outliers.
    double inliers = 0;
    /// The RMS distance of those samples, in the fixed mesh's units.
    double rms = 0;

    bool converged() const noexcept { return outcome == AlignOutcome::converged; }
};

/// Fits `moving` to `fixed` by robust point-to-plane ICP from several starts. Either may be a point cloud.
CLBUF_MESH_API Alignment align(const DeviceMesh& moving, const DeviceMesh& fixed, const AlignOptions& options = {},
                               const Monitor& monitor = {});

/// The same for meshes on the host.
CLBUF_MESH_API Alignment align(const Context& context, const Mesh& moving, const Mesh& fixed,
                               const AlignOptions& options = {}, const Monitor& monitor = {});

} // namespace clbuf::mesh
