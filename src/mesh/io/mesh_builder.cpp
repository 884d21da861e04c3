#include "mesh_builder.hpp"

#include "polygon.hpp"

#include <spdlog/fmt/fmt.h>

#include <utility>

namespace clbuf::mesh::detail {

std::string index_out_of_range(std::int64_t index, std::size_t vertex_count) {
    return fmt::format("vertex index {} is out of range: the file has {} vertices", index, vertex_count);
}

Mesh MeshBuilder::finish() && {
    Triangulator triangulator;
    for (const Fan& fan : fans_) {
        triangulator.mend_fan(mesh_.vertices, std::span(mesh_.triangles).subspan(fan.first, fan.count));
    }
    return std::move(mesh_);
}

} // namespace clbuf::mesh::detail
