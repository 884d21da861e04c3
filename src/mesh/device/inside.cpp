#include "quantities.hpp"

namespace clbuf::mesh::detail {
namespace {

/// cl/mesh/device/inside.cl describes it.
struct WindingRules {
    std::uint32_t is_watertight, cavities_overlap;
    float longest_step, least_clearance;
};

struct InsideKernels {
    explicit InsideKernels(const Context& context) : module(load_module(context, "mesh/device/inside.cl")) {}

    Module module;
    TypedKernel<In<float>, In<std::int8_t>, WindingRules, InPlace<const float>, In<std::uint32_t>, In<Hit>, Count,
                In<float>, In<std::uint32_t>, In<std::uint32_t>, In<std::uint8_t>, Out<std::uint8_t>>
        find_inside{module, "find_inside"};
};

} // namespace

void find_inside(const DeviceMesh& mesh, const In<float>& points, const In<std::uint32_t>& order, const In<Hit>& hits,
                 const Out<std::uint8_t>& is_inside) {
    const Context context = mesh.context();
    const Orientation& orientation = mesh.orientation();
    const auto diagonal = static_cast<float>(mesh.core_bounds().diagonal());
    // Short steps keep the harm of one that slips through a hole to the hole's own surroundings.
    const WindingRules rules{orientation.is_watertight ? 1U : 0U, orientation.cavities_overlap ? 1U : 0U,
                             diagonal / (orientation.is_watertight ? 4.0F : 64.0F), 2e-6F * diagonal};
    context.cached<InsideKernels>().find_inside(bvh::shared_range(context, points.count()), mesh.bvh().data(),
                                                orientation.weights, rules, points, order, hits, points.count(),
                                                mesh.positions(), mesh.welded_triangles(), mesh.neighbours().across,
                                                mesh.neighbours().on_boundary, is_inside);
}

} // namespace clbuf::mesh::detail
