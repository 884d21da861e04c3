#pragma once

#include "context/engine.hpp"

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
};

/// Compiles a flattened text, leaving `kernels` empty. Throws BuildError, with the diagnostics under `title`.
Program compile(Engine& engine, const std::string& text, const std::string& flags, std::string_view title);

/// The driver's form of a built program. PoCL compiles every kernel to make it, which takes long.
std::string binary_of(const cl::Program& program);

/// Builds a program from what binary_of() gave. Returns nothing if the driver refuses the binary.
std::optional<cl::Program> from_binary(Engine& engine, std::string_view binary, const std::string& flags);

} // namespace clbuf::detail
