#pragma once

#include "base/opencl.hpp"

#include <clbuf/kernel.hpp>

#include <vector>

namespace clbuf::detail {

/// Asks the driver about a program's kernels. Typedefs and structs are left with size 0.
std::vector<KernelInfo> describe_kernels(cl::Program& program, const Device& device);

/// Whether a type's size can only be learnt from the compiler.
bool needs_probe(std::string_view type_name);

} // namespace clbuf::detail
