#pragma once

#include "../analysis/meter.hpp"
#include "scan.hpp"

namespace clbuf::mesh::alignment {

/// How one sample lies to the target, in the target's coordinates.
struct Match {
    /// The unit direction in which the distance grows.
    std::array<float, 3> direction;
    /// Negative if the sample lies beyond the target's boundary, or out of reach.
    float distance;
};

/// Finds on the device where one scan's samples meet another scan.
class Matcher {
public:
    Matcher(const Scan& probe, const Scan& target, std::size_t most_samples);

    /// The matches of the first `count` samples in each of the poses, pose after pose. The search looks `reach` of the
    /// target's radii far. The result is good until the next call.
    std::span<const Match> match(std::span<const Pose> poses, std::size_t count, double reach);

    const Scan& probe() const { return probe_; }
    const Scan& target() const { return target_; }
    std::span<const Eigen::Vector3f> samples() const { return samples_; }

private:
    const Scan& probe_;
    const Scan& target_;
    Context context_;
    std::vector<Eigen::Vector3f> samples_;
    std::vector<Match> found_;
    BufferGPU<float> points_{context_, 0, {.element_size = 3, .name = "alignment samples"}};
    BufferGPU<detail::Placement> placements_{context_, 0, {.name = "poses"}};
    BufferGPU<float> moved_{context_, 0, {.element_size = 3, .name = "moved samples"}};
    RayIntersectionBuffer hits_{context_, 0, {.name = "closest points"}};
    BufferGPU<Match> matches_{context_, 0, {.name = "matches"}};
};

} // namespace clbuf::mesh::alignment
