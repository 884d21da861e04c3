#pragma once

#include "context/engine.hpp"
#include "kernel/compiler_input.hpp"

#include <clbuf/kernel.hpp>

#include <optional>
#include <string>
#include <vector>

namespace clbuf::detail {

/// A built program, with all that is known about it.
struct Program {
    cl::Program handle;
    std::vector<KernelInfo> kernels;
    std::string warnings;
    /// It is false if a file changed during the build, so that there is no telling what the driver read.
    bool matches_sources = true;
};

/// Compiles `text`, which is the input's own with any additions, and leaves `kernels` empty. Throws BuildError.
Program compile(Engine& engine, const CompilerInput& input, const std::string& text, bool with_argument_info = true);

/// The driver's form of a built program. PoCL compiles every kernel to make it, which takes long.
std::string binary_of(const cl::Program& program);

/// Builds a program from what binary_of() gave. Returns nothing if the driver refuses the binary.
std::optional<cl::Program> from_binary(Engine& engine, std::string_view binary, const std::string& flags);

} // namespace clbuf::detail
