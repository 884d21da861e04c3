#include "soup_builder.hpp"

#include "../geometry/huge_pages.hpp"

#include <clbuf/mesh/topology.hpp>

#include <cmath>
#include <utility>

namespace clbuf::mesh::detail {

SoupBuilder::SoupBuilder(std::size_t expected_faces) {
    // A surface has half as many vertices as triangles.
    const std::size_t expected_vertices = expected_faces * 5 / 8 + batch;
    reserve_to_fill(mesh_.triangles(), expected_faces);
    reserve_to_fill(mesh_.vertices(), expected_vertices);
    make_room(expected_vertices);
}

SoupBuilder::Slot& SoupBuilder::probe(std::uint32_t hash, const auto& matches) {
    std::size_t at = home_of(hash);
    while (!matches(slots_[at]) && slots_[at].hash != 0) {
        at = at + 1 < slots_.size() ? at + 1 : 0;
    }
    return slots_[at];
}

void SoupBuilder::make_room(std::size_t vertices) {
    const std::vector<Slot> old = std::exchange(slots_, {});
    reserve_to_fill(slots_, 3 * vertices);
    slots_.resize(3 * vertices);
    for (const Slot slot : old) {
        if (slot.hash != 0) {
            probe(slot.hash, [](Slot) { return false; }) = slot;
        }
    }
}

void SoupBuilder::look_up_waiting() {
    std::vector<Point>& vertices = mesh_.vertices();
    if (const std::size_t most = vertices.size() + waiting_.size(); 2 * most > slots_.size()) {
        make_room(2 * most);
    }
    for (const Corner& corner : waiting_) {
        Slot& slot = probe(corner.hash, [&](Slot other) {
            return other.hash == corner.hash && vertices[other.vertex] == corner.position;
        });
        if (slot.hash == 0) {
            slot = {corner.hash, static_cast<std::uint32_t>(vertices.size())};
            vertices.push_back(corner.position);
        }
        face_.push_back(slot.vertex);
        if (corner.ends_face) {
            mesh_.add_face(face_);
            face_.clear();
        }
    }
    waiting_.clear();
}

Mesh SoupBuilder::finish() && {
    look_up_waiting();
    slots_ = std::vector<Slot>();
    // CAD programs compute a corner once for each face, and write 1e-16 for one and 0 for the next.
    constexpr double rounding_noise = 1e-10;
    Mesh mesh = std::move(mesh_).finish();
    const double tolerance = rounding_noise * bounds(mesh).diagonal();
    return welded(std::move(mesh), std::isfinite(tolerance) ? tolerance : 0);
}

} // namespace clbuf::mesh::detail
