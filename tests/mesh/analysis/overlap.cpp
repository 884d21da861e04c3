// Matches to unrelated parts of a surface.

#include "shapes.hpp"
#include "support/contexts.hpp"

#include <clbuf/mesh/batch.hpp>
#include <clbuf/mesh/compare.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;
using doctest::Approx;

namespace {

/// Both faces of a thin plate, the top first.
Mesh thin_plate(std::uint32_t cells, double z) {
    return joined({flat_sheet(cells, 0, z), reversed(flat_sheet(cells, 0, z - 0.02))});
}

/// A scan of the plate's top that reaches beyond it.
Mesh top_scan(std::uint32_t cells) {
    return transformed(flat_sheet(cells, 0, 0), {.translation = {-0.1, -0.1, 0.0001}, .scale = 1.2});
}

double share_in_overlap(const Deviation& deviation) {
    return deviation.surface->overlap.area / deviation.surface->all.area;
}

} // namespace

TEST_CASE("the far side of a thin wall is no part of the overlap, whichever way the scan is wound") {
    for (const Mesh& scan : {top_scan(7), reversed(top_scan(7))}) {
        const Deviation found = *compare(shared_context(), thin_plate(5, 0), scan).a_to_b;
        CHECK(found.overlap.count == 36);
        CHECK(found.on_boundary.front() == 0);
        CHECK(found.on_boundary.back() == 1);
        CHECK(share_in_overlap(found) == Approx(0.5).epsilon(0.002));
        CHECK(std::abs(found.surface->overlap.max - 0.0001) < 1e-6);
        CHECK(found.surface->all.max == Approx(0.0201));
    }
}

TEST_CASE("a batch, probes and pieces all find the overlap of a comparison") {
    const Mesh meshes[] = {thin_plate(20, 0), top_scan(80)};
    const BatchEntry entry =
        *compare_batch({&shared_context(), 1}, 2, [&](std::size_t i) { return meshes[i]; }, {.reference = 1}).at(0, 1);
    CHECK(entry.overlap.count == 441);
    CHECK(entry.surface_overlap.max < 0.00011);

    const Context small({.memory_budget = 1 << 20});
    const Deviation pieced = *compare(small, meshes[0], meshes[1]).a_to_b;
    CHECK(pieced.overlap.count == 441);
    CHECK(share_in_overlap(pieced) == Approx(0.5).epsilon(0.005));

    const std::vector<Point> points(2, {0.5, 0.5, -0.02});
    const std::vector<Point> normals{{0, 0, 1}, {0, 0, -1}};
    for (const Context& context : {shared_context(), small}) {
        CHECK(probe(context, {points, normals, pieced.matching}, meshes[1]).on_boundary ==
              std::vector<std::uint8_t>{0, 1});
    }
}

TEST_CASE("true matches stay in the overlap") {
    std::mt19937 random(1);
    SUBCASE("of a wall that has moved by more than half its thickness") {
        const Mesh other = joined({top_scan(3), reversed(transformed(top_scan(3), {.translation = {0, 0, -0.02}}))});
        CHECK(share_in_overlap(*compare(shared_context(), thin_plate(5, 0.013), other).a_to_b) == 1);
    }
    SUBCASE("against a closed mesh, which lacks nothing") {
        const Mesh solid = box({-1, -1, 0.0001}, {2, 2, 1});
        CHECK(share_in_overlap(*compare(shared_context(), thin_plate(5, 0), solid).a_to_b) == 1);
    }
    SUBCASE("under noise as large as the triangles") {
        const Mesh noisy = sheet(60, 0, [&](double, double) { return std::normal_distribution(0.0, 0.02)(random); });
        CHECK(share_in_overlap(*compare(shared_context(), noisy, top_scan(3)).a_to_b) > 0.999);
    }
    SUBCASE("on a bump, however the triangles are wound") {
        Mesh bumped =
            sheet(30, 0, [](double x, double y) { return std::max(0.0, 0.1 - 0.5 * std::hypot(x - 0.2, y - 0.2)); });
        for (Triangle& triangle : bumped.triangles) {
            std::swap(triangle[1], triangle[1 + random() % 2]);
        }
        const Deviation found = *compare(shared_context(), bumped, top_scan(3)).a_to_b;
        CHECK(found.matching.facing == 0);
        CHECK(share_in_overlap(found) == 1);
        CHECK(found.surface->overlap.max == Approx(0.0999));
    }
}

TEST_CASE("an unrelated triangle is told from a true one [small]") {
    const Mesh source{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {1, 0, -1}, {0, 1, -1}}, {{0, 1, 2}, {3, 5, 4}}};
    const std::vector<Point> normals{{0, 0, 1}, {0, 0, -1}};
    const Deviation found = probe(shared_context(), {std::span(source.vertices).last(2), normals, {0.5F, 1}},
                                  top_scan(1), {.along_normals = true});
    CHECK(found.on_boundary == std::vector<std::uint8_t>{0, 1});
    CHECK(found.distances[0] == Approx(1.0001));
}

TEST_CASE("a spike to a stray is no part of the overlap, in a comparison or in a batch") {
    Mesh meshes[] = {flat_sheet(40, 0, 0), top_scan(3)};
    // The spike starts from the edge at x = 0.5, from y = 0.5 to 0.525, and rises by a tenth of its length.
    meshes[0].vertices.push_back({1e3, 0.5, 100});
    meshes[0].triangles.push_back({840, 41 * 41, 881});
    const auto near_wanted = Approx(0.0001).epsilon(0.02).scale(0);
    const SurfaceStatistics overlap = compare(shared_context(), meshes[0], meshes[1]).a_to_b->surface->overlap;
    CHECK(overlap.mean == near_wanted);
    CHECK(overlap.max < 0.0013);
    const BatchResult batch =
        compare_batch({&shared_context(), 1}, 2, [&](std::size_t i) { return meshes[i]; }, {.reference = 1});
    CHECK(batch.at(0, 1)->surface_overlap.mean == near_wanted);
}
