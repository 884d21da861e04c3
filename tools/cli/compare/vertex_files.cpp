#include "vertex_files.hpp"

#include "../whole_file.hpp"

#include <clbuf/mesh/threads.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::cli {

void check_vertex_file(std::string_view option, const std::string& path, std::span<const std::string> inputs) {
    check_output(option, path, {".ply", ".csv"}, inputs);
}

void write_vertex_file(const std::filesystem::path& path, const mesh::Mesh& mesh,
                       const std::vector<mesh::VertexValues>& values, std::span<const mesh::Rgb> colours,
                       const std::vector<std::string>& comments) {
    require_writable(path);
    if (mesh::is_point_list(path)) {
        mesh::write_mesh(path, mesh, {.values = values, .numbered = true, .vertices_only = true});
        return;
    }
    // MeshLab takes 'quality' as a vertex's scalar, and CloudCompare loads the properties named 'scalar_...'.
    mesh::WriteOptions options{.colours = colours, .comments = comments};
    for (const mesh::VertexValues& column : values) {
        if (options.values.empty()) {
            options.values.push_back({"quality", column.values});
        }
        options.values.push_back({"scalar_" + column.name, column.values});
    }
    mesh::write_mesh(path, mesh, options);
}

void write_painted(const std::filesystem::path& path, const mesh::Mesh& mesh,
                   const std::vector<mesh::VertexValues>& values, const Shown& shown, const ColourScale& scale,
                   std::string_view command) {
    if (mesh::is_point_list(path)) {
        write_vertex_file(path, mesh, values);
        return;
    }
    const ColourMap colours(shown, scale);
    std::vector<mesh::Rgb> painted(mesh.vertices.size());
    mesh::parallel_for(painted.size(), std::size_t{1} << 15, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const auto [red, green, blue] = colours.of(shown, vertex);
            painted[vertex] = {to_srgb(red), to_srgb(green), to_srgb(blue)};
        }
    });
    write_vertex_file(path, mesh, values, painted,
                      {fmt::format("Made by clbuf {}", command),
                       fmt::format("The colours run from {:g} to {:g}", colours.lowest(), colours.highest())});
}

} // namespace clbuf::cli
