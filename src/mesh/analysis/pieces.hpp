#pragma once

// Measuring meshes that do not fit the device together.

#include "direction.hpp"
#include "region.hpp"

namespace clbuf::mesh::detail {

/// How many triangles of a source and a target together can be measured with the memory that is left.
std::size_t triangles_that_fit(const Context& context);

/// Gives what measure_direction does. The source is cut into regions, and each is measured against just the part of
/// the target that can hold its closest points. Throws `OutOfMemory` if that part is too large even for one point,
/// and for distances along normals, whose rays may reach any part.
Measurements measure_in_pieces(const Context& context, const Mesh& source, const Transform& placement,
                               const Mesh& target, const CompareOptions& options, const Monitor& monitor);

/// The same for points with normals, which are judged by a given Matching.
Measurements probe_in_pieces(const Context& context, const Probes& probes, const Mesh& target,
                             const CompareOptions& options, const Monitor& monitor);

} // namespace clbuf::mesh::detail
