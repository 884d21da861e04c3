#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clbuf::test {

using namespace oracle;

namespace {

/// Rays from one point through every vertex and the middle of every edge.
Rays through_seams(const Surface& surface, const Float3& origin) {
    const Points targets = subdivided(surface, 1).vertices;
    return aimed(Points(targets.size(), origin), targets);
}

/// Squares at z = 1, 2, ... `count`, over [0, 1]^2.
Surface stacked_squares(int count) {
    Surface surface;
    for (int square = 0; square < count; ++square) {
        const auto z = static_cast<float>(square * 7 % count + 1);
        add_triangle(surface, {0, 0, z}, {1, 0, z}, {1, 1, z});
        add_triangle(surface, {0, 0, z}, {1, 1, z}, {0, 1, z});
    }
    return surface;
}

} // namespace

TEST_CASE("rays match the oracle on a tiny mesh [small]") {
    for_each_form([](const Context& context) { Scene(context, ball(2)).check_rays(random_rays(20)); });
}

TEST_CASE("first, any and all hits match the oracle") {
    for_each_form([](const Context& context) {
        for (const Surface& surface : {ball(4), soup(1, 1, 1), soup(2000, 0.5F, 0.5F), soup(300, 1, 0), tube(300)}) {
            CAPTURE(surface.triangles.size());
            Scene(context, surface).check_rays(random_rays(600));
        }
    });
}

TEST_CASE("rays scale with the mesh, and a direction's length does not matter") {
    for_each_form([](const Context& context) {
        const Rays rays = random_rays(200);
        for (const float scale : {1e-30F, 1e-6F, 1e6F, 1e30F}) {
            CAPTURE(scale);
            const Scene scene(context, {moved(ball(3).vertices, scale), ball(3).triangles});
            scene.check_rays({moved(rays.origins, scale), rays.directions}, scale);
            scene.check_rays({moved(rays.origins, scale), moved(rays.directions, scale)}, scale);
        }
    });
}

TEST_CASE("no ray slips through a closed mesh's edges or vertices, and each crossing counts once") {
    for_each_form([](const Context& context) {
        for (const float scale : {1e-6F, 1.0F, 1e6F}) {
            for (const auto& [shape, inside] :
                 {std::pair{ball(4), Float3{0, 0, 0}},
                  {ball(4), {0.01F, -0.03F, 0.02F}},
                  {cube(3), {0.5F, 0.5F, 0.5F}},
                  {cube(3), {0.25F, 0.125F, 0.75F}},
                  {{moved(ball(3).vertices, 1, {300, 70, 0}), ball(3).triangles}, {300, 70, 0}}}) {
                const Scene scene(context, {moved(shape.vertices, scale), shape.triangles});
                const Rays rays = through_seams(scene.surface, moved({inside}, scale)[0]);
                for (const Hits& hits : {scene.first_hits(rays), scene.any_hits(rays)}) {
                    REQUIRE(std::count(hits.begin(), hits.end(), mesh::Hit{}) == 0);
                }
                const std::vector<Hits> lists = scene.all_hits(rays);
                REQUIRE(std::all_of(lists.begin(), lists.end(), [](const Hits& list) { return list.size() == 1; }));
            }
        }
    });
}

TEST_CASE("a ray from outside crosses a closed mesh an even number of times, even where it grazes") {
    for_each_form([](const Context& context) {
        for (const Surface& surface : {ball(3), cube(2)}) {
            const Scene scene(context, surface);
            for (const Float3& origin : {Float3{3, 0, 0}, {2, 2, 2}, {0.5F, 1, -4}, {900, -7000, 300}}) {
                for (const Hits& list : scene.all_hits(through_seams(surface, origin))) {
                    REQUIRE(list.size() % 2 == 0);
                }
            }
        }
    });
}

