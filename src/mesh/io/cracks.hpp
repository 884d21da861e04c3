#pragma once

#include <clbuf/mesh/geometry.hpp>

namespace clbuf::mesh::detail {

/// Joins the vertices of open edges that differ only by rounding noise: CAD programs compute a corner once for each
/// face, and write 1e-16 for one and 0 for the next. The first of each group stays, and the vertices keep their order.
void close_cracks(Mesh& mesh);

} // namespace clbuf::mesh::detail
