#include "scene.hpp"

#include <support/errors.hpp>

#include <cmath>
#include <future>
#include <limits>

namespace clbuf::test {

using namespace oracle;

namespace {

/// A ball, and one stray triangle at each of `distances`.
Surface ball_with_strays(unsigned levels, std::initializer_list<float> distances) {
    Surface surface = ball(levels);
    for (const float far : distances) {
        add_triangle(surface, {far, far, far}, {far, far, 1.5F * far}, {far, 1.5F * far, far});
    }
    return surface;
}

} // namespace

TEST_CASE("stray triangles, distant parts and heaps of one triangle give right answers") {
    Surface two_parts = ball(3);
    const Points distant = moved(two_parts.vertices, 1, {0, 20000, 0});
    for (const auto& [a, b, c] : ball(3).triangles) {
        add_triangle(two_parts, distant[a], distant[b], distant[c]);
    }
    Surface heap = soup(1, 1, 1);
    heap.triangles.resize(3000, heap.triangles[0]);
    for_each_form([&](const Context& context) {
        for (const Surface& surface : {ball_with_strays(4, {1e4F, 1e9F, 1e14F, 1e19F}), two_parts, heap}) {
            const Scene scene(context, surface);
            scene.check_closest(random_points(200, 1.5F));
            scene.check_closest(moved(random_points(50, 1.5F), 1, {0, 20000, 0}));
            scene.check_rays(random_rays(50));
        }
    });
}

TEST_CASE("a mesh that would make the deepest possible tree can be traversed") {
    // Each cut of the Morton order takes off a single triangle, and a ray down the spiral's axis meets every box.
    Surface surface;
    for (int step = 0; step < 240; ++step) {
        Float3 centre{};
        centre.at(step % 3) = std::ldexp(1.0F, -step / 3);
        const auto corner = [&](float x, float y, float z) {
            return moved({{x, y, z}}, 2 * centre.at(step % 3), centre)[0];
        };
        add_triangle(surface, corner(1, -1, -1), corner(-1, 1, -1), corner(-1, -1, 1));
    }
    surface.triangles.resize(1000, surface.triangles.back());
    for_each_form([&](const Context& context) {
        const Scene scene(context, surface);
        for (const float size : {1.0F, 1e-6F, 1e-12F, 1e-20F}) {
            scene.check_closest(random_points(50, size), size);
        }
        const Rays outward{Points(50), random_points(50, 1)};
        scene.check_rays(outward);
    });
}

TEST_CASE("empty meshes and empty batches are ordinary") {
    for_each_form([](const Context& context) {
        const Scene empty(context, {});
        CHECK(empty.bvh.triangle_count() == 0);
        CHECK(empty.closest(random_points(3, 1)) == Hits(3));
        empty.check_rays(random_rays(3));

        const Scene scene(context, ball(1));
        CHECK(scene.closest({}).empty());
        CHECK(scene.first_hits({}).empty());
        CHECK(scene.all_hits({}).empty());
    });
}

TEST_CASE("a refitted tree answers for the moved vertices") {
    for_each_form([](const Context& context) {
        Scene scene(context, ball(4));
        for (Float3& vertex : scene.surface.vertices) {
            vertex = {1e9F * vertex[1], 1e9F * std::sin(2 * vertex[0]), 1e9F * (vertex[2] + vertex[0] * vertex[1])};
        }
        const auto triangles = on_device(context, scene.surface.triangles);
        scene.bvh.refit(on_device(context, scene.surface.vertices), triangles);

        Points broken = scene.surface.vertices;
        broken[7][0] = std::nanf("");
        check_throws<ArgumentError>([&] { scene.bvh.refit(on_device(context, broken), triangles); },
                                    {"vertex 7", "NaN"});
        check_throws<ArgumentError>(
            [&] { scene.bvh.refit(on_device(context, scene.surface.vertices), triangles.view(0, 9)); }, {"2048", "9"});

        scene.check_closest(random_points(300, 1.5e9F), 1e9);
        const Rays rays = random_rays(300);
        scene.check_rays({moved(rays.origins, 1e9F), rays.directions}, 1e9);
    });
}

TEST_CASE("a bad index or coordinate is named, and an unused vertex may hold anything") {
    for_each_form([](const Context& context) {
        Surface surface = soup(1000, 0.1F, 0.1F);
        surface.vertices.push_back({std::nanf(""), 0, 0});
        Scene(context, surface).check_closest(random_points(10, 1));

        surface.triangles[900][1] = 3001;
        check_throws<ArgumentError>([&] { Scene(context, surface); }, {"triangle 900", "index 3001", "3001 vertices"});
        surface.vertices[1502][2] = -std::numeric_limits<float>::infinity();
        check_throws<ArgumentError>([&] { Scene(context, surface); }, {"vertex 1502", "triangle 500", "infinite"});
        surface.triangles[20][0] = 3000;
        check_throws<ArgumentError>([&] { Scene(context, surface); }, {"vertex 3000", "triangle 20", "NaN"});
        check_throws<ArgumentError>([&] { Scene(context, {{}, {{0, 0, 0}}}); }, {"triangle 0", "0 vertices"});
    });
}

TEST_CASE("wrong arguments are refused, and leave the hits as they were") {
    for_each_form([](const Context& context) {
        const Scene scene(context, ball(1));
        const mesh::Bvh& bvh = scene.bvh;
        const auto points = on_device(context, random_points(4, 1));
        const BufferGPU<float> flat(context, 12, {.name = "flat"});
        const Context other;
        mesh::RayIntersectionBuffer hits(context, 7);
        mesh::RayIntersectionBuffer foreign_hits(other);

        check_throws<ArgumentError>([&] { mesh::Bvh(context, flat, on_device(context, scene.surface.triangles)); },
                                    {"vertices", "'flat'", "element size 1"});
        check_throws<ArgumentError>([&] { bvh.closest_points(flat, hits); }, {"queries", "element size 1"});
        check_throws<ArgumentError>([&] { bvh.closest_points(on_device(other, Points(1)), hits); },
                                    {"another context"});
        check_throws<ArgumentError>([&] { bvh.closest_points(points, foreign_hits); }, {"hits", "another context"});
        check_throws<ArgumentError>([&] { bvh.closest_points(points, hits, {.max_distance = -1}); }, {"max_distance"});
        check_throws<ArgumentError>([&] { bvh.cast_rays(points, points.view(0, 3), hits); },
                                    {"4 origins", "3 directions"});
        check_throws<ArgumentError>([&] { bvh.cast_rays(points, points, hits, {.min_distance = std::nanf("")}); },
                                    {"min_distance", "nan"});
        check_throws<ArgumentError>(
            [&] { bvh.cast_rays(points, points, hits, {.min_distance = 2, .max_distance = 1}); },
            {"above max_distance"});

        auto shrunk = on_device(context, Points(9));
        const BufferView<const float> stale = shrunk.view(3, 5);
        shrunk.resize(4);
        CHECK_THROWS_AS(bvh.closest_points(stale, hits), ArgumentError);
        CHECK_THROWS_AS(bvh.cast_rays(stale, stale, hits), ArgumentError);
        CHECK(hits.count() == 7);
    });
}

TEST_CASE("views at any offset are read in place") {
    for_each_form([](const Context& context) {
        const Scene scene(context, ball(3));
        const auto after_one = [&](auto triples) {
            triples.emplace(triples.begin());
            return on_device(context, triples);
        };
        const auto tail = [](const auto& buffer) { return buffer.view(1, buffer.count() - 1); };
        const Rays rays = random_rays(100);
        const auto vertices = after_one(scene.surface.vertices);
        const auto triangles = after_one(scene.surface.triangles);
        const auto origins = after_one(rays.origins);
        const auto directions = after_one(rays.directions);
        const std::size_t staged = context.stats().bytes_staged;

        const mesh::Bvh bvh(context, tail(vertices), tail(triangles));
        mesh::RayIntersectionBuffer hits(context);
        bvh.closest_points(tail(origins), hits);
        CHECK(hits.download() == scene.closest(rays.origins));
        bvh.cast_rays(tail(origins), tail(directions), hits);
        CHECK(hits.download() == scene.first_hits(rays));
        CHECK(context.stats().bytes_staged == staged);
    });
}

TEST_CASE("building takes under 130 bytes a triangle") {
    const Surface surface = ball(7);
    for_each_form([&](const Context& shared) {
        const Context context = context_posing_as(shared.device().type);
        const auto vertices = on_device(context, surface.vertices);
        const auto triangles = on_device(context, surface.triangles);
        const std::size_t inputs = context.stats().bytes_in_use;
        const mesh::Bvh bvh(context, vertices, triangles);
        CHECK(context.stats().peak_bytes_in_use - inputs < 130 * surface.triangles.size());
        CHECK(bvh.size_bytes() <= context.stats().bytes_in_use - inputs);
    });
}

TEST_CASE("a const tree may be shared [threads]") {
    for_each_form([](const Context& context) {
        const Scene scene(context, ball(3));
        const auto query = [&] {
            return std::pair{scene.closest(random_points(5000, 2)), scene.first_hits(random_rays(500))};
        };
        std::array results{std::async(std::launch::async, query), std::async(std::launch::async, query),
                           std::async(std::launch::async, query)};
        const auto expected = query();
        for (auto& result : results) {
            CHECK(result.get() == expected);
        }
    });
}

TEST_CASE("a user's kernel gets the same answers through traverse.cl [small]") {
    for_each_form([](const Context& context) {
        const Scene scene(context, ball(2));
        const Rays rays = random_rays(8);
        const Module module = Module::load(context, CLBUF_SOURCE_DIR "/tests/mesh/bvh/user_queries.cl",
                                           mesh::Bvh::module_options(context));
        mesh::RayIntersectionBuffer buffer(context, 24);
        module.kernel("query")(Range{8}, scene.bvh.data(), on_device(context, rays.origins),
                               on_device(context, rays.directions), buffer);
        Hits expected = scene.closest(rays.origins);
        for (const Hits& more : {scene.first_hits(rays), scene.any_hits(rays)}) {
            expected.insert(expected.end(), more.begin(), more.end());
        }
        const Hits hits = buffer.download();
        for (std::size_t hit = 0; hit < hits.size(); ++hit) {
            REQUIRE(hits[hit].found() == expected[hit].found());
            CHECK((!hits[hit].found() || hits[hit].distance == doctest::Approx(expected[hit].distance)));
        }
    });
}

} // namespace clbuf::test
