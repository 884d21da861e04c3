#pragma once

#include "colour_map.hpp"

#include <string>

namespace clbuf::cli {

/// One row for each vertex, in the mesh's order.
std::string vertices_csv(const mesh::Mesh& mesh, const mesh::Deviation& deviation);

/// The mesh as a binary PLY, with each vertex's colour and distance.
std::string vertices_ply(const mesh::Mesh& mesh, const mesh::Deviation& deviation, const ColourMap& colours);

} // namespace clbuf::cli
