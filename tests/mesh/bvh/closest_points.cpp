#include "scene.hpp"

#include <clbuf/mesh/read.hpp>

#include <support/files.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace clbuf::test {

using namespace oracle;

TEST_CASE("closest points match the oracle on a tiny mesh [small]") {
    for_each_form([](const Context& context) { Scene(context, ball(2)).check_closest(random_points(20, 2)); });
}

TEST_CASE("closest points match the oracle near, far and on the surface") {
    for_each_form([](const Context& context) {
        const Scene scene(context, ball(4));
        scene.check_closest(random_points(1500, 1.5F));
        scene.check_closest(random_points(100, 1e4F));
        scene.check_closest(moved(ball(3).vertices, 1.001F));
        for (const mesh::Hit& hit : scene.closest(scene.surface.vertices)) {
            REQUIRE(hit.distance == 0);
        }
    });
}

TEST_CASE("closest points are right for every size of tree up to several levels") {
    for_each_form([](const Context& context) {
        for (const std::size_t count : {1, 2, 3, 4, 5, 15, 16, 17, 33, 160, 161, 257, 5000}) {
            CAPTURE(count);
            Scene(context, soup(count, 0.2F, 0.2F)).check_closest(random_points(70, 1.2F));
        }
    });
}

TEST_CASE("closest points on slivers are right, also from the slivers themselves") {
    for_each_form([](const Context& context) {
        for (const float width : {1e-2F, 1e-3F, 1e-4F, 1e-5F, 1e-6F, 1e-7F, 0.0F}) {
            CAPTURE(width);
            const Scene scene(context, soup(150, 1, width));
            Points queries = random_points(100, 1.5F);
            const Points& corner = scene.surface.vertices;
            for (std::size_t first = 0; first < corner.size(); first += 3) {
                for (const float share : {0.3F, -0.001F}) {
                    Float3& query = queries.emplace_back();
                    for (std::size_t axis = 0; axis < 3; ++axis) {
                        query[axis] = (1 - 2 * share) * corner[first][axis] +
                                      share * (corner[first + 1][axis] + corner[first + 2][axis]);
                    }
                }
            }
            scene.check_closest(queries);
        }
        Scene(context, tube(1000)).check_closest(random_points(300, 1));
    });
}

TEST_CASE("triangles without area and duplicate vertices count as their edges and points") {
    Surface surface = ball(2);
    add_triangle(surface, {2, 0, 0}, {2, 0, 0}, {2, 0, 0});
    add_triangle(surface, {0, 2, 0}, {0, 2, 0}, {0, 2, 1});
    add_triangle(surface, {0, 0, 2}, {1, 0, 2}, {0, 0, 2});
    add_triangle(surface, {-2, 0, 0}, {-2, 1, 1}, {-2, 0.5F, 0.5F});
    surface.triangles.insert(surface.triangles.end(), {{3, 3, 3}, {0, 1, 1}, surface.triangles[5]});
    for_each_form([&](const Context& context) {
        const Scene scene(context, surface);
        scene.check_closest(random_points(1000, 2.5F));
        scene.check_closest(surface.vertices);
        Scene(context, {{{0, 0, 0}}, {{0, 0, 0}}}).check_closest(random_points(10, 1));
        Scene(context, {{{1e-30F, 0, 0}}, {{0, 0, 0}}}).check_closest(random_points(10, 1));
    });
}

TEST_CASE("the weights of a closest point on an edge or a corner are exactly zero") {
    Surface surface;
    add_triangle(surface, {0.1F, 0.2F, 0}, {1.3F, 0.1F, 0.1F}, {0.2F, 1.1F, -0.1F});
    for_each_form([&](const Context& context) {
        const Hits hits =
            Scene(context, surface)
                .closest({{-1, -1, 1}, {3, 0, 1}, {0, 3, 1}, {0.6F, -1, 1}, {-1, 0.6F, 1}, {1.4F, 1.2F, 1}});
        CHECK((hits[0].u == 0 && hits[0].v == 0));
        CHECK((hits[1].u == 1 && hits[1].v == 0));
        CHECK((hits[2].u == 0 && hits[2].v == 1));
        CHECK((hits[3].u > 0 && hits[3].u < 1 && hits[3].v == 0));
        CHECK((hits[4].u == 0 && hits[4].v > 0 && hits[4].v < 1));
        CHECK((hits[5].u > 0 && hits[5].v > 0 && 1.0 - hits[5].u - hits[5].v == 0));
    });
}

