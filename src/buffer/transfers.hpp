#pragma once

#include "buffer/checks.hpp"

namespace clbuf::detail {

// Both move `size` bytes at byte `offset` of a view. They check the view, but not the host's access mode.
void write_bytes(const RawView& view, std::size_t offset, const void* host, std::size_t size);
void read_bytes(const RawView& view, std::size_t offset, void* host, std::size_t size);

} // namespace clbuf::detail
