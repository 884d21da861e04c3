#pragma once

#include "direction.hpp"

namespace clbuf::mesh::detail {

/// Gives a vertex's position in the target's coordinates.
using VertexLocator = std::function<Point(std::size_t vertex)>;

/// Works out the figures, as seen after `to_b` has taken the target's coordinates to B's. The options' lengths are in
/// B's units. A tolerance needs `locate`.
Deviation summarise(Measurements measured, const CompareOptions& options = {}, const Transform& to_b = {},
                    const VertexLocator& locate = {});

} // namespace clbuf::mesh::detail
