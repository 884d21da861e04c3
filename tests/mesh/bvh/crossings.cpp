#include "scene.hpp"

#include <cmath>

namespace clbuf::test {

using namespace oracle;

namespace {

/// What user_crossings.cl finds for one ray.
struct Crossed {
    int winding, winding_in_two_stretches, count, index_sum;
};

struct CrossingsModule {
    explicit CrossingsModule(const Context& context)
        : module(Module::load(context, CLBUF_SOURCE_DIR "/tests/mesh/bvh/user_crossings.cl",
                              mesh::Bvh::module_options(context))) {}

    Module module;
};

std::vector<Crossed> cross_rays(const Scene& scene, const Rays& rays, std::int8_t weight = 1, float min_distance = 0) {
    const Context& context = scene.context;
    const BufferGPU<std::int8_t> weights(context, std::vector<std::int8_t>(scene.surface.triangles.size(), weight));
    BufferGPU<Crossed> results(context, rays.origins.size());
    context.cached<CrossingsModule>().module.kernel("cross_rays")(
        Range{results.count()}.groups_of(1), scene.bvh.data(), weights, on_device(context, rays.origins),
        on_device(context, rays.directions), min_distance, results);
    return results.download();
}

} // namespace

TEST_CASE("a kernel visits the crossings that cast_rays_all lists [small]") {
    for_each_form([](const Context& context) {
        const Scene scene(context, soup(200, 1, 1));
        Rays rays = random_rays(12);
        rays.origins[0][1] = std::nanf("");
        rays.directions[1] = {};
        const std::vector<Hits> lists = scene.all_hits(rays, {.min_distance = 1});
        const std::vector<Crossed> results = cross_rays(scene, rays, 1, 1);
        for (std::size_t ray = 0; ray < lists.size(); ++ray) {
            std::uint32_t index_sum = 0;
            for (const mesh::Hit& hit : lists[ray]) {
                index_sum += hit.triangle;
            }
            CHECK(results[ray].count == lists[ray].size());
            CHECK(results[ray].index_sum == index_sum);
        }
    });
}

TEST_CASE("the winding number is the weight inside a closed mesh and zero outside, through edges and vertices too") {
    // Every other one of these lines up with the cube's vertices on each axis.
    Points origins;
    for (int cell = 0; cell < 13 * 13 * 13; ++cell) {
        const auto place = [](int step) { return static_cast<float>(step % 13 * 3 - 10) / 16; };
        origins.push_back({place(cell), place(cell / 13), place(cell / 169)});
    }
    const auto is_within = [](float x) { return x > 0 && x < 1; };
    for_each_form([&](const Context& context) {
        const Scene scene(context, cube(3));
        Points targets = scene.surface.vertices;
        targets.resize(origins.size(), {1, 1, 1});
        const std::vector<Crossed> results = cross_rays(scene, aimed(origins, targets), -3);
        for (std::size_t ray = 0; ray < origins.size(); ++ray) {
            const auto [x, y, z] = origins[ray];
            const int expected = is_within(x) && is_within(y) && is_within(z) ? -3 : 0;
            REQUIRE(results[ray].winding == expected);
            REQUIRE(results[ray].winding_in_two_stretches == expected);
        }

        const Scene lumpy(context, ball(4));
        for (const float scale : {0.5F, 0.999F, 1.001F}) {
            const Points points = moved(lumpy.surface.vertices, scale);
            for (const Crossed& result : cross_rays(lumpy, {points, random_points(points.size(), 1)})) {
                REQUIRE(result.winding == int{scale < 1});
                REQUIRE(result.winding_in_two_stretches == int{scale < 1});
            }
        }
    });
}

} // namespace clbuf::test
