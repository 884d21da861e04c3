#pragma once

#include <clbuf/kernel.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace clbuf::detail {

// Which host types suit which parameters. All of these throw ArgumentError, naming the kernel and the parameter.

[[noreturn]] void refuse(const KernelInfo& kernel, const Parameter& parameter, std::string_view reason);

/// Checks that a pointer parameter can walk over elements of `element_size` values of `type`.
void match_pointee(const KernelInfo& kernel, const Parameter& parameter, const ValueType& type,
                   std::size_t element_size);

/// Room for a converted value: the largest is a `double3`.
using ConvertedValue = std::array<std::byte, 32>;

/// A value's bytes as the parameter takes them: `data` itself, or a conversion of it in `converted`.
const void* match_value(const KernelInfo& kernel, const Parameter& parameter, const ValueType& type, const void* data,
                        ConvertedValue& converted);

} // namespace clbuf::detail
