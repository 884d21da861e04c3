#include "writers.hpp"

#include <spdlog/fmt/fmt.h>

#include <bit>

namespace clbuf::mesh::detail {

namespace {

std::string written_ply_header(const Contents& contents) {
    const WriteOptions& options = contents.options;
    std::string text =
        fmt::format("ply\nformat binary_{}_endian 1.0\n", std::endian::native == std::endian::big ? "big" : "little");
    for (const std::string& comment : options.comments) {
        text += fmt::format("comment {}\n", comment);
    }
    text += fmt::format("element vertex {}\nproperty double x\nproperty double y\nproperty double z\n",
                        contents.vertices.size());
    if (!options.colours.empty()) {
        text += "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    }
    for (const auto& [name, values] : options.values) {
        const bool is_float = std::holds_alternative<std::span<const float>>(values);
        text += fmt::format("property {} {}\n", is_float ? "float" : "double", name);
    }
    return text + fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                              contents.triangles.size());
}

} // namespace

WriteLosses write_ply(RecordFile& file, const Contents& contents) {
    const WriteOptions& options = contents.options;
    file.write(written_ply_header(contents));
    const std::size_t longest = sizeof(Point) + sizeof(Rgb) + options.values.size() * sizeof(double);
    file.write_records(contents.vertices.size(), longest, [&](std::size_t vertex, char* to) {
        to = put_bytes(to, contents.vertices[vertex]);
        if (!options.colours.empty()) {
            to = put_bytes(to, options.colours[vertex]);
        }
        for (const VertexValues& column : options.values) {
            to = std::visit([&](auto values) { return put_bytes(to, values[vertex]); }, column.values);
        }
        return to;
    });
    file.write_records(contents.triangles.size(), 1 + sizeof(Triangle), [&](std::size_t triangle, char* to) {
        return put_bytes(to, std::uint8_t{3}, contents.triangles[triangle]);
    });
    return {};
}

} // namespace clbuf::mesh::detail
