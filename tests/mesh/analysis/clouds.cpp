// Comparisons that end on a point cloud.

#include "shapes.hpp"
#include "support/contexts.hpp"

#include <clbuf/mesh/compare.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;
using doctest::Approx;

namespace {

/// Points at random on the unit square from `left`, at height `z`.
Mesh scattered(std::size_t count, double left, double z) {
    std::mt19937 random(static_cast<unsigned>(count));
    std::uniform_real_distribution<double> unit;
    Mesh cloud;
    for (std::size_t i = 0; i < count; ++i) {
        cloud.vertices.push_back({left + unit(random), unit(random), z});
    }
    return cloud;
}

double nearest_distance(const Point& from, const Mesh& cloud) {
    double least = INFINITY;
    for (const auto [x, y, z] : cloud.vertices) {
        least = std::min(least, std::hypot(x - from[0], y - from[1], z - from[2]));
    }
    return least;
}

} // namespace

TEST_CASE("two clouds compare by nearest points, with an overlap that ends at the rim, whole or in pieces") {
    const Mesh a = scattered(3000, 0.5, 0.05);
    const Mesh b = scattered(20000, 0, 0);
    const Context small({.memory_budget = 1 << 20});
    for (const Context& context : {shared_context(), small}) {
        const Deviation found = *compare(context, a, b, {.is_signed = true}).a_to_b;
        CHECK(found.is_signed == (context != small));
        int lost = 0;
        int wrongly_kept = 0;
        for (std::size_t i = 0; i < a.vertices.size(); ++i) {
            const auto [x, y, z] = a.vertices[i];
            lost += static_cast<int>(x < 0.98 && std::abs(y - 0.5) < 0.48 && found.on_boundary[i] != 0);
            wrongly_kept += static_cast<int>(x > 1.02 && found.on_boundary[i] == 0);
            if (i % 100 == 0) {
                CHECK(found.distances[i] == Approx(nearest_distance(a.vertices[i], b)).epsilon(1e-6));
            }
        }
        CHECK(lost <= 5);
        // Of about 1,500 that lie beyond the rim.
        CHECK(wrongly_kept <= 15);
    }
}

TEST_CASE("a cloud's repeated points change neither the signs nor the overlap") {
    const Mesh below = scattered(1000, 0.5, -0.05);
    const Mesh once = scattered(1500, 0, 0);
    const auto measure = [&](const Mesh& cloud) {
        return *compare(shared_context(), below, cloud, {.is_signed = true}).a_to_b;
    };
    const auto beyond_rim = [](const Deviation& found) { return std::ranges::count(found.on_boundary, 1); };
    const auto expected = beyond_rim(measure(once));
    CHECK(std::abs(expected - 500) < 50);
    for (const Mesh& cloud : {repeated(once, 2), repeated(once, 20), repeated(once, 6, {1e-4, 1e-4, 1e-4}),
                              repeated(once, 20, {2e-3, 2e-3, 2e-3}), repeated(once, 50, {0, 0, 1e-3})}) {
        CAPTURE(cloud.vertices.size());
        const Deviation found = measure(cloud);
        CHECK(std::ranges::max(found.distances) < 0);
        CHECK(std::abs(beyond_rim(found) - expected) < 20);
    }
}

TEST_CASE("the gaps between a scanner's lines are no rims") {
    Mesh lines;
    for (int line = 0; line <= 20; ++line) {
        for (int step = 0; step <= 600; ++step) {
            lines.vertices.push_back({step / 600.0, line / 20.0, 0});
        }
    }
    const Deviation found = *compare(shared_context(), scattered(1000, 0, 0.01), lines).a_to_b;
    CHECK(std::ranges::count(found.on_boundary, 1) < 20);
}

TEST_CASE("a mesh is measured against a cloud by area, with signs from the cloud's normals") {
    const Comparison result = compare(shared_context(), transformed(ball(12), {.scale = 0.8}),
                                      {.vertices = ball(30).vertices}, {.is_signed = true});
    CHECK(result.a_to_b->surface->all.signed_mean == -result.a_to_b->surface->all.mean);
    CHECK(result.a_to_b->surface->all.mean == Approx(0.212).epsilon(0.01));
    CHECK(result.a_to_b->surface->overlap.area == Approx(result.a.area).epsilon(0.01));
    CHECK(result.b_to_a->all.signed_mean == result.b_to_a->all.mean);
    CHECK(&result.inspected() == &*result.b_to_a);
}

TEST_CASE("the farthest point of a face from a cloud is found") {
    const Mesh corners{.vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {NAN, 0, 0}}};
    const Comparison result = compare(shared_context(), flat_sheet(3, 0, 0), corners, {.is_signed = true});
    CHECK(result.hausdorff == Approx(std::sqrt(0.5)).epsilon(5e-4));
    CHECK(result.hausdorff_bound >= std::sqrt(0.5));
    CHECK_FALSE(result.a_to_b->is_signed);
}

TEST_CASE("a cloud's rays follow its estimated normals, and none ends on it") {
    const Mesh roof = sheet(1, 0, [](double x, double) { return 1 + x; });
    const Mesh cloud = scattered(100, 0, 0);
    const Comparison result = compare(shared_context(), roof, cloud, {.along_normals = true});
    CHECK_FALSE(result.a_to_b);
    CHECK(result.a.area == Approx(std::numbers::sqrt2));
    CHECK(result.b_to_a->distances[7] == Approx(1 + cloud.vertices[7][0]));
}

TEST_CASE("rays along normals leave the Hausdorff distance two-sided") {
    const Mesh square = flat_sheet(3, 0, 0);
    const Mesh middle{.vertices = {{0.5, 0.5, 0}, {0.501, 0.5, 0}, {0.5, 0.501, 0}}};
    for (const auto& [a, b] : {std::pair{square, middle}, {middle, square}}) {
        const Comparison result = compare(shared_context(), a, b, {.along_normals = true});
        CHECK(result.hausdorff == Approx(std::sqrt(0.5)));
        CHECK(result.hausdorff_bound >= result.hausdorff);
    }
}

TEST_CASE("a point over a cloud, and one beyond it [small]") {
    const std::vector<Point> points{{0.5, 0.5, -1}, {3, 0.5, 0}};
    const Deviation found = probe(shared_context(), {points, std::vector<Point>(2)},
                                  {.vertices = flat_sheet(4, 0, 0).vertices}, {.is_signed = true});
    CHECK(found.distances == std::vector<float>{-1, 2});
    CHECK(found.on_boundary == std::vector<std::uint8_t>{0, 1});
}
