#pragma once

#include <clbuf/mesh/compare.hpp>

#include <optional>
#include <string>
#include <vector>

namespace clbuf::cli {

/// The options of `compare` that move A.
struct AlignRequest {
    bool aligns = false;
    bool scales = false;
    bool refines = false;
    /// None, or A's file and B's.
    std::vector<std::string> landmarks;
    std::optional<std::string> transform;
    std::optional<std::string> save_transform;

    /// The files that these options read.
    std::vector<std::string> inputs() const;
};

/// Where A starts from.
struct StartingPose {
    /// It is applied to A before anything else, so it may be a mirror.
    std::optional<mesh::Transform> given;
    /// How to go on from there.
    std::optional<mesh::AlignOptions> options;
};

/// Reads the matrix and the landmarks.
StartingPose starting_pose(const AlignRequest& request);

/// Says what an outcome other than `converged` means, and what to try.
std::string explain(mesh::AlignOutcome outcome, const AlignRequest& request);

/// A remark for meshes whose sizes differ as if by their units, unless the comparison shows one to be a small piece of
/// the other.
std::optional<std::string> units_remark(const mesh::Mesh& a, const mesh::Mesh& b, const mesh::Comparison& comparison);

} // namespace clbuf::cli
