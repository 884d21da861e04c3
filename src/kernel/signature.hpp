#pragma once

#include "base/opencl.hpp"

#include <clbuf/kernel.hpp>

#include <vector>

namespace clbuf::detail {

std::vector<cl::Kernel> kernels_of(cl::Program& program);
std::string name_of(const cl::Kernel& kernel);

/// Asks the driver about a program's kernels. Typedefs and structs are left with size 0.
std::vector<KernelInfo> describe_kernels(cl::Program& program, const Device& device);

/// The scalar or vector of that name. Its size is 0 if there is none.
ValueType built_in_type(std::string_view name);

/// Whether only the compiler can tell what a type's name stands for.
bool needs_probe(std::string_view type_name);

/// A type's name in its parts: "float[2][3]" is "float", 2 and 3.
struct ArrayName {
    std::string_view element;
    std::vector<std::size_t> lengths;
};
ArrayName split_array(std::string_view type_name);

/// Sets all that follows from a parameter's resolved name. `element` is the type without the name's array lengths.
void set_type(Parameter& parameter, std::string resolved_name, ValueType element);

} // namespace clbuf::detail
