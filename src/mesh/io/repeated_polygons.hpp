#pragma once

#include "face_list.hpp"

namespace clbuf::mesh::detail {

/// Gives each polygon that repeats the corner positions of an earlier one that one's first corner and direction.
/// Both are then cut alike, so a duplicate or two-sided polygon becomes duplicate or two-sided triangles.
void match_repeated_polygons(std::span<const Point> vertices, std::span<FaceList> lists);

} // namespace clbuf::mesh::detail
