#include "repeated_polygons.hpp"

#include "chunks.hpp"
#include "numbering.hpp"

#include <algorithm>
#include <cstring>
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

/// Reorders a fan's corners to follow those of `model`, if they are the same. True if that reversed them.
bool follow_outline(std::span<const Point> vertices, std::span<const Triangle> model, std::span<Triangle> fan) {
    const std::size_t count = fan.size() + 2;
    if (model.size() != fan.size()) {
        return false;
    }
    // Every rotation of the outline is a part of the outline twice over.
    std::vector<std::uint64_t> wanted(count);
    std::vector<std::uint64_t> twice(2 * count);
    std::vector<std::uint32_t> corners(count);
    for (std::size_t i = 0; i < count; ++i) {
        wanted[i] = corner_hash(vertices, model, i);
        twice[i] = twice[count + i] = corner_hash(vertices, fan, i);
        corners[i] = fan_corner(fan, i);
    }
    constexpr std::size_t size = sizeof(std::uint64_t);
    for (const bool is_reversed : {false, true}) {
        // Unlike std::search, this takes linear time however often a corner is repeated.
        if (const void* found = memmem(twice.data(), 2 * count * size, wanted.data(), count * size)) {
            const auto start = static_cast<const std::uint64_t*>(found) - twice.data();
            std::rotate(corners.begin(), corners.begin() + start, corners.end());
            for (std::size_t i = 2; i < count; ++i) {
                fan[i - 2] = {corners[0], corners[i - 1], corners[i]};
            }
            return is_reversed;
        }
        std::reverse(twice.begin(), twice.end());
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
