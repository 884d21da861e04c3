#pragma once

#include "kernel/program.hpp"

namespace clbuf::detail {

/// Compiles a flattened text and describes its kernels, with the sizes of the typedefs and structs that they take.
/// Only the compiler knows those, so a kernel that reports them is built along with the text.
Program compile_and_describe(Engine& engine, const std::string& flattened, const std::string& flags,
                             std::string_view title);

} // namespace clbuf::detail
