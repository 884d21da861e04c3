// Smooths a mesh on the device with a kernel of its own, then asks what the result contains.

#include <clbuf/mesh.hpp>

#include <iostream>

int main() {
    const clbuf::Context context;
    const clbuf::mesh::Mesh design = clbuf::mesh::read_mesh("tools/examples/meshes/design.off");

    clbuf::mesh::DeviceMesh mesh(context, design);
    std::cout << mesh.bodies().list.count() << " body, " << mesh.neighbours().boundary_edges << " open edges\n";

    const double area_before = mesh.area();

    const auto relax = clbuf::Module::load(context, "tools/examples/smooth_mesh.cl").kernel("relax");
    const std::size_t count = mesh.positions().count();
    clbuf::BufferGPU<float> relaxed(context, count, {.element_size = 3});
    for (int step = 0; step < 3; ++step) {
        const clbuf::mesh::OneRings& rings = mesh.one_rings(); // computed once
        relax(clbuf::Range{count}.rounded_up(), mesh.positions(), rings.starts, rings.vertices,
              mesh.neighbours().on_boundary, count, 0.1F, relaxed);
        mesh.update_positions([&](const clbuf::BufferView<float>& positions) { positions.copy_from(relaxed); });
    }
    std::cout << "area " << mesh.area() << '\n'; // computed anew

    const std::vector<clbuf::mesh::Point> probes{{1.2, 0.9, 1}, {0.01, 0.01, 0.01}};
    const clbuf::BufferGPU<float> points(context, clbuf::mesh::recentred(probes, mesh.origin()), {.element_size = 3});
    clbuf::BufferGPU<std::uint8_t> is_inside(context);
    mesh.contains(points, is_inside);

    const bool is_right = mesh.area() < 0.9 * area_before && is_inside.download() == std::vector<std::uint8_t>{1, 0};
    return is_right ? 0 : 1;
}
