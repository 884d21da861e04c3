#pragma once

#include "matching.hpp"

#include <clbuf/mesh/monitor.hpp>

namespace clbuf::mesh::detail {

/// A mesh whose vertices have been measured against another.
struct MeasuredMesh {
    DeviceMesh mesh;
    BufferGPU<Placement> placement;
    /// For each vertex, its distance and its closest triangle.
    BufferGPU<SurfaceDistance> distances;
    BufferGPU<std::uint32_t> nearest;
    BufferGPU<Peaks> peaks;
    /// See Queries::noise.
    float noise = 0;
    Matching matching;
    /// Asks the search for `peak_position`: where it last raised the peak, in the target's device coordinates.
    bool follows_peak = false;
    std::optional<std::array<float, 3>> peak_position;
};

/// Raises `source.peaks` to the largest distances from its faces, and returns a bound that none exceeds. That is within
/// 0.1% or 1e-5 of `diagonal` of the peak, unless it would take more than `probe_budget` further points to prove.
double search_maximum(MeasuredMesh& source, const DeviceMesh& target, double diagonal, std::size_t probe_budget,
                      const Monitor& monitor);

} // namespace clbuf::mesh::detail
