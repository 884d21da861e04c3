// Reads two mesh files, aligns and compares them, then measures a point of its own.

#include <clbuf/mesh.hpp>

#include <cmath>
#include <iostream>

int main() {
    const clbuf::mesh::Mesh scan = clbuf::mesh::read_mesh("tools/examples/meshes/scan.obj");
    const clbuf::mesh::Mesh design = clbuf::mesh::read_mesh("tools/examples/meshes/design.off");
    std::cout << design.triangles.size() << " triangles, area " << clbuf::mesh::area(design) << '\n';

    const clbuf::Context context;
    const clbuf::mesh::CompareOptions options{.is_signed = true, .align = clbuf::mesh::AlignOptions{}};
    const clbuf::mesh::Monitor monitor{.progress = [](double done) { std::cerr << int(100 * done) << "%\r"; }};
    const clbuf::mesh::Comparison result = clbuf::mesh::compare(context, scan, design, options, monitor);
    if (result.alignment->converged() && result.a_to_b && result.a_to_b->surface) {
        std::cout << "RMS " << result.a_to_b->surface->overlap.rms << ", Hausdorff " << result.hausdorff << '\n';
    }

    const clbuf::mesh::Comparison checked =
        clbuf::mesh::compare(context, scan, design, {.is_signed = true, .tolerance = 0.1, .max_distance = 2});
    if (checked.verdict(0.95) != clbuf::mesh::Verdict::passed) {
        std::cout << "Within tolerance: " << checked.inspected().tolerance->within << '\n';
    }

    const clbuf::mesh::Surface surface(context, design, {.is_signed = true});
    const std::vector<clbuf::mesh::Point> probes{{0.25, 0.25, 0.25}};
    const clbuf::BufferGPU<float> points(context, clbuf::mesh::recentred(probes, surface.origin()),
                                         {.element_size = 3});
    clbuf::BufferGPU<clbuf::mesh::SurfaceDistance> distances(context);
    surface.distances(points, distances);

    const bool is_right = result.hausdorff < 1e-4 && std::abs(distances.download()[0].distance + 0.25) < 1e-6;
    return is_right ? 0 : 1;
}
