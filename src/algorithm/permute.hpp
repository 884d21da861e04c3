#pragma once

#include <clbuf/buffer.hpp>

#include <cstdint>

namespace clbuf::detail {

/// The indices 0, 1, 2... of these elements. Also builds what a gather of them needs, so that one cannot fail later.
BufferGPU<std::uint32_t> indices_of(const RawView& elements);

} // namespace clbuf::detail
