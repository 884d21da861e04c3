#pragma once

#include <clbuf/mesh/statistics.hpp>

#include <cstdint>
#include <span>

namespace clbuf::mesh::detail {

/// Distances to summarise. Those that are not finite are left out.
struct Population {
    std::span<const float> distances;
    /// Leaves out the distances whose flag is set. It may be empty.
    std::span<const std::uint8_t> is_excluded;
    /// If this is empty, each distance has a weight of 1, and percentiles interpolate between neighbours.
    std::span<const double> weights;
};

/// `area` is the sum of the weights.
SurfaceStatistics weighted_statistics(const Population& population);

} // namespace clbuf::mesh::detail
