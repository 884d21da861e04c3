#include "quantities.hpp"

#include <clbuf/algorithm.hpp>

namespace clbuf::mesh::detail {
namespace {

struct RingKernels {
    explicit RingKernels(const Context& context) : module(load_module(context, "mesh/device/rings.cl")) {}

    Module module;
    TypedKernel<In<std::uint32_t>, Count, Out<std::uint32_t>> list_sides{module, "list_sides"};
    TypedKernel<In<std::uint32_t>, Count, Out<std::uint32_t>> reverse_edges{module, "reverse_edges"};
    TypedKernel<In<std::uint32_t>, Count, Count, Out<std::uint32_t>> find_ring_starts{module, "find_ring_starts"};
};

} // namespace

BufferGPU<std::uint32_t> find_edges(const DeviceMesh& mesh) {
    const Context context = mesh.context();
    const std::size_t count = mesh.triangles().value_count();
    // One more side without length makes sure that the last distinct one is of that kind.
    BufferGPU<std::uint32_t> sides(context, count + 1, uninitialized, {.element_size = 2, .name = "mesh sides"});
    sides.view(count, 1).fill(none);
    context.cached<RingKernels>().list_sides(bvh::shared_range(context, count), mesh.welded_triangles(), count, sides);
    sort(sides.view().as<std::uint64_t>());

    BufferGPU<std::uint32_t> edges(context, 0, {.element_size = 2, .name = "mesh edges"});
    edges.resize(unique(sides, edges) - 1);
    return edges;
}

OneRings find_one_rings(const DeviceMesh& mesh) {
    const Context context = mesh.context();
    const RingKernels& kernels = context.cached<RingKernels>();
    const In<std::uint32_t> edges = mesh.edges();
    OneRings rings{{context, mesh.positions().count() + 1, uninitialized, {.name = "ring starts"}},
                   {context, edges.value_count(), uninitialized, {.name = "ring vertices"}}};

    // Both ends of each edge are sorted, and each takes the opposite end along.
    BufferGPU<std::uint32_t> ends(context, edges.value_count(), uninitialized, {.name = "edge ends"});
    ends.copy_from(edges.as<std::uint32_t>());
    kernels.reverse_edges(bvh::shared_range(context, edges.count()), edges, edges.count(),
                          rings.vertices.view().as<std::uint32_t>(2));
    sort_by_key(ends, rings.vertices);
    kernels.find_ring_starts(bvh::shared_range(context, rings.starts.count()), ends, ends.count(), rings.starts.count(),
                             rings.starts);
    return rings;
}

} // namespace clbuf::mesh::detail
