#pragma once

#include "face_list.hpp"

#include <cmath>
#include <limits>
#include <string>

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

/// A mesh that the chunks of a file fill at once, each on its own thread.
class MeshBuilder {
public:
    /// Makes room for the vertices, and for the number of faces that each chunk expects.
    MeshBuilder(std::size_t vertex_count, std::span<const std::size_t> face_counts);

    std::size_t vertex_count() const { return mesh_.vertices.size(); }

    /// A point that is not finite is a missing measurement, and becomes NaN.
    void set_vertex(std::size_t index, const Point& point) {
        mesh_.vertices[index] = point;
        if (!(std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]))) [[unlikely]] {
            mark_missing(index);
        }
    }

    FaceList& faces(std::size_t chunk) { return faces_[chunk]; }

    /// Drops the faces at missing points and cuts the polygons into triangles. Every index must be in range.
    Mesh finish() &&;

private:
    void mark_missing(std::size_t index);
    void drop_faces_at_missing();
    void join_face_lists();

    Mesh mesh_;
    std::vector<FaceList> faces_;
    bool has_missing_ = false;
};

} // namespace clbuf::mesh::detail
