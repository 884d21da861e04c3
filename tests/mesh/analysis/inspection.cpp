// Tolerances, limits and distances along normals.

#include "shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/mesh/compare.hpp>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;
using doctest::Approx;

namespace {

/// The unit square, rising from -0.02 to 0.08 along x, with most of its vertices at the low end.
Mesh uneven_ramp() {
    Mesh ramp = flat_sheet(8, 0, 0);
    for (auto& [x, y, z] : ramp.vertices) {
        x = x * x * x;
        z = 0.1 * x - 0.02;
    }
    return ramp;
}

Mesh ground(std::uint32_t cells = 2) {
    return transformed(flat_sheet(cells, 0, 0), {.translation = {-0.1, -0.1, 0}, .scale = 1.2});
}

} // namespace

TEST_CASE("a tolerance gives the share by area, and the signed extremes, whole or in pieces") {
    const Context small({.memory_budget = 1 << 20});
    for (const Context& context : {shared_context(), small}) {
        const Comparison result =
            compare(context, uneven_ramp(), ground(80), {.is_signed = true, .tolerance = 0.01, .max_distance = 0.05});
        const Deviation& found = *result.a_to_b;
        CHECK(found.tolerance->within == Approx(0.2).epsilon(1e-3));
        CHECK(found.tolerance->lowest->distance == Approx(-0.02));
        CHECK(found.tolerance->lowest->position[0] == Approx(0));
        CHECK(found.tolerance->highest->distance == Approx(0.05));
        CHECK(found.tolerance->highest->position[0] == Approx(0.7).epsilon(1e-3));

        CHECK(found.left_out.share == Approx(0.3).epsilon(1e-3));
        CHECK(found.left_out.vertices == 9);
        CHECK(std::isinf(found.distances.back()));
        CHECK(found.all.count == 72);
        CHECK(found.surface->all.area == Approx(0.7 * std::hypot(1, 0.1)).epsilon(1e-3));
        CHECK(found.surface->all.signed_mean == Approx(0.015).epsilon(1e-4));
        CHECK(found.surface->all.max == Approx(0.05));
        CHECK(result.hausdorff > 0.08);
        CHECK(result.verdict(0.19) == Verdict::passed);
        CHECK(result.verdict(0.21) == Verdict::too_little_within);
    }
}

TEST_CASE("a fault that no vertex or sample falls on is found, placed, and fails a full requirement") {
    // The other sheet has a pit, a ten-thousandth wide.
    Mesh pitted = flat_sheet(4, 0, 0);
    const std::array lines{-0.1, 0.29995, 0.3, 0.30005, 1.1};
    for (auto& [x, y, z] : pitted.vertices) {
        z = x == 0.5 && y == 0.5 ? -0.01 : 0;
        x = lines.at(std::lround(4 * x));
        y = lines.at(std::lround(4 * y));
    }
    const Comparison result =
        compare(shared_context(), flat_sheet(1, 0, 0), pitted, {.is_signed = true, .tolerance = 2e-5});
    const ToleranceCheck& check = *result.a_to_b->tolerance;
    CHECK(check.highest->distance == result.a_to_b->surface->all.max);
    CHECK(std::hypot(check.highest->position[0] - 0.3, check.highest->position[1] - 0.3) < 5e-5);
    CHECK(result.verdict(1) == Verdict::too_little_within);
    CHECK(result.verdict(0.9999) == Verdict::passed);
    CHECK(compare(shared_context(), flat_sheet(1, 0, 0), pitted, {.tolerance = 1e-3}).verdict(1) == Verdict::passed);
}

TEST_CASE("no pass comes from what is left out, lies outside the overlap or failed to align") {
    const Comparison nothing_left =
        compare(shared_context(), flat_sheet(2, 0, 5), ground(), {.tolerance = 0.1, .max_distance = 1});
    CHECK(nothing_left.a_to_b->left_out.share == 1);
    CHECK(nothing_left.a_to_b->surface->all.area == 0);
    CHECK_FALSE(nothing_left.a_to_b->tolerance->highest);
    CHECK(nothing_left.verdict(1e-9) == Verdict::too_little_within);

    Comparison half = compare(shared_context(), flat_sheet(2, 0.5, 0), flat_sheet(2, 0, 0), {.tolerance = 0.001});
    CHECK(half.a_to_b->tolerance->within_overlap == 1);
    CHECK(half.verdict(0.51) == Verdict::too_little_within);
    CHECK(half.verdict(0.49) == Verdict::passed);
    half.alignment = {.outcome = AlignOutcome::poor_fit};
    CHECK(half.verdict(0.49) == Verdict::not_aligned);
}

