#pragma once

#include "colour_map.hpp"

#include <clbuf/mesh/compare.hpp>
#include <clbuf/mesh/write.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf::cli {

/// Throws unless the output named by `option` is a file for `write_vertex_file`, is no input, and can be written.
void check_vertex_file(std::string_view option, const std::string& path, std::span<const std::string> inputs);

/// Saves values for each vertex, as the extension says. A point list has the columns `vertex`, `x`, `y`, `z` and the
/// values. A PLY has the mesh, the colours and the comments, the first values as `quality`, and each as `scalar_NAME`.
void write_vertex_file(const std::filesystem::path& path, const mesh::Mesh& mesh,
                       const std::vector<mesh::VertexValues>& values, std::span<const mesh::Rgb> colours = {},
                       const std::vector<std::string>& comments = {});

/// Writes a point list with each vertex's distance, and whether it is in the overlap.
void write_vertices_csv(const std::filesystem::path& path, const mesh::Mesh& mesh, const mesh::Deviation& deviation);

/// Writes a PLY with each vertex's colour and distance.
void write_vertices_ply(const std::filesystem::path& path, const mesh::Mesh& mesh, const mesh::Deviation& deviation,
                        const ColourMap& colours);

} // namespace clbuf::cli
