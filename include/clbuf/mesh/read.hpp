#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/geometry.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf::mesh {

/// Reads a mesh (OBJ, PLY, STL, OFF), a point cloud (a point list, PCD, LAS, .npy) or, through Assimp, a scene (glTF,
/// GLB, 3MF, COLLADA, FBX), as the extension says. Vertices keep the file's order, polygons become triangles, and an
/// STL's repeated corners become one vertex. A point that is not finite keeps its place, as NaN, and the faces that
/// use it are dropped. Large files are read on up to `thread_limit()` threads.
/// A missing or broken file throws `ArgumentError`, which names the file and the line or offset.
/// A file too large for the free memory throws `OutOfMemory`, which names it too.
CLBUF_MESH_API Mesh read_mesh(const std::filesystem::path& path);

/// The same for a file held in memory. `name` gives the extension and stands in error messages.
CLBUF_MESH_API Mesh parse_mesh(std::string_view bytes, const std::filesystem::path& name);

/// A file's mesh, and what else the file holds.
struct MeshFile {
    Mesh mesh;
    /// In words for a message, such as "normals" or the quoted name of a column.
    std::vector<std::string> passed_over;
};

/// Reads as `read_mesh` does, for a program that must tell what it will not carry over.
CLBUF_MESH_API MeshFile read_mesh_file(const std::filesystem::path& path);

} // namespace clbuf::mesh