TEST_CASE("after a rescaling alignment, limits and places are B's") {
    const Mesh a = transformed(hills(12), motion(20, {1, 2, 3}, {5, 0, 0}, 2));
    const Mesh b =
        joined({hills(12), transformed(flat_sheet(1, 0, 0), {.translation = {0.5, 0.5, 0.5}, .scale = 0.02})});
    const Comparison result = compare(
        shared_context(), a, b, {.align = AlignOptions{.with_scale = true}, .tolerance = 0.01, .max_distance = 0.6});
    CHECK(result.b_to_a->left_out.vertices == 0);
    CHECK(result.b_to_a->tolerance->highest->position[2] == Approx(0.5));
    CHECK(result.b_to_a->tolerance->highest->distance == result.b_to_a->surface->all.max);
}

TEST_CASE("distances along normals run either way, and a miss is left out") {
    // The triangles share no vertices, and some are wound the other way.
    Mesh flat;
    const Mesh whole = flat_sheet(4, 0.5, 0);
    for (const auto [a, b, c] : whole.triangles) {
        const Mesh single{{whole.vertices[a], whole.vertices[b], whole.vertices[c]}, {{0, 1, 2}}};
        flat = joined({flat, flat.triangles.size() % 3 == 0 ? reversed(single) : single});
    }
    const Mesh roof = transformed(sheet(3, 0, [](double x, double) { return x - 0.7; }),
                                  {.translation = {-0.1, -0.1, 0}, .scale = 1.2});
    const Comparison result =
        compare(shared_context(), flat, roof, {.is_signed = true, .tolerance = 0.1, .along_normals = true});
    const Deviation& found = *result.a_to_b;
    for (std::size_t i = 0; i < flat.vertices.size(); ++i) {
        const double x = flat.vertices[i][0];
        CHECK((x > 1.1 ? std::isinf(found.distances[i]) : std::abs(found.distances[i] - (0.74 - x)) < 1e-6));
    }
    CHECK(found.left_out.share == Approx(0.4).epsilon(1e-3));
    CHECK(found.tolerance->within == Approx(0.2).epsilon(1e-3));
    CHECK(found.surface->all.max == Approx(0.36).epsilon(1e-3));
    CHECK(result.hausdorff == compare(shared_context(), flat, roof).hausdorff);

    const Comparison same = compare(shared_context(), hills(9), hills(9), {.along_normals = true});
    CHECK(same.a_to_b->left_out.share == 0);
    CHECK(same.a_to_b->surface->all.max == 0);
}

TEST_CASE("options that make no sense are refused") {
    const auto refuse = [](const Context& context, const Mesh& mesh, const CompareOptions& options, const char* words) {
        test::check_throws<Error>([&] { compare(context, mesh, mesh, options).verdict(2); }, {words});
    };
    refuse(shared_context(), cube(), {.tolerance = NAN}, "tolerance");
    refuse(shared_context(), cube(), {.max_distance = 0}, "above zero");
    refuse(shared_context(), cube(), {.tolerance = 2, .max_distance = 1}, "leave out");
    refuse(shared_context(), cube(), {}, "needs a comparison with a tolerance");
    refuse(shared_context(), cube(), {.tolerance = 1}, "required share");
    refuse(shared_context(), {.vertices = cube().vertices}, {.along_normals = true}, "point cloud");
    refuse(Context({.memory_budget = 1 << 20}), hills(80), {.along_normals = true}, "in pieces");
}

TEST_CASE("an inspection reports its progress and can be stopped at any step") {
    const CompareOptions options{.is_signed = true, .tolerance = 0.01, .along_normals = true};
    const std::size_t in_use = shared_context().stats().bytes_in_use;
    for (const double limit : {0.1, 0.3, 0.6}) {
        std::stop_source source;
        std::vector<double> shares;
        const auto note = [&](double done) {
            shares.push_back(done);
            if (done > limit) {
                source.request_stop();
            }
        };
        CHECK_THROWS_AS(compare(shared_context(), uneven_ramp(), ground(), options, {note, source.get_token()}),
                        Cancelled);
        CHECK(std::is_sorted(shares.begin(), shares.end()));
        CHECK(shared_context().stats().bytes_in_use == in_use);
    }
}
