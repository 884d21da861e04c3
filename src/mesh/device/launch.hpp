#pragma once

// What the host code needs to bind and launch the kernels under cl/mesh/device and cl/mesh/analysis.

#include "../bvh/checks.hpp"
#include "../bvh/programs.hpp"
#include "known_answers.hpp"

#include <clbuf/mesh/bvh.hpp>
#include <clbuf/typed_kernel.hpp>

namespace clbuf::mesh::detail {

using bvh::In;
using bvh::Out;

/// A kernel's `uint`. The launch checks that the value fits.
using Count = std::size_t;

/// NONE in the kernels: no vertex, side, triangle or body.
constexpr std::uint32_t none = 0xffffffff;

inline Module load_module(const Context& context, std::string_view file) {
    clbuf::detail::require_self_test(context, self_test());
    return Module::load(context, kernels(), file, Bvh::module_options(context));
}

/// A kernel sees an empty buffer as a null pointer.
template <class T>
BufferGPU<T> null_buffer(const Context& context) {
    return BufferGPU<T>(context);
}

inline BufferGPU<std::uint32_t> filled_with_none(const Context& context, std::size_t count, std::string name) {
    BufferGPU<std::uint32_t> buffer(context, count, uninitialized, {.name = std::move(name)});
    buffer.fill(none);
    return buffer;
}

/// Waits for the one value that a kernel has reported.
template <class T>
T read_one(const BufferGPU<T>& buffer) {
    return buffer.download().front();
}

} // namespace clbuf::mesh::detail
