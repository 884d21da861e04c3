#include "shapes.hpp"
#include "support/contexts.hpp"

#include <clbuf/mesh/batch.hpp>
#include <clbuf/mesh/compare.hpp>

#include <doctest/doctest.h>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

const Transform to_survey_grid{.translation = {5e5, 5e6, 100}};

/// Adds a speck at `place` and, if the mesh has faces, a spike to there from its first edge.
Mesh with_strays(const Mesh& mesh, const Point& place) {
    if (mesh.triangles.empty()) {
        return joined({mesh, {.vertices = {place, place}}});
    }
    Mesh result = joined({mesh, transformed(flat_sheet(1, 0, 0), {.translation = place, .scale = 0.01})});
    result.triangles.push_back({1, 0, static_cast<std::uint32_t>(mesh.vertices.size())});
    return result;
}

/// Over the vertices of the first, but for those beside the spike.
double largest_change(const Mesh& mesh, const Deviation& clean, const Deviation& dirty) {
    double largest = 0;
    for (std::size_t i = 0; i < clean.distances.size(); ++i) {
        if (mesh.vertices[i][1] > 5e6 + 0.1) {
            largest = std::max<double>(largest, std::abs(dirty.distances[i] - clean.distances[i]));
        }
    }
    return largest;
}

} // namespace

TEST_CASE("strays at any distance change no other vertex's distance") {
    const Mesh a = transformed(hills(31), {.translation = {5e5, 5e6, 100.002}});
    const Mesh b = transformed(hills(24), to_survey_grid);
    const Comparison clean = compare(shared_context(), a, b, {.is_signed = true});
    for (const Point& place : {Point{5e5, 5e6 - 20, 100}, Point{0, 0, 0}, Point{1e15, -1e15, 3}, Point{0, -9e29, 0}}) {
        CAPTURE(place[1]);
        const Comparison dirty = compare(shared_context(), a, with_strays(b, place), {.is_signed = true});
        CHECK(largest_change(a, *clean.a_to_b, *dirty.a_to_b) < 1.4e-6);
        CHECK(largest_change(b, *clean.b_to_a, *dirty.b_to_a) < 1.4e-6);
        CHECK(dirty.hausdorff == doctest::Approx(std::hypot(place[0] - 5e5, place[1] - 5e6)).epsilon(1e-3));
        CHECK(dirty.b_to_a->surface->overlap.median ==
              doctest::Approx(clean.b_to_a->surface->overlap.median).epsilon(0.02).scale(0));
    }
}

TEST_CASE("strays change no other distance in a batch") {
    const Mesh cloud{.vertices = transformed(hills(31), {.translation = {5e5, 5e6, 100.002}}).vertices};
    const Mesh meshes[] = {cloud, with_strays(cloud, {}), transformed(hills(24), to_survey_grid)};
    const BatchResult result =
        compare_batch({&shared_context(), 1}, 3, [&](std::size_t i) { return meshes[i]; }, {.reference = 2});
    CHECK(result.at(1, 2)->overlap.count == result.at(0, 2)->overlap.count);
    CHECK(std::abs(result.at(1, 2)->overlap.mean - result.at(0, 2)->overlap.mean) < 1e-7);
}

TEST_CASE("vertices that have fallen to zero neither move an alignment nor loosen the bound") {
    const Mesh clean = transformed(hills(40), to_survey_grid);
    Mesh spiked = clean;
    for (std::size_t vertex = 200; vertex < 1500; vertex += 301) {
        spiked.vertices[vertex] = {};
    }
    const Comparison result = compare(shared_context(), clean, spiked, {.align = AlignOptions{}});
    CHECK(result.alignment->transform.degrees() < 0.01);
    CHECK(result.a_to_b->all.median < 1e-5);
    CHECK(result.hausdorff_bound < 1.001 * result.hausdorff);
}

TEST_CASE("strays do not move an alignment") {
    const Mesh fixed = transformed(hills(30), to_survey_grid);
    const Mesh in_place = hills(30, 0.1);
    const Transform away = motion(20, {1, 2, 3}, {5e5, 5e6, 90});
    const Mesh moved = transformed(in_place, away);
    for (const Mesh& moving : {moved, Mesh{.vertices = moved.vertices}}) {
        const Alignment found = align(shared_context(), with_strays(moving, {}), with_strays(fixed, {}));
        CHECK(found.converged());
        const Point end = found.transform(moved.vertices[500]);
        const Point wanted = to_survey_grid(in_place.vertices[500]);
        CHECK(std::hypot(end[0] - wanted[0], end[1] - wanted[1], end[2] - wanted[2]) < 1e-5);
    }
}
