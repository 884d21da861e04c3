#pragma once

#include <clbuf/mesh/geometry.hpp>

namespace clbuf::mesh::detail {

/// Points spread evenly over a mesh's area, or over its vertices if it has none. Any prefix is spread evenly too.
std::vector<Point> sample_surface(const Mesh& mesh, std::size_t count);

} // namespace clbuf::mesh::detail
