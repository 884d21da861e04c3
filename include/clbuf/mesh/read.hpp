#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/geometry.hpp>

#include <filesystem>
#include <string_view>

namespace clbuf::mesh {

/// Reads an OBJ, PLY, STL or OFF file, as its extension says. Vertices keep the file's order, polygons become
/// triangles, and an STL's repeated corners become one vertex. A point that is not finite keeps its place, as
/// NaN, and the faces that use it are dropped. Large files are read on up to `thread_limit()` threads.
/// A missing or broken file throws `ArgumentError`, which names the file and the line or offset.
/// A file too large for the free memory throws `OutOfMemory`, which names it too.
CLBUF_MESH_API Mesh read_mesh(const std::filesystem::path& path);

/// The same for a file held in memory. `name` gives the extension and stands in error messages.
CLBUF_MESH_API Mesh parse_mesh(std::string_view bytes, const std::filesystem::path& name);

} // namespace clbuf::mesh
