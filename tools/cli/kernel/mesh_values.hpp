#pragma once

#include "array.hpp"

#include <clbuf/context.hpp>

#include <filesystem>
#include <map>
#include <memory>

namespace clbuf::cli {

/// Whether `part` is one that may stand in PART:MESH.
bool is_mesh_part(std::string_view part);

/// Makes kernels' inputs from mesh files. It reads each file once.
class MeshValues {
public:
    explicit MeshValues(const Context& context) : context_(context) {}

    /// One part of a mesh, as numbers of the type `lane`. Throws if they do not fit in that.
    Array make(std::string_view part, const std::filesystem::path& file, const Layout& lane);

private:
    struct Loaded;

    Context context_;
    std::map<std::filesystem::path, std::shared_ptr<Loaded>> meshes_;
};

} // namespace clbuf::cli