TEST_CASE("rays that graze a flat, tilted surface do not slip through it") {
    const auto tilted = [](Points points) {
        for (auto& [x, y, z] : points) {
            z += 0.37F * x - 0.81F * y;
        }
        return points;
    };
    const Surface surface{tilted(cube(4).vertices), cube(4).triangles};
    for_each_form([&](const Context& context) {
        const Scene scene(context, surface);
        for (const float height : {1e-2F, 1e-4F, 1e-6F}) {
            for (const Hits& list : scene.all_hits(through_seams(surface, tilted({{0.3F, 0.6F, height}})[0]))) {
                REQUIRE(list.size() % 2 == 1);
            }
        }
    });
}

TEST_CASE("a ray along an axis hits edges and corners, with weights of exactly zero") {
    Surface surface;
    add_triangle(surface, {0, 0, 0}, {3, 0, 0}, {0, 3, 0});
    const Points origins{{0, 0, 2}, {3, 0, 2}, {0, 3, 2}, {1, 0, 2}, {0, 1, 2}, {1, 2, 2}};
    for_each_form([&](const Context& context) {
        const Hits hits = Scene(context, surface).first_hits({origins, Points(origins.size(), {0, -0.0F, -5})});
        for (const mesh::Hit& hit : hits) {
            CHECK(hit.distance == doctest::Approx(2));
        }
        CHECK((hits[0].u == 0 && hits[0].v == 0));
        CHECK((hits[1].u == 1 && hits[1].v == 0));
        CHECK((hits[2].u == 0 && hits[2].v == 1));
        CHECK(hits[3].v == 0);
        CHECK(hits[4].u == 0);
        CHECK(1.0 - hits[5].u - hits[5].v == 0);
    });
}

TEST_CASE("distance limits are inclusive, and all hits come nearest first") {
    const Rays up{{{0.75F, 0.25F, 0}}, {{0, 0, 3}}};
    for_each_form([&](const Context& context) {
        const Scene scene(context, stacked_squares(500));
        const Hits all = scene.all_hits(up)[0];
        REQUIRE(all.size() == 500);
        for (std::size_t square = 0; square < all.size(); ++square) {
            REQUIRE(all[square].distance == square + 1);
        }
        CHECK(scene.first_hits(up, {.min_distance = 3})[0] == all[2]);
        CHECK(scene.first_hits(up, {.min_distance = 3.01F})[0] == all[3]);
        CHECK(scene.first_hits(up, {.max_distance = 1})[0] == all[0]);
        CHECK(scene.first_hits(up, {.max_distance = 0.99F})[0] == mesh::Hit{});
        CHECK(scene.any_hits(up, {.min_distance = 7, .max_distance = 7})[0] == all[6]);
        CHECK(scene.any_hits(up, {.min_distance = 7.1F, .max_distance = 7.9F})[0] == mesh::Hit{});
        CHECK(scene.all_hits(up, {.min_distance = 2, .max_distance = 4})[0] == Hits{all[1], all[2], all[3]});
        CHECK(scene.first_hits({{{0.75F, 0.25F, 9}}, {{0, 0, -1}}}, {.max_distance = 0})[0].distance == 0);
    });
}

TEST_CASE("sorting the rays changes no result, and one without a finite origin and direction is a miss") {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    // Large enough to be sorted on either kind of device.
    const Surface surface = ball(8);
    Rays rays{moved(surface.vertices, 0.9F), surface.vertices};
    rays.origins[0][0] = std::nanf("");
    rays.origins[1][1] = infinity;
    rays.directions[2] = {0, 0, 0};
    rays.directions[3][2] = std::nanf("");
    rays.directions[4][0] = -infinity;
    for_each_form([&](const Context& context) {
        const Scene scene(context, surface);
        const Hits hits = scene.first_hits(rays);
        CHECK(hits == scene.first_hits(rays, {.ordered = true}));
        CHECK(Hits(hits.begin(), hits.begin() + 5) == Hits(5));
        CHECK(std::count(hits.begin(), hits.end(), mesh::Hit{}) == 5);
    });
}

} // namespace clbuf::test
