#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/geometry.hpp>

namespace clbuf::mesh {

/// What lies within a box or on its sides, which may be infinite: the points of a cloud, or the triangles whose three
/// corners do, with their vertices. No triangle is cut, and everything keeps its order.
/// Throws `ArgumentError` if a side is NaN, or a minimum is above its maximum.
CLBUF_MESH_API Mesh cropped(Mesh mesh, const Bounds& box);

} // namespace clbuf::mesh
