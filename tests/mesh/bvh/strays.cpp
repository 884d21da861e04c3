#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clbuf::test {

using namespace oracle;

namespace {

/// A ball with one more triangle, whose corners are taken in turn from `first` on.
Surface ball_and(Points corners, std::ptrdiff_t first) {
    std::rotate(corners.begin(), corners.begin() + first, corners.end());
    Surface surface{moved(ball(3).vertices, 0.1F), ball(3).triangles};
    add_triangle(surface, corners[0], corners[1], corners[2]);
    return surface;
}

} // namespace

TEST_CASE("strays and crowds of equal Morton codes are sorted apart [small]") {
    Surface surface = with_specks(ball(2), 2, 1e20F);
    surface.triangles.resize(surface.triangles.size() + 200, surface.triangles.front());
    add_triangle(surface, surface.vertices[0], surface.vertices[2], {1e6F, 0, 0});
    for_each_form([&](const Context& context) { Scene(context, surface).check_closest(random_points(8, 0.9F)); });
}

TEST_CASE("specks at any distance change no answer near the core, and are found from near them") {
    for_each_form([](const Context& context) {
        for (const float core : {1e-3F, 1e3F}) {
            for (const float reach : {1e5F, 1e15F, 1e30F, 1e38F}) {
                CAPTURE(core);
                CAPTURE(reach);
                const Scene scene(context, with_specks({moved(ball(4).vertices, core), ball(4).triangles}, 20, reach));
                scene.check_closest(random_points(100, 1.5F * core), core);
                scene.check_closest(random_points(50, reach), reach / 100);
                for (const mesh::Hit& hit : scene.closest(scene.surface.vertices)) {
                    REQUIRE(hit.distance == 0);
                }
                const Rays rays = random_rays(50);
                scene.check_rays({moved(rays.origins, core), rays.directions}, core);
            }
        }
    });
}

TEST_CASE("a ray from the core hits a distant speck") {
    Surface surface = ball(4);
    add_triangle(surface, {1e30F, -1e29F, -1e29F}, {1e30F, 2e29F, 0}, {1e30F, 0, 2e29F});
    for_each_form([&](const Context& context) {
        const mesh::Hit hit = Scene(context, surface).first_hits({{{2, 0, 0}}, {{1, 0, 0}}})[0];
        CHECK(hit.distance == doctest::Approx(1e30));
        CHECK(hit.u == doctest::Approx(0.25));
    });
}

TEST_CASE("near its base, a spike is measured as exactly as a small triangle") {
    const auto spike = [](float length, int far_corners) {
        const Points far = moved({{3, 1, 2}, {2, 3, 1}}, length);
        return Points{{0.3F, 0.1F, 0.2F}, far_corners == 2 ? far[1] : Float3{0.2F, 0.6F, -0.1F}, far[0]};
    };
    const Points queries = random_points(300, 2);
    const Rays rays = random_rays(300);
    for_each_form([&](const Context& context) {
        for (const int far_corners : {1, 2}) {
            for (const float length : {0x1p6F, 0x1p22F, 0x1p50F, 0x1p98F}) {
                // Doubles measure a spike of length 2^26 from its base well enough to stand for the longer ones.
                const Surface reference = ball_and(spike(std::min(length, 0x1p26F), far_corners), 0);
                for (const std::ptrdiff_t first : {0, 1, 2}) {
                    CAPTURE(far_corners);
                    CAPTURE(length);
                    CAPTURE(first);
                    const Scene scene(context, ball_and(spike(length, far_corners), first));
                    const Hits nearest = scene.closest(queries);
                    const Hits hits = scene.first_hits(rays);
                    for (std::size_t query = 0; query < queries.size(); ++query) {
                        REQUIRE(std::abs(nearest[query].distance - distance_to_surface(reference, queries[query])) <
                                2e-6);
                        const auto expected = crossings(reference, rays.origins[query], rays.directions[query], 0);
                        REQUIRE(hits[query].found() == !expected.empty());
                        REQUIRE(
                            (expected.empty() || hits[query].distance == doctest::Approx(expected[0]).epsilon(1e-4)));
                    }
                    if (length < 100) {
                        scene.check_closest(queries, 3 * length);
                    }
                }
            }
        }
    });
}

TEST_CASE("a vast floor is measured from a small mesh above it") {
    const Surface surface = ball_and({{-1e20F, -1e20F, -3}, {1e20F, -1e20F, -3}, {0, 1e20F, -3}}, 0);
    for_each_form([&](const Context& context) {
        const Scene scene(context, surface);
        CHECK(scene.closest({{0, 0, -2}})[0].distance == doctest::Approx(1));
        CHECK(scene.first_hits({{{1, 0, 0}}, {{0, 0, -1}}})[0].distance == doctest::Approx(3));
    });
}

TEST_CASE("a closed mesh stays watertight when vertices are thrown far out") {
    for_each_form([](const Context& context) {
        for (const float factor : {1e4F, 1e30F}) {
            Surface surface = ball(4);
            const Rays rays{Points(surface.vertices.size()), surface.vertices};
            // The first triangle's corners are neighbours, which makes triangles with two far corners.
            for (const std::uint32_t vertex : {surface.triangles[0][0], surface.triangles[0][1], 100U, 700U}) {
                surface.vertices[vertex] = moved({surface.vertices[vertex]}, factor)[0];
            }
            for (const Hits& list : Scene(context, surface).all_hits(rays)) {
                REQUIRE(list.size() % 2 == 1);
            }
        }
    });
}

TEST_CASE("stray points do not spoil the spatial order of the others") {
    constexpr std::size_t count = 5000;
    for_each_form([](const Context& context) {
        const auto path_through_core = [&](const Points& points) {
            BufferGPU<std::uint32_t> buffer(context);
            mesh::spatial_order(on_device(context, points), buffer);
            std::vector<std::uint32_t> order = buffer.download();
            std::erase_if(order, [](std::uint32_t point) { return point % 100 == 0; });
            double path = 0;
            for (std::size_t step = 1; step < order.size(); ++step) {
                path += distance(points[order[step - 1]], points[order[step]]);
            }
            return path;
        };
        Points points = random_points(count, 1);
        const double clean_path = path_through_core(points);
        for (const float reach : {1e3F, 1e30F, std::numeric_limits<float>::max() / 2}) {
            const Points strays = random_points(count, reach, 2);
            for (std::size_t point = 0; point < count; point += 100) {
                points[point] = strays[point];
            }
            CHECK(path_through_core(points) < 1.05 * clean_path);
        }
    });
}

} // namespace clbuf::test
