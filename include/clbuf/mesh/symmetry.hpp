#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/compare.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace clbuf::mesh {

/// How to look for symmetry.
struct SymmetryOptions {
    /// How far a mirrored point may lie from the surface and still match it. By default it is 3% of the RMS distance of
    /// the surface from its centre, which is 2 mm on a face, and down to 0.5% for a shallow sheet.
    std::optional<double> tolerance;
};

/// The points p with normal . p = offset, and how well a shape mirrors in them.
struct MirrorPlane {
    /// A unit vector whose largest component is positive.
    Point normal{1, 0, 0};
    double offset = 0;
    /// The share of the surface whose mirror image does not fall beyond a boundary.
    double overlap = 0;
    /// The share of that which matches.
    double matched = 0;
};

/// What was found.
enum class SymmetryOutcome {
    one_plane,      ///< One plane fits, and clearly better than any other.
    several_planes, ///< Several fit about equally well, as on a box or a cylinder.
    no_plane,       ///< None fits, or one fits only a part that is small or too smooth to tell by.
};

/// The enumerator's name.
CLBUF_MESH_API std::string_view to_string(SymmetryOutcome outcome);

/// A shape's mirror planes, and its departure from the best one.
struct Symmetry {
    SymmetryOutcome outcome = SymmetryOutcome::no_plane;
    /// The plane that fits best, whatever the outcome.
    MirrorPlane best;
    /// Some of the others that fit about as well.
    std::vector<MirrorPlane> others;
    double tolerance = 0;
    /// From each point's image in the best plane to the shape. Positive where it stands out farther than the other
    /// side.
    Deviation asymmetry;
};

/// Finds the mirror planes of a mesh or point cloud in any pose. It may be open, noisy and partly missing.
/// The same input always gives the same result. Throws `ArgumentError` for a shape that has no extent.
CLBUF_MESH_API Symmetry symmetry(const DeviceMesh& mesh, const SymmetryOptions& options = {},
                                 const Monitor& monitor = {});

} // namespace clbuf::mesh
