#pragma once

#include <clbuf/mesh/geometry.hpp>

namespace clbuf::mesh::detail {

/// The bounds of a mesh. Throws unless it is valid, has vertices, and has distances that floats can hold.
Bounds measurable_bounds(const Mesh& mesh);

/// Throws unless both meshes are measurable and at least one has triangles.
void require_a_surface(const Mesh& a, const Mesh& b);

} // namespace clbuf::mesh::detail
