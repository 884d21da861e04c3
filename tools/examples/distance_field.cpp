// Keeps a distance field in a 3-D image, and lets a sampler interpolate it at any point.
#include <clbuf/clbuf.hpp>

#include <cmath>
#include <iostream>
#include <vector>

int main() {
    const clbuf::Context context;
    const auto module = clbuf::Module::load(context, "tools/examples/distance_field.cl");
    constexpr std::size_t side = 64;
    clbuf::BufferGPU<float> grid(context, side * side * side, clbuf::uninitialized);
    module.kernel("bake")(clbuf::Range{side, side, side}, grid);

    // In the torus's hole, inside its tube, and on its surface.
    const clbuf::BufferGPU<float> points(context, std::vector{0.6F, 0.5F, 0.5F, 0.85F, 0.5F, 0.5F, 0.5F, 0.8F, 0.6F},
                                         {.element_size = 3});
    clbuf::BufferGPU<float> distances(context, points.count());

    clbuf::Image field(context, {side, side, side}, {clbuf::Channels::r, clbuf::ChannelType::float32});
    field.copy_from(grid);
    const clbuf::Sampler smooth{.filter = clbuf::Filter::linear, .normalized = true};
    module.kernel("sample")(clbuf::Range{points.count()}, field, smooth, points, distances);

    const std::vector<float> exact{0.1F, -0.05F, 0};
    const std::vector<float> found = distances.download();
    bool is_right = true;
    for (std::size_t i = 0; i < exact.size(); ++i) {
        std::cout << found[i] << ", where the exact distance is " << exact[i] << '\n';
        is_right = is_right && std::abs(found[i] - exact[i]) < 1e-3;
    }
    return is_right ? 0 : 1;
}
