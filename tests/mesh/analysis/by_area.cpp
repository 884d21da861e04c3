#include "shapes.hpp"
#include "support/contexts.hpp"

#include <clbuf/mesh/compare.hpp>

#include <doctest/doctest.h>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

doctest::Approx within(double share, double value) {
    return doctest::Approx(value).epsilon(share).scale(0);
}

/// The unit square at height zero, without the square from `from` to `to` in its middle.
Mesh frame(double from, double to) {
    Mesh mesh = flat_sheet(3, 0, 0);
    const auto moved = [&](double x) { return x < 0.1 || x > 0.9 ? x : x < 0.5 ? from : to; };
    for (Point& vertex : mesh.vertices) {
        vertex = {moved(vertex[0]), moved(vertex[1]), 0};
    }
    mesh.triangles.erase(mesh.triangles.begin() + 8, mesh.triangles.begin() + 10);
    return mesh;
}

/// A tube of long, thin triangles, tilted off the axes.
Mesh faceted_tube(std::uint32_t sides, double radius, double phase) {
    Mesh mesh;
    for (std::uint32_t i = 0; i < sides; ++i) {
        const double turn = 2 * std::numbers::pi * (i + phase) / sides;
        mesh.vertices.push_back({radius * std::cos(turn), radius * std::sin(turn), 0});
        mesh.vertices.push_back({radius * std::cos(turn), radius * std::sin(turn), 15});
        const std::uint32_t next = (i + 1) % sides;
        mesh.triangles.push_back({2 * i, 2 * next, 2 * next + 1});
        mesh.triangles.push_back({2 * i, 2 * next + 1, 2 * i + 1});
    }
    return transformed(mesh, motion(50, {1, 2, 0}, {}));
}

Hausdorff hausdorff_of(const Mesh& a, const Mesh& b) {
    return hausdorff(DeviceMesh(shared_context(), a), DeviceMesh(shared_context(), b));
}

} // namespace

TEST_CASE("a hole that no vertex lies in is found, by area and as the Hausdorff distance") {
    const Comparison result = compare(shared_context(), flat_sheet(1, 0, 0), frame(0.2, 0.8));
    CHECK(result.a_to_b->all.max == 0);
    // Over the hole, the distance is a pyramid of height 0.3 on a base of 0.36.
    const SurfaceStatistics& figures = result.a_to_b->surface->all;
    CHECK(figures.mean == within(0.005, 0.36 * 0.3 / 3));
    CHECK(figures.rms == within(0.005, std::sqrt(0.36 * 0.09 / 6)));
    CHECK(figures.median == 0);
    CHECK(figures.p95 == within(0.005, 0.3 * (1 - std::sqrt(0.05 / 0.36))));
    CHECK(figures.area == 1);
    CHECK(result.a_to_b->surface->overlap.area == within(0.005, 0.64));
    CHECK(result.hausdorff == within(0.001, 0.3));
    CHECK(result.hausdorff_bound >= 0.3);
    CHECK(result.hausdorff_bound < 0.3003);
}

TEST_CASE("a small, loose part counts by its area, however far away it is") {
    const Mesh speck = transformed(flat_sheet(1, 0, 0), {.translation = {0.5, 0.5, 100}, .scale = 1e-3});
    const Comparison result = compare(shared_context(), joined({flat_sheet(40, 0, 0.01), speck}), flat_sheet(2, 0, 0));
    CHECK(result.a_to_b->surface->all.mean == within(0.002, 0.01 + 100e-6));
    CHECK(result.a_to_b->surface->all.rms == within(0.005, std::sqrt(1e-4 + 1e-2)));
}

TEST_CASE("figures by area do not depend on how a surface is cut up, or on duplicates") {
    Mesh uneven = flat_sheet(30, 0, 0);
    for (Point& vertex : uneven.vertices) {
        vertex[2] = vertex[0] = std::pow(vertex[0], 4);
    }
    uneven = with_faces_of(uneven, reversed({{}, {uneven.triangles.begin(), uneven.triangles.begin() + 700}}));
    uneven.triangles.insert(uneven.triangles.end(), 5, uneven.triangles[1799]);
    const Comparison result = compare(shared_context(), uneven, box({-1, -1, -9}, {2, 2, 0.25}), {.is_signed = true});
    const SurfaceStatistics& figures = result.a_to_b->surface->all;
    CHECK(result.a.area == within(1e-5, std::numbers::sqrt2));
    CHECK(figures.signed_mean == within(0.005, 0.25));
    CHECK(figures.mean == within(0.005, 0.3125));
    CHECK(figures.p75 == within(0.005, 0.5));
}

TEST_CASE("the Hausdorff distance on a ridge, and between long thin triangles") {
    const Mesh walls = joined({box({-1, -1, -1}, {0.1, 2, 1}), box({0.8, -1, -1}, {2, 2, 1})});
    const Comparison slot = compare(shared_context(), flat_sheet(1, 0, 0), walls);
    CHECK(slot.a_to_b->surface->all.max == within(0.001, 0.35));

    // An outer corner is over the middle of an inner side.
    const double gap = 1.01 - std::cos(std::numbers::pi / 300);
    const Hausdorff found = hausdorff_of(faceted_tube(300, 1, 0), faceted_tube(300, 1.01, 0.5));
    CHECK(found.distance == within(0.001, gap));
    CHECK(found.bound >= gap);
    CHECK(found.bound < gap + 2e-4);
}

TEST_CASE("one surface cut up in two ways is at distance zero, and that is proven") {
    const Hausdorff found = hausdorff_of(flat_sheet(7, 0, 0), with_other_diagonals(flat_sheet(11, 0, 0)));
    CHECK(found.distance < 1e-7);
    CHECK(found.bound < 1.5e-5);
}

TEST_CASE("the Hausdorff distance of a triangle from a triangle [small]") {
    const Mesh low{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
    const Hausdorff found =
        hausdorff_of(flat_sheet(1, 0, 1), joined({low, transformed(low, motion(180, {0, 0, 1}, {1, 1, 0}))}));
    CHECK(found.distance == doctest::Approx(1));
    CHECK(found.bound < 1.001);
}

TEST_CASE("the bound holds where the search has no room to finish") {
    const Context small({.memory_budget = 1 << 20});
    const Mesh perforated = with_holes(flat_sheet(40, 0, 0), 7);
    const Hausdorff full = hausdorff_of(flat_sheet(1, 0, 0), perforated);
    const Hausdorff cut_short = hausdorff(DeviceMesh(small, flat_sheet(1, 0, 0)), DeviceMesh(small, perforated));
    CHECK(cut_short.distance <= full.bound);
    CHECK(cut_short.bound >= full.distance);
}
