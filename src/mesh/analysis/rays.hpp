#pragma once

// Distances along normals.

#include "meter.hpp"

namespace clbuf::mesh::detail {

/// A normal for every vertex in use, the same on both sides of a seam, however the triangles are wound.
BufferGPU<float> ray_normals(const DeviceMesh& mesh);

/// Replaces the magnitudes of the points' closest distances by those along their normals, either way, or by infinity
/// where both rays miss. A point within `noise` of the target is on it, whatever its rays do.
void follow_normals(const DeviceMesh& target, const In<float>& points, const In<float>& normals,
                    const In<Placement>& placement, float noise, std::span<float> distances);

} // namespace clbuf::mesh::detail
