#include "polygon.hpp"

#include "../geometry/primitives.hpp"
#include "face_list.hpp"
#include "formats.hpp"

#include <spdlog/fmt/fmt.h>

#include <numeric>
#include <utility>

namespace clbuf::mesh::detail {

void Triangulator::mend_fan(std::span<const Point> vertices, std::span<Triangle> fan) {
    if (!flatten(vertices, fan)) {
        return;
    }
    dents_.clear();
    for (std::size_t corner = 0; corner < corners_.size(); ++corner) {
        if (turn_at(corner) <= 0) {
            dents_.push_back(corner);
        }
    }
    if (dents_.empty()) {
        return;
    }
    const bool is_large = corners_.size() > most_concave_corners;
    centre_ = is_large ? star_centre() : std::nullopt;
    if (is_large && !centre_) {
        throw FormatError(fmt::format("a concave polygon has {} corners, and the limit is {}: export it as triangles",
                                      corners_.size(), most_concave_corners));
    }
    std::sort(dents_.begin(), dents_.end(),
              [&](std::size_t a, std::size_t b) { return corners_[a].x < corners_[b].x; });
    clip_ears(fan);
}

double Triangulator::turn(const Corner& a, const Corner& b, const Corner& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double Triangulator::turn_at(std::size_t corner) const {
    const Corner& tip = corners_[corner];
    return turn(corners_[tip.previous], tip, corners_[tip.next]);
}

// Projects the polygon along its normal's largest axis, so that it runs anticlockwise. False if it has no area.
bool Triangulator::flatten(std::span<const Point> vertices, std::span<const Triangle> fan) {
    Point normal{};
    for (const auto [a, b, c] : fan) {
        const Point part = area_normal(vertices[a], vertices[b], vertices[c]);
        normal = {normal[0] + part[0], normal[1] + part[1], normal[2] + part[2]};
    }
    const auto smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
    const std::size_t axis = std::max_element(normal.begin(), normal.end(), smaller) - normal.begin();
    if (normal[axis] == 0 || !is_finite(normal)) {
        return false;
    }
    const std::size_t x = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
    const std::size_t y = 3 - axis - x;
    const std::size_t count = fan.size() + 2;
    corners_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t vertex = fan_corner(fan, i);
        corners_[i] = {vertex, vertices[vertex][x], vertices[vertex][y], (i == 0 ? count : i) - 1,
                       i + 1 == count ? 0 : i + 1};
    }
    return true;
}

// The mean of the corners, if the outline runs around it once and never back. That of a convex polygon does so even
// after rounding has dented it.
std::optional<Triangulator::Corner> Triangulator::star_centre() const {
    Corner centre;
    for (const Corner& corner : corners_) {
        centre.x += corner.x / static_cast<double>(corners_.size());
        centre.y += corner.y / static_cast<double>(corners_.size());
    }
    std::size_t laps = 0;
    for (const Corner& corner : corners_) {
        const Corner& next = corners_[corner.next];
        if (turn(centre, corner, next) < 0) {
            return std::nullopt;
        }
        laps += corner.y < centre.y && next.y >= centre.y ? 1 : 0;
    }
    return laps == 1 ? std::optional(centre) : std::nullopt;
}

bool Triangulator::is_ear(std::size_t corner) const {
    const Corner& b = corners_[corner];
    const Corner& a = corners_[b.previous];
    const Corner& c = corners_[b.next];
    if (const double bend = turn(a, b, c); bend <= 0) {
        // A repeated corner or a spike can go. One along a straight side stays, since a neighbour may end there.
        return bend == 0 && (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) <= 0;
    }
    if (centre_) {
        // An ear that leaves the centre behind lies in the sectors of its two sides, where no other corner is.
        return turn(a, c, *centre_) >= 0;
    }
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    auto dent = std::partition_point(dents_.begin(), dents_.end(),
                                     [&, from = left](std::size_t i) { return corners_[i].x < from; });
    for (; dent != dents_.end() && corners_[*dent].x <= right; ++dent) {
        const Corner& p = corners_[*dent];
        // The cut that joins a hole to the outline visits its ends twice.
        const auto is_at = [&](const Corner& other) { return p.x == other.x && p.y == other.y; };
        if (!p.is_clipped && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !is_at(a) && !is_at(b) &&
            !is_at(c)) {
            return false;
        }
    }
    return true;
}

Triangle Triangulator::clip(std::size_t corner) {
    Corner& tip = corners_[corner];
    tip.is_clipped = true;
    corners_[tip.previous].next = tip.next;
    corners_[tip.next].previous = tip.previous;
    return {corners_[tip.previous].vertex, tip.vertex, corners_[tip.next].vertex};
}

void Triangulator::clip_ears(std::span<Triangle> triangles) {
    auto out = triangles.begin();
    // Clipping changes only the two neighbours, unless the outline touches itself: further rounds are for that.
    constexpr int rounds = 4;
    for (int round = 0; round < rounds && out != triangles.end(); ++round) {
        // Every other corner first, which keeps the ears small and so their searches short.
        candidates_.resize(corners_.size());
        std::iota(candidates_.begin(), candidates_.end(), 0);
        std::size_t postponed = corners_.size();
        for (std::size_t i = 0; i < candidates_.size() && out != triangles.end(); ++i) {
            const std::size_t corner = candidates_[i];
            if (std::exchange(postponed, corners_.size()) != corner && !corners_[corner].is_clipped && is_ear(corner)) {
                *out++ = clip(corner);
                postponed = corners_[corner].next;
                candidates_.push_back(corners_[corner].previous);
                candidates_.push_back(postponed);
            }
        }
    }
    // An outline that crosses itself has no right answer, and runs out of ears.
    for (std::size_t corner = 0; out != triangles.end(); ++corner) {
        if (!corners_[corner].is_clipped) {
            *out++ = clip(corner);
        }
    }
}

} // namespace clbuf::mesh::detail
