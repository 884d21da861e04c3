#pragma once

#include "colour_map.hpp"

#include <filesystem>

namespace clbuf::cli {

/// Writes one row for each vertex, in the mesh's order.
void write_vertices_csv(const std::filesystem::path& path, const mesh::Mesh& mesh, const mesh::Deviation& deviation);

/// Writes the mesh as a binary PLY, with each vertex's colour and distance.
void write_vertices_ply(const std::filesystem::path& path, const mesh::Mesh& mesh, const mesh::Deviation& deviation,
                        const ColourMap& colours);

} // namespace clbuf::cli
