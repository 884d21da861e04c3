#pragma once

#include <cstdint>

namespace clbuf {

/// What a guarded launch puts on one side of an argument, for a stray read to find. Values are close to the argument's
/// own, so that a kernel that takes one as an index stays near its buffers.
enum class Margin : std::uint8_t {
    /// NaN beside floats that the kernel cannot write, which makes a stray read show in the results; otherwise `edge`.
    automatic,
    /// The element at that end, repeated. If the kernel may write the argument, each copy is changed a little.
    edge,
    /// A little more than the largest value.
    high,
    /// The least value, or a little less.
    low,
};

/// A kernel whose results depend on these has read outside the argument.
struct Margins {
    Margin before = Margin::automatic;
    Margin after = Margin::automatic;
};

} // namespace clbuf
