#pragma once

// Builds a mesh from faces that each repeat their corners' positions. Each chunk of the file joins its own corners,
// which leaves few to be joined between the chunks.

#include "numbering.hpp"

namespace clbuf::mesh::detail {

/// The faces of one chunk.
struct Soup {
    /// The distinct positions, in the order first met.
    std::vector<PointBits> positions;
    /// Indices into `positions`.
    std::vector<std::uint32_t> corners;
    /// How many corners each face has. Empty if all are triangles.
    std::vector<std::uint32_t> face_sizes;
};

/// A surface has half as many vertices as triangles, and a few more along its edges.
constexpr std::size_t expected_vertices(std::size_t triangles) {
    return triangles * 5 / 8;
}

/// The mesh in which corners that are equal, or that leave a crack of rounding noise, are one vertex.
Mesh join_soups(std::vector<Soup> soups);

} // namespace clbuf::mesh::detail
