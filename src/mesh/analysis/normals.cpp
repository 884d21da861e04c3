#include <clbuf/mesh/normals.hpp>

#include "../bvh/checks.hpp"
#include "device_work.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {

void vertex_normals(const BufferView<const float>& vertices, const BufferView<const std::uint32_t>& triangles,
                    BufferGPU<float>& normals) {
    bvh::check_triples(vertices.context(), vertices, "vertices");
    bvh::check_triples(vertices.context(), triangles, "triangles");
    bvh::check_triples(vertices.context(), normals, "normals");
    const Context context = normals.context();
    const auto& kernels = context.cached<detail::AnalysisKernels>();
    const std::size_t count = vertices.count();
    const std::size_t corners = triangles.value_count();

    constexpr std::uint32_t end_of_list = 0xffffffff;
    BufferGPU<std::uint32_t> first_corner(context, count + 1, uninitialized, {.name = "first corners"});
    BufferGPU<std::uint32_t> next_corner(context, corners, uninitialized, {.name = "next corners"});
    first_corner.fill(end_of_list);
    kernels.link_corners(Range{corners}.rounded_up(), with_offset(triangles), corners, count, first_corner,
                         next_corner);
    if (const std::uint32_t corner = first_corner.view(count, 1).download()[0]; corner != end_of_list) {
        throw ArgumentError(
            fmt::format("triangle {} has an index out of range: there are {} vertices", corner / 3, count));
    }
    normals.resize(count, uninitialized);
    kernels.sum_corner_normals(Range{count}.rounded_up(), with_offset(vertices), with_offset(triangles), count,
                               first_corner, next_corner, normals);
}

} // namespace clbuf::mesh
