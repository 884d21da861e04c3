#include "quantities.hpp"

#include <algorithm>

namespace clbuf::mesh::detail {
namespace {

struct BodyKernels {
    explicit BodyKernels(const Context& context) : module(load_module(context, "mesh/device/bodies.cl")) {}

    Module module;
    TypedKernel<In<std::uint32_t>, In<std::uint32_t>, Count, Count, Out<std::uint32_t>, Out<std::uint32_t>>
        unite_neighbours{module, "unite_neighbours"};
    TypedKernel<In<std::uint32_t>, In<std::uint32_t>, Count, Out<std::uint32_t>, Out<std::uint32_t>> list_roots{
        module, "list_roots"};
    TypedKernel<In<std::uint32_t>, In<std::uint32_t>, In<std::uint32_t>, Count, Count, Count, Count, Out<std::uint32_t>,
                Out<std::uint32_t>, Out<std::int8_t>, Out<Body>>
        label_triangles{module, "label_triangles"};
};

} // namespace

Bodies find_bodies(const DeviceMesh& mesh, const Links& links) {
    const Context context = mesh.context();
    const BodyKernels& kernels = context.cached<BodyKernels>();
    const In<std::uint32_t> triangles = mesh.welded_triangles();
    const In<std::uint32_t> across = mesh.neighbours().across;
    const std::size_t count = triangles.count();
    const Range range = bvh::shared_range(context, count);

    BufferGPU<std::uint32_t> parents = filled_with_none(context, count, "body parents");
    BufferGPU<std::uint32_t> has_skipped(context, 1);
    kernels.unite_neighbours(range, triangles, across, count, 0, parents, has_skipped);
    const bool has_turned = read_one(has_skipped) != 0;
    if (has_turned) {
        kernels.unite_neighbours(range, triangles, across, count, 1, parents, has_skipped);
    }

    BufferGPU<std::uint32_t> roots(context, count, uninitialized, {.name = "body roots"});
    BufferGPU<std::uint32_t> root_count(context, 1);
    kernels.list_roots(range, triangles, parents, count, roots, root_count);
    // Bodies are few, and sorting them here spares a job the building of another module.
    std::vector<std::uint32_t> sorted = roots.view(0, read_one(root_count)).download();
    std::ranges::sort(sorted);
    roots.assign(sorted);

    Bodies bodies{BufferGPU<Body>(context, roots.count(), {.name = "bodies"}),
                  {context, count, uninitialized, {.name = "body labels"}},
                  {context, count, uninitialized, {.name = "body agreement"}}};
    kernels.label_triangles(range, triangles, across, roots, roots.count(), count,
                            links.is_irregular || has_turned ? 1 : 0, links.has_cracks ? 1 : 0, parents, bodies.labels,
                            bodies.agreement, bodies.list);
    return bodies;
}

} // namespace clbuf::mesh::detail
