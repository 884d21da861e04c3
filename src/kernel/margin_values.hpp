#pragma once

#include <clbuf/margins.hpp>
#include <clbuf/value_type.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace clbuf::detail {

/// An argument that is to be guarded, as its margins depend on it.
struct GuardedBytes {
    std::span<const std::byte> contents;
    ValueType type;
    std::size_t element_bytes;
    bool writable;
    /// Margins differ by parameter, so that a copy from one argument's margin to another's shows too.
    std::size_t parameter;
};

enum class Side { before, after };

/// The `size` bytes that go on one side of an argument, which is not empty.
std::vector<std::byte> margin_values(const GuardedBytes& argument, Side side, Margin margin, std::size_t size);

} // namespace clbuf::detail
