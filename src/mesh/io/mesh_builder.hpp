#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <span>
#include <string>
#include <vector>

namespace clbuf::mesh::detail {

std::string index_out_of_range(std::int64_t index, std::size_t vertex_count);

/// A zero-based vertex index. If it is out of range, `source` fails at its current place.
template <class Source>
std::uint32_t checked_index(std::int64_t index, std::size_t vertex_count, const Source& source) {
    if (static_cast<std::size_t>(index) >= vertex_count) [[unlikely]] {
        source.fail(index_out_of_range(index, vertex_count));
    }
    return static_cast<std::uint32_t>(index);
}

/// Gathers a file's vertices and faces, which may come in either order.
class MeshBuilder {
public:
    std::vector<Point>& vertices() { return mesh_.vertices; }
    std::vector<Triangle>& triangles() { return mesh_.triangles; }

    /// Adds a polygon. Points and lines have no surface and are left out.
    void add_face(std::span<const std::uint32_t> corners) {
        if (corners.size() > 3) {
            fans_.push_back({mesh_.triangles.size(), corners.size() - 2});
        }
        for (std::size_t i = 2; i < corners.size(); ++i) {
            mesh_.triangles.push_back({corners[0], corners[i - 1], corners[i]});
        }
    }

    /// Triangulates the concave polygons properly. Every index must be in range by now.
    Mesh finish() &&;

private:
    /// The triangles that stand for a polygon until its shape is known.
    struct Fan {
        std::size_t first;
        std::size_t count;
    };

    Mesh mesh_;
    std::vector<Fan> fans_;
};

} // namespace clbuf::mesh::detail
