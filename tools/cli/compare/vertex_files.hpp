#pragma once

#include "colour_map.hpp"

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

/// The same, and a PLY gets the colours of `shown`, and comments that name the command and the colours' range.
void write_painted(const std::filesystem::path& path, const mesh::Mesh& mesh,
                   const std::vector<mesh::VertexValues>& values, const Shown& shown, const ColourScale& scale,
                   std::string_view command);

} // namespace clbuf::cli
