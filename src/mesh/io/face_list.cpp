#include "face_list.hpp"

#include "../geometry/host_memory.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clbuf::mesh::detail {

void FaceList::grow() {
    std::vector<Triangle> larger = large_vector<Triangle>(2 * count_ + 1);
    std::copy(room_.begin(), room_.end(), larger.begin());
    own_room_ = std::move(larger);
    room_ = own_room_;
}

void FaceList::drop_faces_at_missing(std::span<const Point> vertices) {
    const auto is_missing = [&](const Triangle& corners) {
        return std::isnan(vertices[corners[0]][0] + vertices[corners[1]][0] + vertices[corners[2]][0]);
    };
    const std::vector<Fan> old_fans = std::exchange(fans_, {});
    const std::size_t old_count = std::exchange(count_, 0);
    auto fan = old_fans.begin();
    for (std::size_t first = 0; first < old_count;) {
        const std::uint32_t count = fan != old_fans.end() && fan->first == first ? (fan++)->count : 1;
        const std::span<const Triangle> face = room_.subspan(first, count);
        if (std::none_of(face.begin(), face.end(), is_missing)) {
            if (count > 1) {
                fans_.push_back({count_, count});
            }
            for (const Triangle& triangle : face) {
                room_[count_++] = triangle;
            }
        }
        first += count;
    }
}

} // namespace clbuf::mesh::detail
