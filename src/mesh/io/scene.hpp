#pragma once

// glTF, 3MF, COLLADA and FBX, through Assimp. A build without it throws `FormatError`.

#include "file_bytes.hpp"

#include <clbuf/mesh/read.hpp>

namespace clbuf::mesh::detail {

/// A file that is on disk is read from there, with any others that it refers to.
MeshFile read_scene(FileBytes& file, const std::filesystem::path& path, bool is_on_disk);

} // namespace clbuf::mesh::detail
