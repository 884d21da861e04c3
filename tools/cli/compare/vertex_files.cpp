#include "vertex_files.hpp"

#include <spdlog/fmt/fmt.h>

#include <bit>
#include <cmath>
#include <iterator>

namespace clbuf::cli {

std::string vertices_csv(const mesh::Mesh& mesh, const mesh::Deviation& deviation) {
    std::string text = "vertex,x,y,z,distance,overlap\n";
    const auto out = std::back_inserter(text);
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        const auto [x, y, z] = mesh.vertices[vertex];
        fmt::format_to(out, "{},{},{},{},", vertex, x, y, z);
        if (std::isnan(deviation.distances[vertex])) {
            text += ",\n";
        } else {
            fmt::format_to(out, "{},{}\n", deviation.distances[vertex], 1 - deviation.on_boundary[vertex]);
        }
    }
    return text;
}

std::string vertices_ply(const mesh::Mesh& mesh, const mesh::Deviation& deviation, const ColourMap& colours) {
    // MeshLab takes 'quality' as a vertex's scalar, and CloudCompare loads the properties named 'scalar_...'.
    std::string bytes = fmt::format("ply\nformat binary_{}_endian 1.0\ncomment Made by clbuf compare\n"
                                    "element vertex {}\nproperty double x\nproperty double y\nproperty double z\n"
                                    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                                    "property float quality\nproperty float scalar_distance\n"
                                    "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                                    std::endian::native == std::endian::big ? "big" : "little", mesh.vertices.size(),
                                    mesh.triangles.size());
    const auto append = [&](const auto&... values) {
        (bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
    };
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        const float distance = deviation.distances[vertex];
        const auto [red, green, blue] = colours(distance);
        append(mesh.vertices[vertex], to_srgb(red), to_srgb(green), to_srgb(blue), distance, distance);
    }
    for (const mesh::Triangle& triangle : mesh.triangles) {
        append(std::uint8_t{3}, triangle);
    }
    return bytes;
}

} // namespace clbuf::cli
