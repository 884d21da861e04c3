#pragma once

namespace clbuf {

/// The type of `uninitialized`.
struct Uninitialized {};

/// Pass this to a constructor or to resize() to leave the memory's contents unspecified, which saves a fill or a copy.
inline constexpr Uninitialized uninitialized;

} // namespace clbuf
