#include "soup.hpp"

#include "chunks.hpp"
#include "cracks.hpp"
#include "mesh_builder.hpp"

namespace clbuf::mesh::detail {

namespace {

Mesh join_equal_corners(std::vector<Soup> soups) {
    std::size_t most_vertices = 0;
    std::vector<std::size_t> face_counts;
    for (const Soup& soup : soups) {
        most_vertices += soup.positions.size();
        face_counts.push_back(soup.face_sizes.empty() ? soup.corners.size() / 3 : soup.face_sizes.size());
    }
    Numbering<PointBits> vertices(most_vertices);
    reserve_in_memory(vertices.keys, most_vertices);
    std::vector<std::vector<std::uint32_t>> vertex_of;
    vertex_of.reserve(soups.size());
    for (const Soup& soup : soups) {
        vertex_of.push_back(vertices.numbers(soup.positions));
    }

    MeshBuilder mesh(vertices.keys.size(), face_counts);
    parallel_for(vertices.keys.size(), file_chunk_size / sizeof(Point), [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            mesh.set_vertex(vertex, std::bit_cast<Point>(vertices.keys[vertex]));
        }
    });
    for_each_chunk(soups.size(), [&](std::size_t chunk) {
        Soup& soup = soups[chunk];
        for (std::uint32_t& corner : soup.corners) {
            corner = vertex_of[chunk][corner];
        }
        std::span<const std::uint32_t> corners = soup.corners;
        for (std::size_t face = 0; face < face_counts[chunk]; ++face) {
            const std::size_t size = soup.face_sizes.empty() ? 3 : soup.face_sizes[face];
            mesh.faces(chunk).add_polygon(corners.first(size));
            corners = corners.subspan(size);
        }
    });
    return std::move(mesh).finish();
}

} // namespace

Mesh join_soups(std::vector<Soup> soups) {
    Mesh mesh = join_equal_corners(std::move(soups));
    close_cracks(mesh);
    return mesh;
}

} // namespace clbuf::mesh::detail
