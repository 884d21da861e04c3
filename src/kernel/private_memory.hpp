#pragma once

#include "kernel/macros.hpp"
#include "kernel/source_lines.hpp"

namespace clbuf::detail {

/// Estimates a work-item's private memory, for a driver that does not tell it, from the arrays that the
/// code and the macros declare. It errs on the large side.
std::size_t estimate_private_memory(const Tokens& code, const Macros& macros);

} // namespace clbuf::detail
