#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace clbuf::cli {

/// Orders the numbers below `count` so that those with a small, finite and symmetric `distance` stand together.
/// It is the order of the leaves of average-linkage clustering, and takes time in proportion to the number of pairs.
std::vector<std::size_t> similar_order(std::size_t count,
                                       const std::function<double(std::size_t, std::size_t)>& distance);

} // namespace clbuf::cli
