#include "checks.hpp"

#include <clbuf/buffer.hpp>
#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace clbuf::mesh::bvh {
namespace {

/// Goes through a copy, because the host may be barred from reading the caller's buffer.
template <class T>
std::vector<T> read_triple(const BufferView<const T>& view, std::size_t index) {
    BufferGPU<T> copy(view.context(), 1, uninitialized, {.element_size = 3});
    copy.copy_from(view.view(index, 1));
    return copy.download();
}

} // namespace

void check_triples(const Context& context, const RawView& view, std::string_view role, std::size_t limit) {
    const auto refuse = [&](const std::string& fault) {
        throw ArgumentError(view.name().empty() ? fmt::format("the {} {}", role, fault)
                                                : fmt::format("the {} in '{}' {}", role, view.name(), fault));
    };
    if (view.context() != context) {
        refuse("belong to another context");
    }
    // Throws now, before any output is resized, if the view no longer fits in its buffer.
    view.view(0, 0);
    if (view.element_size() != 3) {
        refuse(fmt::format("have element size {}, but need 3", view.element_size()));
    }
    if (view.count() > limit) {
        refuse(fmt::format("number {}, above the limit of {}", view.count(), limit));
    }
}

void check_output(const Context& context, const Buffer& output, std::string_view role) {
    if (output.context() != context) {
        throw ArgumentError(fmt::format("the buffer for the {} belongs to another context", role));
    }
    if (output.element_size() != 1) {
        throw ArgumentError(
            fmt::format("the buffer for the {} has element size {}, but needs 1", role, output.element_size()));
    }
}

void check_nearest(const Bvh& tree, std::size_t k, std::size_t least) {
    if (k < least || k > Bvh::max_nearest) {
        throw ArgumentError(fmt::format("{} nearest points were asked for, but the number must be from {} to {}", k,
                                        least, Bvh::max_nearest));
    }
    if (k > tree.point_count()) {
        throw ArgumentError(fmt::format("{} nearest points were asked for, but the cloud has only {} that are finite",
                                        k, tree.point_count()));
    }
}

void throw_bad_triangle(const BufferView<const float>& vertices, const BufferView<const std::uint32_t>& triangles,
                        std::size_t triangle) {
    for (const std::uint32_t vertex : read_triple(triangles, triangle)) {
        if (vertex >= vertices.count()) {
            throw ArgumentError(fmt::format("triangle {} has the vertex index {}, out of range for {} vertices",
                                            triangle, vertex, vertices.count()));
        }
        const std::vector<float> xyz = read_triple(vertices, vertex);
        const auto bad = std::find_if(xyz.begin(), xyz.end(), [](float value) { return !std::isfinite(value); });
        if (bad != xyz.end()) {
            throw ArgumentError(fmt::format("vertex {} of triangle {} has {} coordinate: ({}, {}, {})", vertex,
                                            triangle, std::isnan(*bad) ? "a NaN" : "an infinite", xyz[0], xyz[1],
                                            xyz[2]));
        }
    }
    throw ArgumentError(fmt::format("triangle {} changed while its tree was being built", triangle));
}

} // namespace clbuf::mesh::bvh
