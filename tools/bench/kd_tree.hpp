#pragma once

#include "../../tests/mesh/bvh/oracle.hpp"

#include <cstddef>
#include <vector>

namespace clbuf::bench {

/// Has nanoflann build its tree and find, on all cores, the `k` nearest points to each query. Each query gives `k` of
/// `squares`, its squared distances, and as many `indices`.
void nanoflann_nearest(const oracle::Points& points, const oracle::Points& queries, std::size_t k,
                       std::size_t leaf_size, std::vector<float>& squares, std::vector<std::uint32_t>& indices);

} // namespace clbuf::bench
