#pragma once

#include "scan.hpp"

namespace clbuf::mesh::alignment {

/// How hard to look for poses.
struct Effort {
    /// How many keypoints the probe gets, if it is as large as the target.
    double keypoints;
    /// The longest pair, in spacings of the keypoints. Short pairs suit a small overlap, and long ones smooth shapes.
    double longest_pair;
    /// The share of the target's keypoints that count votes.
    double references;
    std::size_t poses;
};

constexpr Effort usual_effort{.keypoints = 450, .longest_pair = 12, .references = 0.5, .poses = 48};
constexpr Effort great_effort{.keypoints = 1000, .longest_pair = 9, .references = 1, .poses = 192};

/// Rough poses, the likeliest first.
struct Proposals {
    std::vector<Pose> poses;
    /// About how far each may be from the fit that it stands for, in the probe's radii.
    double precision = 0;
};

/// Proposes poses of this `scale` for `probe` on `target`, by the voting of point pair features (Drost,
/// Ulrich, Navab and Ilic, 2010). The probe should be the smaller, or not much the larger.
Proposals propose_poses(const Scan& probe, const Scan& target, double scale, const Effort& effort);

} // namespace clbuf::mesh::alignment
