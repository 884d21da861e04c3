#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <span>
#include <vector>

namespace clbuf::mesh::detail {

/// The vertex at corner `i` of the polygon that a fan of triangles covers.
inline std::uint32_t fan_corner(std::span<const Triangle> fan, std::size_t i) {
    return i < 2 ? fan[0][i] : fan[i - 2][2];
}

/// The faces of one chunk of a file. They go straight into the mesh, in room for one triangle each, and move to storage
/// of their own if they outgrow it. The alignment keeps the threads off each other's cache lines.
class alignas(128) FaceList {
public:
    /// The triangles that stand for a polygon until its shape is known.
    struct Fan {
        std::size_t first;
        std::uint32_t count;
        /// Whether its corners were put in reverse order, so that its triangles must be turned back.
        bool is_reversed = false;
    };

    explicit FaceList(std::span<Triangle> room) : room_(room) {}

    void add_triangle(const Triangle& triangle) {
        if (count_ == room_.size()) [[unlikely]] {
            grow();
        }
        room_[count_++] = triangle;
    }

    /// Points and lines have no surface and are left out.
    void add_polygon(std::span<const std::uint32_t> corners) {
        if (corners.size() > 3) {
            fans_.push_back({count_, static_cast<std::uint32_t>(corners.size() - 2)});
        }
        for (std::size_t i = 2; i < corners.size(); ++i) {
            add_triangle({corners[0], corners[i - 1], corners[i]});
        }
    }

    /// Drops each face that has a corner that is not finite.
    void drop_faces_at_missing(std::span<const Point> vertices);

    std::span<Triangle> triangles() const { return room_.first(count_); }
    std::span<Triangle> triangles(const Fan& fan) const { return room_.subspan(fan.first, fan.count); }
    std::span<Fan> fans() { return fans_; }

    /// Whether the triangles fill exactly the room that they were given.
    bool is_in_place() const { return own_room_.empty() && count_ == room_.size(); }

private:
    void grow();

    std::span<Triangle> room_;
    std::size_t count_ = 0;
    std::vector<Triangle> own_room_;
    std::vector<Fan> fans_;
};

} // namespace clbuf::mesh::detail
