#pragma once

#include "algorithm/tuning.hpp"
#include "base/sizes.hpp"

#include <clbuf/range.hpp>

#include <algorithm>
#include <cstddef>

namespace clbuf::detail {

/// An input cut into pieces, one for each work-group. The last may be shorter.
struct Chunks {
    std::size_t size = 0;
    std::size_t count = 0;

    /// Pieces of at least `least` items, each a multiple of `unit`. An empty input has one.
    static Chunks of(std::size_t items, std::size_t least, std::size_t unit) {
        const std::size_t size = round_up(std::max<std::size_t>(least, 1), unit);
        return {size, std::max<std::size_t>(divide_up(items, size), 1)};
    }

    /// Even pieces, as many as `grain` allows.
    static Chunks of(std::size_t items, const Device& device, Grain grain, std::size_t unit) {
        const std::size_t most = std::max<std::size_t>(device.compute_units, 1) * grain.chunks_per_unit;
        return of(items, divide_up(items, std::clamp<std::size_t>(items / grain.least_chunk, 1, most)), unit);
    }

    /// A group of `group` work-items for each piece.
    Range range(std::size_t group) const { return Range{count * group}.groups_of(group); }
    /// A group for each piece in each of `rows` rows, which lie along the second dimension.
    Range range(std::size_t group, std::size_t rows) const { return Range{count * group, rows}.groups_of(group, 1); }
};

} // namespace clbuf::detail
