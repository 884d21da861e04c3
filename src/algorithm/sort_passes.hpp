#pragma once

#include "algorithm/programs.hpp"

#include <clbuf/raw_view.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>

namespace clbuf::detail {

/// Which bits of a key one pass sorts by. sort_digit.cl has the same struct.
struct DigitRule {
    std::uint64_t flip;
    std::uint32_t shift;
    std::uint32_t mask;
};

/// The types that a sort's kernels are built for.
struct SortVariant {
    std::size_t key_size = 0;
    std::size_t value_size = 0; ///< It is 0 if no values move with the keys.
    bool floating = false;

    auto operator<=>(const SortVariant&) const = default; // NOLINT(modernize-use-nullptr): a false alarm

    /// The macros of sort_digit.cl.
    Defines defines(std::size_t digit_bits) const;
};

/// A sort whose arguments have been checked.
struct SortJob {
    RawView keys;   ///< The keys, viewed as unsigned integers.
    RawView values; ///< The values as 32- or 64-bit unsigned integers, or empty if there are none.
    SortVariant variant;
    std::uint64_t flip = 0; ///< See bits_to_flip().
    std::size_t begin_bit = 0;
    std::size_t end_bit = 0;

    /// The digit of at most `bits` bits that starts at bit `shift`.
    DigitRule digit_rule(std::size_t shift, std::size_t bits) const;
};

/// Runs the passes of sort_serial.cl, on at least two keys and one bit.
void sort_serially(const SortJob& job);

/// Runs the passes of sort_tiled.cl, on at least two keys and one bit.
void sort_in_tiles(const SortJob& job);

} // namespace clbuf::detail
