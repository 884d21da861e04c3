#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/device_mesh.hpp>
#include <clbuf/mesh/monitor.hpp>
#include <clbuf/mesh/transform.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace clbuf::mesh {

/// How to align.
struct AlignOptions {
    /// Also finds a uniform scale.
    bool with_scale = false;
    /// How many points to fit, spread by area: from 64 to 4,194,304.
    std::size_t samples = 8192;
    /// The most iterations of each stage of the search, and of the final fit. At least 1.
    std::size_t max_iterations = 60;
    /// The given pose of the moving mesh. Of poses that fit equally well, the nearest to it is chosen.
    Transform start{};
    /// Only polishes `start`. Other poses are looked at for the outcome alone.
    bool refine_only = false;
};

/// How an alignment ended.
enum class AlignOutcome {
    converged,       ///< The pose is right, or equal to the right one by a symmetry of either shape.
    iteration_limit, ///< It was still moving.
    poor_fit,        ///< Even in the best pose, the shapes differ too much to tell that it is right.
    no_overlap,      ///< Too few points found a match away from the other mesh's boundary.
    ambiguous,       ///< Another pose fits about as well.
    local_minimum,   ///< Only with `refine_only`: a pose far from the given one fits better.
    mirrored,        ///< The mirror image fits much better, as with a left and a right bone.
};

/// The enumerator's name.
CLBUF_MESH_API std::string_view to_string(AlignOutcome outcome);

/// A pose, and how well it fits.
struct Alignment {
    /// Takes the moving mesh onto the fixed one: the best pose found, whatever the outcome. It includes the start.
    Transform transform;
    AlignOutcome outcome = AlignOutcome::no_overlap;
    /// The iterations of all stages together.
    std::size_t iterations = 0;
    /// The share of the samples that are neither boundary matches nor outliers. They lie on the moving mesh, unless
    /// the fixed one is much smaller or is the only point cloud.
    double inliers = 0;
    /// The RMS distance of those samples, in the fixed mesh's units.
    double rms = 0;

    bool converged() const noexcept { return outcome == AlignOutcome::converged; }
};

/// Finds the pose in which `moving` fits `fixed`, from any rotation and shift. They may overlap in part, and either or
/// both may be point clouds. The same input always gives the same result.
CLBUF_MESH_API Alignment align(const DeviceMesh& moving, const DeviceMesh& fixed, const AlignOptions& options = {},
                               const Monitor& monitor = {});

/// The same for meshes on the host.
CLBUF_MESH_API Alignment align(const Context& context, const Mesh& moving, const Mesh& fixed,
                               const AlignOptions& options = {}, const Monitor& monitor = {});

/// Polishes `options.start` and passes no verdict, which is several times quicker. It is for a pose that is known to
/// be about right, such as that of an earlier alignment to a similar shape.
CLBUF_MESH_API Transform polish(const DeviceMesh& moving, const DeviceMesh& fixed, const AlignOptions& options = {},
                                const Monitor& monitor = {});

/// The transform that takes each `moving` landmark nearest to its `fixed` partner, by Procrustes analysis. A pair with
/// a point that is not finite is missing. Throws `ArgumentError` if the lists differ in length, or if the pairs are
/// fewer than three or lie on a line.
CLBUF_MESH_API Transform fit_landmarks(std::span<const Point> moving, std::span<const Point> fixed,
                                       bool with_scale = false);

/// The change of units that would explain why one mesh is `size_ratio` times as large as another: 10, 25.4, 100 or
/// 1,000, or one over those. Nothing if the ratio is near none of them.
CLBUF_MESH_API std::optional<double> likely_unit_factor(double size_ratio);

} // namespace clbuf::mesh
