#include "kernel/matching.hpp"

#include "base/opencl.hpp"
#include "base/scalars.hpp"
#include "base/text.hpp"
#include "kernel/image_arguments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace clbuf::detail {
namespace {

/// The C++ type of one lane of a scalar or vector.
std::string host_name(const ValueType& type) {
    const ValueType lane = ValueType::of(type.scalar);
    return type.is_floating_point()
               ? lane.name()
               : fmt::format("std::{}int{}_t", lane.name().starts_with('u') ? "u" : "", 8 * lane.size);
}

/// Says how to pass memory whose type is refused, if its bytes are what the kernel wants.
std::string how_to_reinterpret(const ValueType& wanted, Argument::Kind kind) {
    const std::string lane = wanted.is_struct() ? "std::byte" : host_name(wanted);
    const std::size_t lanes = wanted.size / (wanted.is_struct() ? 1 : ValueType::of(wanted.scalar).size);
    if (kind == Argument::Kind::local) {
        return lanes == 1 ? fmt::format("Pass Local<{}>", lane)
                          : fmt::format("Pass Local<std::array<{}, {}>>", lane, lanes);
    }
    return fmt::format("To pass the same bytes, use view().as<{}>({})", lane, lanes == 1 ? "" : std::to_string(lanes));
}

/// Says what a value parameter takes.
std::string how_to_convert(const ValueType& wanted) {
    if (wanted.is_struct()) {
        return "Pass a host type with the same layout";
    }
    return wanted.lanes == 1 ? fmt::format("If that is meant, pass static_cast<{}>(value)", host_name(wanted))
                             : fmt::format("Pass a std::array<{}, {}>", host_name(wanted), wanted.lanes);
}

/// Whether a floating-point type has enough digits for a whole number.
template <class Real, class Integer>
bool is_exact_in(Integer value) {
    const auto bits = static_cast<std::uint64_t>(value); // NOLINT(bugprone-signed-char-misuse): it is a number here
    const std::uint64_t size = std::cmp_less(value, 0) ? 0 - bits : bits;
    return static_cast<int>(std::bit_width(size)) - std::countr_zero(size) <= std::numeric_limits<Real>::digits;
}

template <class To, class From>
void convert_number(const KernelInfo& kernel, const Parameter& parameter, const void* data, ConvertedValue& converted) {
    From given{};
    std::memcpy(&given, data, sizeof given);
    bool keeps_value = false;
    if constexpr (std::is_integral_v<To>) {
        keeps_value = std::in_range<To>(given);
    } else if constexpr (std::is_integral_v<From>) {
        keeps_value = is_exact_in<To>(given);
    } else {
        keeps_value = !std::isfinite(given) || std::abs(given) <= std::numeric_limits<To>::max();
    }
    if (!keeps_value) {
        refuse(kernel, parameter,
               fmt::format("{} does not fit in a {}{}. {}", given, parameter.resolved_name,
                           std::is_integral_v<From> && !std::is_integral_v<To> ? " exactly" : "",
                           how_to_convert(parameter.type)));
    }
    const auto value = static_cast<To>(given); // NOLINT(bugprone-signed-char-misuse): an int8_t is a number here
    std::memcpy(converted.data(), &value, sizeof value);
}

/// A struct on either side can only be judged by size. A host struct may stand for a vector, but not for a scalar.
bool goes_by_size(const ValueType& wanted, const ValueType& given) {
    return wanted.is_struct() || (given.is_struct() && wanted.lanes > 1);
}

} // namespace

void refuse(const KernelInfo& kernel, const Parameter& parameter, std::string_view reason) {
    fail("kernel '{}', parameter '{}': {}", kernel.name, parameter.declaration(), reason);
}

void refuse_count(const KernelInfo& kernel, std::size_t given) {
    fail("kernel {} takes {} arguments, but {} were given", kernel.signature(), kernel.parameters.size(), given);
}

void refuse_kind(const KernelInfo& kernel, const Parameter& parameter, Argument::Kind kind) {
    // In the order of Argument::Kind.
    constexpr std::array kinds{"a buffer or view", "a buffer or view", "Local memory",
                               "a value",          "an Image",         "a Sampler"};
    refuse(kernel, parameter,
           fmt::format("it takes {}, but was given {}", kinds.at(static_cast<std::size_t>(kind_taken_by(parameter))),
                       kinds.at(static_cast<std::size_t>(kind))));
}