TEST_CASE("a maximum distance is inclusive, and turns farther points into misses") {
    for_each_form([](const Context& context) {
        const Scene scene(context, ball(3));
        Points queries = random_points(500, 1.5F);
        queries.push_back(scene.surface.vertices[9]);
        const Hits unlimited = scene.closest(queries);
        for (const float limit : {0.0F, 0.2F, unlimited[0].distance, std::nextafter(unlimited[1].distance, 0.0F)}) {
            const Hits hits = scene.closest(queries, {.max_distance = limit});
            for (std::size_t query = 0; query < queries.size(); ++query) {
                REQUIRE(hits[query] == (unlimited[query].distance <= limit ? unlimited[query] : mesh::Hit{}));
            }
        }
    });
}

TEST_CASE("closest points scale with the mesh") {
    for_each_form([](const Context& context) {
        for (const float scale : {1e-30F, 1e-6F, 1e6F, 1e30F}) {
            CAPTURE(scale);
            const Scene scene(context, {moved(ball(3).vertices, scale), ball(3).triangles});
            scene.check_closest(random_points(200, 1.5F * scale), scale);
        }
        Scene(context, ball(2)).check_closest(random_points(20, 1e30F));
        const Float3 far_away{4000, -9000, 100};
        Scene(context, {moved(ball(3).vertices, 1, far_away), ball(3).triangles})
            .check_closest(moved(random_points(200, 1.5F), 1, far_away));
    });
}

TEST_CASE("sorting the queries changes no result, and one that is not finite is a miss") {
    // Large enough to be sorted on either kind of device.
    const Surface surface = ball(8);
    Points queries = moved(surface.vertices, 1.001F);
    queries[5][1] = std::numeric_limits<float>::quiet_NaN();
    queries[6][2] = -std::numeric_limits<float>::infinity();
    for_each_form([&](const Context& context) {
        const Scene scene(context, surface);
        const Hits hits = scene.closest(queries);
        CHECK(hits == scene.closest(queries, {.ordered = true}));
        CHECK(hits[5] == mesh::Hit{});
        CHECK(hits[6] == mesh::Hit{});
        CHECK(std::count(hits.begin(), hits.end(), mesh::Hit{}) == 2);
    });
}

TEST_CASE("spatial_order is a permutation that brings neighbours together [small]") {
    const Points points = random_points(200, 1);
    for_each_form([&](const Context& context) {
        BufferGPU<std::uint32_t> buffer(context);
        mesh::spatial_order(on_device(context, points), buffer);
        std::vector<std::uint32_t> order = buffer.download();
        REQUIRE(order.size() == points.size());
        double given_path = 0;
        double ordered_path = 0;
        for (std::size_t step = 1; step < points.size(); ++step) {
            given_path += distance(points[step - 1], points[step]);
            ordered_path += distance(points.at(order[step - 1]), points.at(order[step]));
        }
        CHECK(ordered_path < given_path / 2);
        std::sort(order.begin(), order.end());
        CHECK(std::adjacent_find(order.begin(), order.end()) == order.end());
    });
}

TEST_CASE("queries on real meshes match the oracle" * doctest::skip(meshes().empty())) {
    for (const char* name : {"featuretype.stl", "skull_lowres.obj", "hammer_scan.obj"}) {
        CAPTURE(name);
        const mesh::Mesh file = mesh::read_mesh(meshes() / name);
        const mesh::Bounds box = mesh::bounds(file);
        const Surface surface{
            moved(mesh::recentred(file.vertices, box.centre()), static_cast<float>(3 / box.diagonal())),
            file.triangles};
        for_each_form([&](const Context& context) {
            const Scene scene(context, surface);
            scene.check_closest(random_points(40, 1));
            scene.check_rays(random_rays(40));
        });
    }
}

} // namespace clbuf::test
