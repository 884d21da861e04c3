#pragma once

#include <clbuf/export.hpp>

#include <cstddef>
#include <vector>

namespace clbuf::mesh {

/// The figures of a set of distances that need no sorting. Each is of their magnitudes, and zero for an empty set.
struct Summary {
    std::size_t count = 0;
    double mean = 0;
    double rms = 0;
    double max = 0;
};

/// A percentile interpolates linearly between the sorted magnitudes, at rank p * (count - 1).
struct Statistics : Summary {
    double standard_deviation = 0; ///< Of the population: divided by count.
    double min = 0;
    double median = 0;
    double p75 = 0;
    double p95 = 0;
    double signed_mean = 0; ///< The one figure that keeps the signs.
};

/// The same figures over every point of a surface, by area. They come from `count` weighted samples.
struct SurfaceStatistics : Statistics {
    double area = 0;
};

/// Sums in double precision. NaN stands for "not measured" and infinity for a ray's miss: both are left out.
CLBUF_MESH_API Statistics statistics(const std::vector<float>& distances);

} // namespace clbuf::mesh
