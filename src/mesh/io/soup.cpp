#include "soup.hpp"

#include "chunks.hpp"
#include "cracks.hpp"
#include "mesh_builder.hpp"

namespace clbuf::mesh::detail {

namespace {

/// Gives the distinct positions of all the soups, and makes their corners count those.
std::vector<PointBits> merge_positions(std::vector<Soup>& soups) {
    if (soups.size() == 1) {
        return std::move(soups[0].positions);
    }
    std::size_t positions = 0;
    std::size_t corners = 0;
    for (const Soup& soup : soups) {
        positions += soup.positions.size();
        corners += soup.corners.size();
    }
    Numbering<PointBits> vertices(std::min(positions, expected_vertices(corners / 3)));
    std::vector<std::vector<std::uint32_t>> vertex_of(soups.size());
    for (std::size_t chunk = 0; chunk < soups.size(); ++chunk) {
        vertex_of[chunk].reserve(soups[chunk].positions.size());
        vertices.append_numbers(soups[chunk].positions, vertex_of[chunk]);
    }
    for_each_chunk(soups.size(), [&](std::size_t chunk) {
        for (std::uint32_t& corner : soups[chunk].corners) {
            corner = vertex_of[chunk][corner];
        }
    });
    return std::move(vertices.keys);
}

Mesh join_equal_corners(std::vector<Soup> soups) {
    const std::vector<PointBits> positions = merge_positions(soups);
    std::vector<std::size_t> face_counts(soups.size());
    std::transform(soups.begin(), soups.end(), face_counts.begin(), [](const Soup& soup) {
        return soup.face_sizes.empty() ? soup.corners.size() / 3 : soup.face_sizes.size();
    });
    MeshBuilder mesh(positions.size(), face_counts);
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        mesh.set_vertex(vertex, std::bit_cast<Point>(positions[vertex]));
    }
    for_each_chunk(soups.size(), [&](std::size_t chunk) {
        const Soup& soup = soups[chunk];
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
