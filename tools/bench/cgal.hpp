#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <functional>

namespace clbuf::bench {

/// Converts the meshes, and returns a job that has CGAL find their Hausdorff distance to within `error`.
std::function<double()> cgal_hausdorff(const mesh::Mesh& a, const mesh::Mesh& b, double error);

} // namespace clbuf::bench
