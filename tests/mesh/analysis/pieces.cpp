#include "shapes.hpp"
#include "support/contexts.hpp"

#include <clbuf/mesh/compare.hpp>

#include <doctest/doctest.h>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

constexpr std::size_t small_budget = 1 << 20;

void check_alike(const std::optional<Deviation>& found, const std::optional<Deviation>& wanted) {
    REQUIRE(found.has_value() == wanted.has_value());
    if (!found) {
        return;
    }
    int differing = 0;
    for (std::size_t i = 0; i < wanted->distances.size(); ++i) {
        differing += static_cast<int>(std::abs(found->distances[i] - wanted->distances[i]) > 2e-6 ||
                                      found->on_boundary[i] != wanted->on_boundary[i]);
    }
    CHECK(differing == 0);
    CHECK(found->all.count == wanted->all.count);
    REQUIRE(found->surface.has_value() == wanted->surface.has_value());
    if (found->surface) {
        const auto near = [](double value, double share) { return doctest::Approx(value).epsilon(share).scale(0); };
        const SurfaceStatistics& all = wanted->surface->all;
        CHECK(found->surface->all.area == near(all.area, 1e-5));
        CHECK(found->surface->all.rms == near(all.rms, 0.01));
        CHECK(found->surface->all.max == near(all.max, 0.002));
        CHECK(std::abs(found->surface->all.signed_mean - all.signed_mean) < 0.01 * all.mean);
        CHECK(found->surface->overlap.median == near(wanted->surface->overlap.median, 0.02));
    }
}

/// Compares two meshes on a device that cannot hold the larger one's tree, and on one that can.
void check_pieces(const Mesh& a, const Mesh& b, bool is_signed = true) {
    const Context small({.memory_budget = small_budget});
    REQUIRE(100 * std::max(a.triangles.size(), b.triangles.size()) > small_budget);
    std::vector<double> shares;
    const Comparison found =
        compare(small, a, b, {.is_signed = is_signed}, {[&](double done) { shares.push_back(done); }});
    const Comparison wanted = compare(shared_context(), a, b, {.is_signed = is_signed});
    check_alike(found.a_to_b, wanted.a_to_b);
    check_alike(found.b_to_a, wanted.b_to_a);
    CHECK(found.hausdorff_bound >= wanted.hausdorff * (1 - 1e-6));
    CHECK(found.b.triangles == wanted.b.triangles);
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK(shares.back() == 1);
}

} // namespace

TEST_CASE("sheets that do not fit the budget are measured in pieces") {
    Mesh patchy = hills(80, 0.1037);
    for (std::size_t t = 0; t < 4000; ++t) {
        std::swap(patchy.triangles[t][1], patchy.triangles[t][2]);
    }
    check_pieces(transformed(hills(75), motion(1, {1, 2, 3}, {0, 0.02, 0})), patchy);
}

TEST_CASE("solids that do not fit the budget keep their signs") {
    const Mesh overlapping = joined({reversed(ball(50)), transformed(ball(30), {.translation = {0.9, 0.1, 0}}),
                                     transformed(cube(0.2), {.translation = {-0.5, 0, 0}})});
    check_pieces(transformed(ball(20), motion(20, {1, 2, 3}, {0.1, 0, 0}, 0.95)), overlapping);
    const Mesh cavity = reversed(cube(0.3));
    check_pieces(transformed(ball(20), {.scale = 0.25}),
                 joined({ball(60), cavity, transformed(cavity, {.translation = {0.2, 0.1, 0.1}})}));
}

TEST_CASE("huge faces and point clouds are measured in pieces too") {
    check_pieces(transformed(flat_sheet(1, 0, 0), motion(3, {1, 2, 3}, {0.01, 0.02, 0.03})), hills(80));
    Mesh cloud{.vertices = transformed(hills(30), motion(2, {1, 2, 3}, {0.01, 0.02, 0})).vertices};
    cloud.vertices.push_back({3, 2, 1});
    check_pieces(cloud, hills(80), false);
}

TEST_CASE("meshes that do not fit the budget are aligned by coarser copies") {
    const Context small({.memory_budget = 4 * small_budget});
    const Mesh moved = transformed(hills(170), motion(20, {1, 2, 3}, {4, 0, 1}));
    const Comparison result = compare(small, moved, hills(170), {.align = AlignOptions{}});
    CHECK(result.alignment->transform.degrees() == doctest::Approx(20).epsilon(0.002));
    CHECK(result.a_to_b->surface->all.rms < 2e-4);
}
