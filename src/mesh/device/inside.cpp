#include "quantities.hpp"

namespace clbuf::mesh::detail {
namespace {

struct InsideKernels {
    explicit InsideKernels(const Context& context) : module(load_module(context, "mesh/device/inside.cl")) {}

    Module module;
    TypedKernel<In<float>, In<std::int8_t>, Count, InPlace<const float>, In<std::uint32_t>, In<Hit>, Count, In<float>,
                In<std::uint32_t>, In<std::uint32_t>, In<std::uint8_t>, Out<std::uint8_t>>
        find_inside{module, "find_inside"};
};

} // namespace

void find_inside(const DeviceMesh& mesh, const In<float>& points, const In<std::uint32_t>& order, const In<Hit>& hits,
                 const Out<std::uint8_t>& is_inside) {
    const Context context = mesh.context();
    const Orientation& orientation = mesh.orientation();
    context.cached<InsideKernels>().find_inside(bvh::shared_range(context, points.count()), mesh.bvh().data(),
                                                orientation.weights, orientation.is_watertight ? 1 : 0, points, order,
                                                hits, points.count(), mesh.positions(), mesh.welded_triangles(),
                                                mesh.neighbours().across, mesh.neighbours().on_boundary, is_inside);
}

} // namespace clbuf::mesh::detail
