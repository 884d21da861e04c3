#pragma once

#include "context/engine.hpp"

#include <clbuf/kernel.hpp>

#include <map>
#include <string>

namespace clbuf::detail {

/// Asks the driver about a kernel. Typedefs and structs are left with size 0.
KernelInfo describe_kernel(const cl::Kernel& kernel, const Device& device);

/// Whether a parameter's size can only be learnt from the compiler.
bool needs_probe(const Parameter& parameter);

/// Sets each entry to `sizeof` its key, by building `text` with one more kernel and running that.
void probe_sizes(Engine& engine, const std::string& text, const std::string& flags,
                 std::map<std::string, std::size_t>& sizes);

} // namespace clbuf::detail
