#pragma once

#include "agreement.hpp"

#include <clbuf/mesh/monitor.hpp>

#include <limits>

namespace clbuf::mesh::alignment {

/// A rotation vector, a translation in the probe's radii, and the logarithm of a change of scale.
using Motion = Eigen::Matrix<double, 7, 1>;

/// Turns, shifts and resizes the probe about its centre.
Pose moved_by(const Pose& pose, const Motion& motion);

/// One pose on its way to a fit. Lengths are in the probe's radii.
struct Candidate {
    enum class State { moving, at_rest, lost };

    Pose pose;
    /// Matches much farther than this are outliers. Infinite until the pose has been measured.
    double reach = std::numeric_limits<double>::infinity();
    /// Whether it started with the rotation that the caller gave.
    bool is_given = false;
    State state = State::moving;

    // From the last iteration.

    Motion last_step = Motion::Zero();
    /// The share of a full step that it takes.
    double pace = 1;
    Agreement agreement{};
    double inliers = 0;
    double rms = 0;
    /// The two motions that the matches resist least.
    std::array<Motion, 2> slides{Motion::Zero(), Motion::Zero()};
};

/// One round of fitting.
struct Stage {
    std::size_t samples;
    std::size_t iterations;
    bool with_scale;
};

/// Robust point-to-plane ICP on all the candidates side by side, so that the device sees them as one query.
/// Gives the number of iterations.
std::size_t fit(Matcher& matcher, std::span<Candidate> candidates, const Stage& stage, const Monitor& monitor);

} // namespace clbuf::mesh::alignment
