#pragma once

#include "algorithm/programs.hpp"
#include "algorithm/tuning.hpp"
#include "buffer/checks.hpp"

#include <clbuf/buffer.hpp>

#include <cstdint>
#include <optional>

namespace clbuf::detail {

/// A gather or a scatter whose arguments have been checked, with elements as words.
struct MoveJob {
    RawView input;
    BufferView<const std::uint32_t> indices;
    RawView output;
    std::size_t limit = 0; ///< An index below this is good.
    bool scatters = false;
    bool checks = false; ///< Whether one bad index stops all elements from moving.

    /// The size of the indexed array if visiting it in order could save reads of cache lines, or else 0.
    std::size_t bytes_worth_ordering(const Windows& windows) const {
        // With sparse indices, or wide elements, few accesses share a line in any order.
        const std::size_t width = element_bytes(input);
        return indices.count() >= limit / 2 && width <= windows.widest_element ? limit * width : 0;
    }
};

/// A byte for each part of the indices, not zero if it has a bad one. Empty for a job that does not check.
using Faults = BufferGPU<std::uint8_t>;

/// The macros of move.cl.
Defines move_defines(const Context& context, std::size_t word_size, std::size_t words);

/// Builds what move_binned() needs for an array of these words, if it would take such an array.
void prepare_binned(const RawView& words);

/// Starts a job with its indices binned by windows. Does nothing if that would not pay, or memory is short.
std::optional<Faults> move_binned(const MoveJob& job);

} // namespace clbuf::detail
