#pragma once

#include "algorithm/programs.hpp"

#include <clbuf/raw_view.hpp>

#include <cstddef>
#include <cstdint>

namespace clbuf::detail {

/// What a sort's program is built for.
struct SortVariant {
    std::size_t key_size = 0;
    std::size_t value_size = 0; ///< 0 for keys alone.
    bool floating = false;

    auto operator<=>(const SortVariant&) const = default; // NOLINT(modernize-use-nullptr): a false alarm

    /// The macros of sort_digit.cl.
    Defines defines(std::size_t digit_bits) const;
};

/// A checked sort, of at least two keys by at least one bit.
struct SortJob {
    RawView keys;   ///< As unsigned integers.
    RawView values; ///< As 32- or 64-bit unsigned integers; empty for keys alone.
    SortVariant variant;
    std::uint64_t flip = 0; ///< The bits to invert, for unsigned order to be the wanted one.
    std::size_t begin_bit = 0;
    std::size_t end_bit = 0;

    /// Selects the digit of at most `bits` that starts at `shift`.
    std::uint32_t digit_mask(std::size_t shift, std::size_t bits) const;
};

/// Runs the passes of sort_serial.cl.
void sort_serially(const SortJob& job);

/// Runs the passes of sort_tiled.cl.
void sort_in_tiles(const SortJob& job);

} // namespace clbuf::detail
