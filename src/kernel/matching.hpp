#pragma once

#include <clbuf/kernel.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace clbuf::detail {

// Which host types suit which parameters. All of these throw ArgumentError, naming the kernel and the parameter.

[[noreturn]] void refuse(const KernelInfo& kernel, const Parameter& parameter, std::string_view reason);

[[noreturn]] void refuse_count(const KernelInfo& kernel, std::size_t given);
[[noreturn]] void refuse_kind(const KernelInfo& kernel, const Parameter& parameter, Argument::Kind kind);

inline void match_count(const KernelInfo& kernel, std::size_t given) {
    if (given != kernel.parameters.size()) [[unlikely]] {
        refuse_count(kernel, given);
    }
}

inline Argument::Kind kind_taken_by(const Parameter& parameter) noexcept {
    using enum Argument::Kind;
    if (parameter.space == AddressSpace::none) {
        return parameter.is_sampler ? sampler : value;
    }
    return parameter.is_image() ? image : parameter.space == AddressSpace::local ? local : memory;
}

inline void match_kind(const KernelInfo& kernel, const Parameter& parameter, Argument::Kind kind) {
    if (kind_taken_by(parameter) != (kind == Argument::Kind::memory_with_offset ? Argument::Kind::memory : kind))
        [[unlikely]] {
        refuse_kind(kernel, parameter, kind);
    }
}

/// Checks that a pointer parameter can walk over elements of `element_size` values of `type`.
void match_pointee(const KernelInfo& kernel, const Parameter& parameter, const ValueType& type,
                   std::size_t element_size, Argument::Kind kind);

/// Room for a converted value: the largest is a `double3`.
using ConvertedValue = std::array<std::byte, 32>;

/// Returns a value's bytes as the parameter takes them: `data` itself, or a conversion of it in `converted`.
const void* match_value(const KernelInfo& kernel, const Parameter& parameter, const ValueType& type, const void* data,
                        ConvertedValue& converted);

/// Checks what can be known of a host's own buffer or image, which is not null.
void match_native(const KernelInfo& kernel, const Parameter& parameter, cl_mem memory, cl_context context);

/// Checks a TypedKernel's parameters, as far as their types tell.
void match_declaration(const KernelInfo& kernel, std::span<const Declared> declared);

} // namespace clbuf::detail
