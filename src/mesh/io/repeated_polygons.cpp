#include "repeated_polygons.hpp"

#include "chunks.hpp"
#include "numbering.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace clbuf::mesh::detail {

namespace {

std::uint64_t corner_hash(std::span<const Point> vertices, std::span<const Triangle> fan, std::size_t corner) {
    return hash_of(bits_of(vertices[fan_corner(fan, corner)]));
}

/// A sum over the sides, which is the same from any first corner and in either direction.
std::uint64_t outline_hash(std::span<const Point> vertices, std::span<const Triangle> fan) {
    std::uint64_t sum = 0;
    std::uint64_t previous = corner_hash(vertices, fan, fan.size() + 1);
    for (std::size_t corner = 0; corner < fan.size() + 2; ++corner) {
        const std::uint64_t current = corner_hash(vertices, fan, corner);
        sum += hash_of(std::exchange(previous, current) + current);
    }
    return sum;
}

/// The place in `ring` from which it reads as `wanted`. It takes linear time however often a corner is repeated.
std::optional<std::size_t> rotation_to(std::span<const std::uint64_t> wanted, std::span<const std::uint64_t> ring) {
    const std::size_t count = ring.size();
    // Equal rings share their least rotation, and a mismatch rules out all of the starts so far on the greater side.
    std::size_t matched = 0;
    for (std::size_t in_ring = 0, in_wanted = 0; in_ring < count && in_wanted < count;) {
        const std::uint64_t here = ring[(in_ring + matched) % count];
        const std::uint64_t there = wanted[(in_wanted + matched) % count];
        if (here != there) {
            (here > there ? in_ring : in_wanted) += std::exchange(matched, 0) + 1;
        } else if (++matched == count) {
            return (count + in_ring - in_wanted) % count;
        }
    }
    return std::nullopt;
}

/// Reorders a fan's corners to follow those of `model`, if they are the same. True if that reversed them.
bool follow_outline(std::span<const Point> vertices, std::span<const Triangle> model, std::span<Triangle> fan) {
    const std::size_t count = fan.size() + 2;
    if (model.size() != fan.size()) {
        return false;
    }
    std::vector<std::uint64_t> wanted(count);
    std::vector<std::uint64_t> ring(count);
    std::vector<std::uint32_t> corners(count);
    for (std::size_t i = 0; i < count; ++i) {
        wanted[i] = corner_hash(vertices, model, i);
        ring[i] = corner_hash(vertices, fan, i);
        corners[i] = fan_corner(fan, i);
    }
    for (const bool is_reversed : {false, true}) {
        if (const auto start = rotation_to(wanted, ring)) {
            std::rotate(corners.begin(), corners.begin() + static_cast<std::ptrdiff_t>(*start), corners.end());
            for (std::size_t i = 2; i < count; ++i) {
                fan[i - 2] = {corners[0], corners[i - 1], corners[i]};
            }
            return is_reversed;
        }
        std::reverse(ring.begin(), ring.end());
        std::reverse(corners.begin(), corners.end());
    }
    return false;
}

} // namespace

void match_repeated_polygons(std::span<const Point> vertices, std::span<FaceList> lists) {
    std::vector<std::vector<std::uint64_t>> hashes(lists.size());
    for_each_chunk(lists.size(), [&](std::size_t chunk) {
        const auto fans = lists[chunk].fans();
        hashes[chunk].resize(fans.size());
        std::transform(fans.begin(), fans.end(), hashes[chunk].begin(),
                       [&](const FaceList::Fan& fan) { return outline_hash(vertices, lists[chunk].triangles(fan)); });
    });
    std::size_t count = 0;
    for (FaceList& list : lists) {
        count += list.fans().size();
    }

    Numbering<std::uint64_t> outlines(count);
    std::vector<std::uint32_t> numbers;
    reserve_to_fill(numbers, count);
    for (const auto& batch : hashes) {
        outlines.append_numbers(batch, numbers);
    }
    if (outlines.keys.size() == count) {
        return;
    }
    std::vector<std::span<const Triangle>> firsts;
    auto number = numbers.begin();
    for (FaceList& list : lists) {
        for (FaceList::Fan& fan : list.fans()) {
            if (const std::uint32_t outline = *number++; outline == firsts.size()) {
                firsts.emplace_back(list.triangles(fan));
            } else {
                fan.is_reversed = follow_outline(vertices, firsts[outline], list.triangles(fan));
            }
        }
    }
}

} // namespace clbuf::mesh::detail
