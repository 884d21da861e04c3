#pragma once

#include "kernel/program.hpp"

namespace clbuf::detail {

/// Compiles a module and describes its kernels, with what their typedefs and structs stand for.
Program compile_and_describe(Engine& engine, const SourceFiles& sources);

} // namespace clbuf::detail
