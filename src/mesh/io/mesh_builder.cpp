#include "mesh_builder.hpp"

#include "../geometry/host_memory.hpp"
#include "chunks.hpp"
#include "formats.hpp"
#include "polygon.hpp"
#include "repeated_polygons.hpp"

#include <spdlog/fmt/fmt.h>

#include <atomic>
#include <numeric>
#include <utility>

namespace clbuf::mesh::detail {

std::string index_out_of_range(std::int64_t index, std::size_t vertex_count) {
    return fmt::format("vertex index {} is out of range: the file has {} vertices", index, vertex_count);
}

void require_a_point(std::span<const Point> points) {
    if (std::all_of(points.begin(), points.end(), [](const Point& p) { return std::isnan(p[0]); })) {
        throw FormatError("every point is NaN or infinite");
    }
}

MeshBuilder::MeshBuilder(std::size_t vertex_count, std::span<const std::size_t> face_counts) {
    const std::size_t face_count = std::reduce(face_counts.begin(), face_counts.end());
    if (constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max(); vertex_count > most) {
        throw FormatError(fmt::format("the file has {} vertices, and the limit is {}", vertex_count, most));
    }
    reserve_to_fill(mesh_.vertices, vertex_count);
    reserve_to_fill(mesh_.triangles, face_count);
    // A vector zeroes its elements on one thread, so two large ones do that side by side.
    const std::size_t grain = face_counts.size() > 1 ? 1 : 2;
    parallel_for(2, grain, [&](std::size_t begin, std::size_t end) {
        if (begin == 0) {
            mesh_.vertices.resize(vertex_count);
        }
        if (end == 2) {
            mesh_.triangles.resize(face_count);
        }
    });
    faces_.reserve(face_counts.size());
    std::size_t first = 0;
    for (const std::size_t count : face_counts) {
        faces_.emplace_back(std::span(mesh_.triangles).subspan(std::exchange(first, first + count), count));
    }
}

void MeshBuilder::mark_missing(std::size_t index) {
    mesh_.vertices[index].fill(std::numeric_limits<double>::quiet_NaN());
    if (const std::atomic_ref has_missing(has_missing_); !has_missing) {
        has_missing = true;
    }
}

void MeshBuilder::drop_faces_at_missing() {
    require_a_point(mesh_.vertices);
    const auto has_faces = [&] {
        return std::any_of(faces_.begin(), faces_.end(),
                           [](const FaceList& list) { return !list.triangles().empty(); });
    };
    if (has_faces()) {
        for_each_chunk(faces_.size(), [&](std::size_t chunk) { faces_[chunk].drop_faces_at_missing(mesh_.vertices); });
        if (!has_faces()) {
            throw FormatError("every face has a corner that is NaN or infinite");
        }
    }
}

void MeshBuilder::join_face_lists() {
    std::vector<std::size_t> starts{0};
    for (const FaceList& list : faces_) {
        starts.push_back(starts.back() + list.triangles().size());
    }
    std::vector<Triangle> joined = large_vector<Triangle>(starts.back());
    for_each_chunk(faces_.size(), [&](std::size_t chunk) {
        const std::span<const Triangle> triangles = faces_[chunk].triangles();
        std::copy(triangles.begin(), triangles.end(), joined.data() + starts[chunk]);
    });
    mesh_.triangles = std::move(joined);
}

Mesh MeshBuilder::finish() && {
    if (has_missing_) {
        drop_faces_at_missing();
    }
    if (std::any_of(faces_.begin(), faces_.end(), [](FaceList& list) { return !list.fans().empty(); })) {
        match_repeated_polygons(mesh_.vertices, faces_);
        for_each_chunk(faces_.size(), [&](std::size_t chunk) {
            Triangulator triangulator;
            for (const FaceList::Fan& fan : faces_[chunk].fans()) {
                const std::span<Triangle> triangles = faces_[chunk].triangles(fan);
                triangulator.mend_fan(mesh_.vertices, triangles);
                for (Triangle& triangle : triangles.first(fan.is_reversed ? fan.count : 0)) {
                    std::swap(triangle[1], triangle[2]);
                }
            }
        });
    }
    if (!std::all_of(faces_.begin(), faces_.end(), std::mem_fn(&FaceList::is_in_place))) {
        join_face_lists();
    }
    return std::move(mesh_);
}

} // namespace clbuf::mesh::detail
