#include "scene.hpp"

namespace clbuf::test {

using namespace oracle;

TEST_CASE("bundles of slivers match the oracle on a tiny mesh [small]") {
    for_each_form([](const Context& context) {
        const Scene scene(context, fan(600));
        scene.check_closest(random_points(8, 1));
        scene.check_rays(random_rays(8));
    });
}

TEST_CASE("pipes and fans match the oracle from on, near and far from their surfaces") {
    Surface mixed = tube(1500);
    const Surface lump = ball(3);
    for (const auto& [a, b, c] : lump.triangles) {
        const Points corners = moved({lump.vertices[a], lump.vertices[b], lump.vertices[c]}, 0.3F);
        add_triangle(mixed, corners[0], corners[1], corners[2]);
    }
    for_each_form([&](const Context& context) {
        for (const Surface& surface : {tube(2000), fan(4000), mixed}) {
            CAPTURE(surface.triangles.size());
            const Scene scene(context, surface);
            const Points sites = points_on(surface, 150);
            for (const Points& queries : {sites, moved(sites, 1.01F, {0, 0.01F, 0}), random_points(100, 50)}) {
                scene.check_closest(queries);
            }
            scene.check_rays(aimed(random_points(sites.size(), 2), sites));
            for (const mesh::Hit& hit : scene.closest(surface.vertices)) {
                REQUIRE(hit.distance == 0);
            }
        }
    });
}

TEST_CASE("no ray slips through a closed pipe of slivers, wherever it lies") {
    constexpr std::uint32_t sides = 3000;
    Surface pipe = tube(sides);
    for (std::uint32_t side = 1; side + 1 < sides; ++side) {
        pipe.triangles.insert(pipe.triangles.end(), {{0, 2 * side + 2, 2 * side}, {1, 2 * side + 1, 2 * side + 3}});
    }
    for_each_form([&](const Context& context) {
        for (const Float3& centre : {Float3{}, {30, -7, 0}}) {
            const Scene scene(context, {moved(pipe.vertices, 1, centre), pipe.triangles});
            const Points targets = subdivided(scene.surface, 1).vertices;
            for (const Hits& list : scene.all_hits(aimed(Points(targets.size(), centre), targets))) {
                REQUIRE(list.size() % 2 == 1);
            }
        }
    });
}

TEST_CASE("a refitted tree follows slivers as they turn") {
    for_each_form([](const Context& context) {
        Scene scene(context, tube(1000));
        for (auto& [x, y, z] : scene.surface.vertices) {
            x += z - 2 * y;
        }
        scene.bvh.refit(on_device(context, scene.surface.vertices), on_device(context, scene.surface.triangles));
        scene.check_closest(points_on(scene.surface, 200));
    });
}

} // namespace clbuf::test
