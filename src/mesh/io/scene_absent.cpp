#include "formats.hpp"
#include "scene.hpp"

namespace clbuf::mesh::detail {

MeshFile read_scene(FileBytes& /*file*/, const std::filesystem::path& /*path*/, bool /*is_on_disk*/) {
    throw FormatError("this format is read through Assimp, and this clbuf was built without it: install libassimp-dev "
                      "and build with -Dassimp=enabled, or export the model as PLY or OBJ");
}

} // namespace clbuf::mesh::detail
