#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/module.hpp>

#include <array>
#include <concepts>
#include <string_view>
#include <type_traits>

namespace clbuf {

/// A TypedKernel's parameter for the pair `global T* base, ulong offset`. It takes a buffer or a view; see
/// with_offset().
template <DeviceValue T>
struct InPlace : WithOffset {
    template <std::convertible_to<BufferView<T>> Memory>
    InPlace(Memory&& memory) : WithOffset{BufferView<T>(memory)} {} // NOLINT(bugprone-forwarding-reference-overload)
};

namespace detail {

template <class T>
inline constexpr Declared declared{Argument::Kind::value, value_type_of<T>};
template <class T>
inline constexpr Declared declared<BufferView<T>>{Argument::Kind::memory, value_type_of<T>, std::is_const_v<T>};
template <class T>
inline constexpr Declared declared<InPlace<T>>{Argument::Kind::memory_with_offset, value_type_of<T>,
                                               std::is_const_v<T>};
template <class T>
inline constexpr Declared declared<Local<T>>{Argument::Kind::local, value_type_of<T>};
template <>
inline constexpr Declared declared<Image&>{Argument::Kind::image, {}};
template <>
inline constexpr Declared declared<const Image&>{Argument::Kind::image, {}, true};
template <>
inline constexpr Declared declared<Sampler>{Argument::Kind::sampler, {}};

/// What a call takes for a `BufferView<T>` parameter. Like an Argument, it may refer to what it was made from.
template <class T>
class MemoryArgument : public Argument {
public:
    MemoryArgument(const BufferView<T>& view) : Argument(view) {}
    template <std::convertible_to<BufferView<T>> Memory>
    requires(!std::same_as<std::remove_cvref_t<Memory>, BufferView<T>>)
        MemoryArgument(Memory&& memory) // NOLINT(bugprone-forwarding-reference-overload)
        : Argument(nullptr), converted_(std::forward<Memory>(memory)) {
        Argument::operator=(converted_);
    }
    MemoryArgument(const Assured& view) : Argument(view) {}
    MemoryArgument(std::nullptr_t) : Argument(nullptr) {}
    MemoryArgument(cl_mem memory) : Argument(memory) {}

    MemoryArgument(const MemoryArgument&) = delete;
    MemoryArgument& operator=(const MemoryArgument&) = delete;

private:
    BufferView<T> converted_;
};

/// Has what a call takes for a parameter as `type`.
template <class Parameter>
struct Taken : std::type_identity<Parameter> {};
template <class T>
struct Taken<BufferView<T>> : std::type_identity<MemoryArgument<T>> {};

} // namespace detail

/// A kernel with a C++ signature, which is checked when it is bound and at each reload.
/// Each parameter is a `BufferView<T>`, an `InPlace<T>`, a `Local<T>`, an `Image&`, a `const Image&`, a `Sampler` or a
/// value.
template <class... Parameters>
class TypedKernel {
public:
    /// Throws ArgumentError if the module has no such kernel, or if its signature does not match.
    TypedKernel(const Module& module, std::string_view name) : kernel_(detail::bind_kernel(module, name, signature)) {}

    /// Launches on this thread's queue without waiting. A `BufferView<T>` parameter also takes `nullptr`, a `cl_mem`,
    /// only_read() and may_overlap().
    void operator()(const Range& range, const typename detail::Taken<Parameters>::type&... arguments) const {
        kernel_(range, arguments...);
    }

    /// The untyped kernel behind it.
    const Kernel& kernel() const noexcept { return kernel_; }

private:
    static constexpr std::array<detail::Declared, sizeof...(Parameters)> signature{detail::declared<Parameters>...};

    Kernel kernel_;
};

} // namespace clbuf
