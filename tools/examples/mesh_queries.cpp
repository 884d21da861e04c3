// Queries a mesh with the library's calls, then from a kernel of its own.
#include <clbuf/clbuf.hpp>
#include <clbuf/mesh/bvh.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

bool query_a_roof() {
    const clbuf::Context context;
    clbuf::BufferGPU<float> vertices(context, 0, {.element_size = 3});
    clbuf::BufferGPU<std::uint32_t> triangles(context, 0, {.element_size = 3});
    clbuf::BufferGPU<float> points(context, 0, {.element_size = 3});
    clbuf::BufferGPU<float> directions(context, 0, {.element_size = 3});
    vertices.assign({0, 0, 2, 4, 0, 2, 4, 4, 2, 0, 4, 2});
    triangles.assign({0, 1, 2, 0, 2, 3});
    points.assign({1, 2, 0, 8, 2, 5});
    directions.assign({0, 0, 1, 0, 0, 1});

    const clbuf::mesh::Bvh bvh(context, vertices, triangles);
    clbuf::mesh::RayIntersectionBuffer hits(context);

    bvh.closest_points(points, hits);
    for (const clbuf::mesh::Hit& hit : hits.download()) {
        std::cout << "triangle " << hit.triangle << " is " << hit.distance << " away\n";
    }

    bvh.cast_rays(points, directions, hits, {.max_distance = 10});
    for (const clbuf::mesh::Hit& hit : hits.download()) {
        std::cout << (hit.found() ? "under the roof\n" : "in the open\n");
    }

    const auto module =
        clbuf::Module::load(context, "tools/examples/mesh_queries.cl", clbuf::mesh::Bvh::module_options(context));
    const std::array<float, 4> lamp{2, 2, 9};
    clbuf::BufferGPU<float> clearance(context, points.count());
    module.kernel("lit_clearance")(clbuf::Range{points.count()}.groups_of(64).rounded_up(), bvh.data(), points,
                                   points.count(), lamp, clearance);

    const std::vector<float> radii = clearance.download();
    std::cout << "lit clearances: " << radii[0] << " and " << radii[1] << '\n';
    return radii[0] == 0 && std::abs(radii[1] - 5) < 1e-5;
}

} // namespace

int main() {
    try {
        return query_a_roof() ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
