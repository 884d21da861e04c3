#pragma once

#include <clbuf/mesh/bvh.hpp>
#include <clbuf/view.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

namespace clbuf::mesh::bvh {

/// Throws unless `view` belongs to `context` and holds at most `limit` elements of size 3. `role` is its parameter.
void check_triples(const Context& context, const RawView& view, std::string_view role,
                   std::size_t limit = std::numeric_limits<std::size_t>::max());

/// Throws unless a caller's buffer belongs to `context` and has element size 1.
void check_output(const Context& context, const Buffer& output, std::string_view role);

/// Throws unless the tree holds at least `k` points, and `k` is from `least` to Bvh::max_nearest.
void check_nearest(const Bvh& tree, std::size_t k, std::size_t least);

/// Throws the error that says what is wrong with a triangle that the device has refused.
[[noreturn]] void throw_bad_triangle(const BufferView<const float>& vertices,
                                     const BufferView<const std::uint32_t>& triangles, std::size_t triangle);

} // namespace clbuf::mesh::bvh
