#include <clbuf/mesh/normals.hpp>

#include "../bvh/checks.hpp"
#include "quantities.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace detail {
namespace {

struct NormalKernels {
    explicit NormalKernels(const Context& context) : module(load_module(context, "mesh/device/normals.cl")) {}

    Module module;
    TypedKernel<InPlace<const std::uint32_t>, Count, Count, Out<std::uint32_t>, Out<std::uint32_t>> link_corners{
        module, "link_corners"};
    TypedKernel<InPlace<const float>, InPlace<const std::uint32_t>, In<std::int8_t>, In<std::uint32_t>, Count,
                In<std::uint32_t>, In<std::uint32_t>, Out<float>>
        sum_corner_normals{module, "sum_corner_normals"};
};

void sum_normals(const In<float>& vertices, const In<std::uint32_t>& triangles, const In<std::int8_t>& facing,
                 const In<std::uint32_t>& originals, BufferGPU<float>& normals) {
    const Context context = normals.context();
    const NormalKernels& kernels = context.cached<NormalKernels>();
    const std::size_t count = vertices.count();
    const std::size_t corners = triangles.value_count();

    BufferGPU<std::uint32_t> first_corner = filled_with_none(context, count + 1, "first corners");
    BufferGPU<std::uint32_t> next_corner(context, corners, uninitialized, {.name = "next corners"});
    kernels.link_corners(bvh::shared_range(context, corners), triangles, corners, count, first_corner, next_corner);
    if (const std::uint32_t corner = first_corner.view(count, 1).download()[0]; corner != none) {
        throw ArgumentError(
            fmt::format("triangle {} has an index out of range: there are {} vertices", corner / 3, count));
    }
    normals.resize(count, uninitialized);
    kernels.sum_corner_normals(bvh::shared_range(context, count), vertices, triangles, facing, originals, count,
                               first_corner, next_corner, normals);
}

} // namespace

BufferGPU<float> find_normals(const DeviceMesh& mesh) {
    BufferGPU<float> normals(mesh.context(), 0, {.element_size = 3, .name = "mesh normals"});
    sum_normals(mesh.positions(), mesh.welded_triangles(), mesh.orientation().facing, mesh.neighbours().originals,
                normals);
    return normals;
}

} // namespace detail

void vertex_normals(const BufferView<const float>& vertices, const BufferView<const std::uint32_t>& triangles,
                    BufferGPU<float>& normals) {
    const Context context = vertices.context();
    bvh::check_triples(context, vertices, "vertices");
    bvh::check_triples(context, triangles, "triangles");
    bvh::check_triples(context, normals, "normals");
    detail::sum_normals(vertices, triangles, detail::null_buffer<std::int8_t>(context),
                        detail::null_buffer<std::uint32_t>(context), normals);
}

} // namespace clbuf::mesh