void match_pointee(const KernelInfo& kernel, const Parameter& parameter, const ValueType& type,
                   std::size_t element_size, Argument::Kind kind) {
    const ValueType& wanted = parameter.type;
    const std::size_t element = type.size * element_size;
    const bool same_scalar = wanted.scalar == type.scalar && !wanted.is_struct();
    const bool same_size = wanted.size == element || wanted.size == type.size;
    if (same_scalar ? wanted.lanes == 1 || same_size : goes_by_size(wanted, type) && same_size) [[likely]] {
        return;
    }
    if (wanted.size == 0) {
        return;
    }
    const std::string given = element_size == 1 ? type.name() : fmt::format("{} x {}", element_size, type.name());
    if (!same_scalar && !goes_by_size(wanted, type)) {
        refuse(kernel, parameter,
               fmt::format("the memory holds {}, not {}. {}", given, parameter.resolved_name,
                           how_to_reinterpret(wanted, kind)));
    }
    const bool packed = wanted.lanes == 3 && parameter.resolved_name.ends_with('3') && element == wanted.size / 4 * 3;
    refuse(
        kernel, parameter,
        fmt::format("{} is {} bytes on the device, but the host's elements ({}) are {} bytes. {}{}",
                    parameter.resolved_name, wanted.size, given, element,
                    packed ? "For packed xyz, take a scalar pointer and use vload3, or use an element size of 4. " : "",
                    how_to_reinterpret(wanted, kind)));
}

const void* match_value(const KernelInfo& kernel, const Parameter& parameter, const ValueType& type, const void* data,
                        ConvertedValue& converted) {
    const ValueType& wanted = parameter.type;
    if (wanted.size == type.size && (wanted.scalar == type.scalar || goes_by_size(wanted, type))) [[likely]] {
        return data;
    }
    if (wanted.size == 0) {
        return data; // the compiler would not tell its size, so that is left to the driver
    }
    if (goes_by_size(wanted, type)) {
        refuse(kernel, parameter,
               fmt::format("{} is {} bytes on the device, but the host's value ({}) is {} bytes. {}",
                           parameter.resolved_name, wanted.size, type.name(), type.size, how_to_convert(wanted)));
    }
    if (wanted.lanes == 3 && type == ValueType::of(wanted.scalar, 3)) {
        converted = {};
        return std::memcpy(converted.data(), data, type.size);
    }
    if (wanted.lanes != 1 || type.lanes != 1 || type.is_struct() || (wanted.is_integer() && !type.is_integer())) {
        refuse(kernel, parameter,
               fmt::format("a value of type {} does not convert to {}. {}", type.name(), parameter.resolved_name,
                           how_to_convert(wanted)));
    }
    with_scalar(wanted.scalar, [&](auto to) {
        with_scalar(type.scalar, [&](auto from) {
            if constexpr (std::is_floating_point_v<decltype(to)> || std::is_integral_v<decltype(from)>) {
                convert_number<decltype(to), decltype(from)>(kernel, parameter, data, converted);
            }
        });
    });
    return converted.data();
}

void match_native(const KernelInfo& kernel, const Parameter& parameter, cl_mem memory, cl_context context) {
    const cl::Memory given(memory, true);
    if (query<cl::Context>(given, CL_MEM_CONTEXT)() != context) {
        refuse(kernel, parameter, "the cl_mem belongs to another context");
    }
    const auto kind = query<cl_mem_object_type>(given, CL_MEM_TYPE);
    if (parameter.is_image() == (kind == CL_MEM_OBJECT_BUFFER)) {
        refuse(kernel, parameter, parameter.is_image() ? "the cl_mem is not an image" : "the cl_mem is not a buffer");
    }
    if (const std::size_t wanted = parameter.image_dimensions;
        wanted != 0 && kind != (wanted == 2 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D)) {
        refuse(kernel, parameter, fmt::format("the cl_mem is not a {}-D image", wanted));
    }
}

void match_declaration(const KernelInfo& kernel, std::span<const Declared> declared) {
    match_count(kernel,
                declared.size() + std::ranges::count(declared, Argument::Kind::memory_with_offset, &Declared::kind));
    auto parameter = kernel.parameters.begin();
    const auto match = [&](const Declared& given) {
        match_kind(kernel, *parameter, given.kind);
        if (given.kind == Argument::Kind::value) {
            const std::vector<std::byte> zero(given.type.size);
            ConvertedValue converted;
            match_value(kernel, *parameter, given.type, zero.data(), converted);
        } else if (given.kind == Argument::Kind::image) {
            match_image_access(kernel, *parameter, given.is_const);
        } else if (given.is_const && !parameter->is_const) {
            refuse(kernel, *parameter,
                   "it is declared const on the host, but the kernel may write it. If the kernel only reads it, "
                   "declare it without const and pass only_read(view)");
        } else if (given.kind != Argument::Kind::sampler) {
            // A buffer of scalars may turn out to have any element size, which each launch then checks.
            const bool of_scalars =
                given.kind != Argument::Kind::local && !given.type.is_struct() && given.type.lanes == 1;
            const std::size_t fitting = std::max<std::size_t>(parameter->type.size / given.type.size, 1);
            match_pointee(kernel, *parameter, given.type, of_scalars ? fitting : 1, given.kind);
        }
        ++parameter;
    };
    for (const Declared& given : declared) {
        match(given);
        if (given.kind == Argument::Kind::memory_with_offset) {
            match({Argument::Kind::value, value_type_of<std::uint64_t>});
        }
    }
}

} // namespace clbuf::detail
