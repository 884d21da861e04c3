#include "shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/mesh/compare.hpp>
#include <clbuf/mesh/read.hpp>

#include <algorithm>
#include <random>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;
using doctest::Approx;

TEST_CASE("statistics are of magnitudes, with interpolated percentiles") {
    const Statistics s = statistics({-4, 1, NAN, 2, INFINITY, -9});
    CHECK(s.count == 4);
    CHECK(s.mean == 4);
    CHECK(s.signed_mean == -2.5);
    CHECK(s.rms == Approx(std::sqrt(102 / 4.0)));
    CHECK(s.standard_deviation == Approx(std::sqrt(38 / 4.0)));
    CHECK(s.min == 1);
    CHECK(s.max == 9);
    CHECK(s.median == 3);
    CHECK(s.p75 == 5.25);
    CHECK(s.p95 == Approx(8.25));
    CHECK(statistics({7}).p95 == 7);
    CHECK(statistics({}).count == 0);
}

TEST_CASE("percentiles of many distances are those of a sorted copy") {
    std::mt19937 random(2);
    std::vector<float> distances(600'001);
    std::ranges::generate(distances, [&] { return std::lognormal_distribution(0.0F, 4.0F)(random); });
    const Statistics s = statistics(distances);
    std::ranges::sort(distances);
    CHECK(s.median == distances[300'000]);
    CHECK(s.p75 == distances[450'000]);
    CHECK(s.p95 == distances[570'000]);
    CHECK(statistics(std::vector(1000, 0.1F)).standard_deviation < 1e-12);
}

TEST_CASE("missing vertices are skipped with their faces, and the others keep their numbers") {
    Mesh holed = flat_sheet(4, 0, 1);
    holed.vertices[0][1] = NAN;
    holed.vertices[24][2] = INFINITY;
    const Comparison result = compare(shared_context(), holed, flat_sheet(1, 0, 0));
    CHECK(result.a.skipped_vertices == 2);
    CHECK(result.a.vertices == 23);
    CHECK(result.a.triangles == 28);
    CHECK(result.a.area == Approx(0.875));
    CHECK(area(holed) == Approx(0.875));
    CHECK(std::isnan(result.a_to_b->distances[0]));
    CHECK(result.a_to_b->distances[1] == 1);
    CHECK(result.a_to_b->all.count == 23);

    const Mesh cloud{.vertices = {{NAN, 0, 0}, {0, 0, 5}}};
    CHECK(compare(shared_context(), cloud, cube()).a_to_b->all.mean == 4);
    test::check_throws<ArgumentError>(
        [&] {
            compare(shared_context(), {cloud.vertices, {{0, 1, 1}}}, cube());
        },
        {"every triangle", "NaN"});
}

TEST_CASE("a cube inside a cube") {
    Mesh inner = cube(1);
    inner.vertices.push_back({1e300, 0, 0});
    const Comparison result = compare(shared_context(), inner, cube(3), {.is_signed = true});
    CHECK(result.a_to_b->all.count == 8);
    CHECK(result.a_to_b->all.signed_mean == Approx(-2));
    CHECK(std::isnan(result.a_to_b->distances[8]));
    CHECK(result.b_to_a->all.signed_mean == Approx(2 * std::sqrt(3)));
    CHECK(result.b_to_a->overlap.count == 8);
    CHECK(result.hausdorff == Approx(2 * std::sqrt(3)));
    CHECK_FALSE(result.alignment);
}

TEST_CASE("the overlap leaves out vertices beyond the other sheet's rim") {
    const Mesh small = transformed(flat_sheet(4, 0, 0.2), {.translation = {0.7, 0.2, 0}, .scale = 0.5});
    const Deviation deviation = *compare(shared_context(), small, flat_sheet(7, 0, 0)).a_to_b;
    CHECK(deviation.all.count == 25);
    CHECK(deviation.all.max == Approx(std::hypot(0.2, 0.1)));
    CHECK(deviation.overlap.count == 15);
    CHECK(deviation.overlap.max == Approx(0.1));
    CHECK(deviation.on_boundary[2] == 0);
    CHECK(deviation.on_boundary[3] == 1);
}

TEST_CASE("a mesh is at distance zero from itself, also far from the origin") {
    const Mesh mesh = transformed(hills(20), motion(10, {1, 1, 1}, {555816.3, 5385885.1, 185}));
    CHECK(compare(shared_context(), mesh, mesh).hausdorff == 0);
}

TEST_CASE("georeferenced and rescaled meshes compare as exactly as any") {
    const Mesh a = hills(20);
    const Mesh b = hills(13, 0.1);
    const Statistics plain = compare(shared_context(), a, b).a_to_b->all;
    for (const Transform& move :
         {Transform{.translation = {555816.3, 5385885.1, 185}}, Transform{.scale = 1e-6}, Transform{.scale = 1e6}}) {
        const Statistics moved = compare(shared_context(), transformed(a, move), transformed(b, move)).a_to_b->all;
        CHECK(std::abs(moved.rms / move.scale - plain.rms) < 1e-7);
        CHECK(std::abs(moved.median / move.scale - plain.median) < 2e-7);
    }
}

TEST_CASE("with alignment, both directions are in B's units") {
    const Mesh b = hills(24);
    const Mesh a = hills(9);
    const Comparison near = compare(shared_context(), a, b, {.align = AlignOptions{.with_scale = true}});
    const Comparison far = compare(shared_context(), transformed(a, motion(20, {1, 0, 1}, {50, 0, 9}, 25.4)), b,
                                   {.align = AlignOptions{.with_scale = true}});
    CHECK(far.a_to_b->all.rms / near.a_to_b->all.rms == Approx(1).epsilon(0.02));
    CHECK(far.b_to_a->all.rms / near.b_to_a->all.rms == Approx(1).epsilon(0.02));
}

TEST_CASE("progress rises to one, and a stop frees everything") {
    std::vector<double> shares;
    const CompareOptions options{.align = AlignOptions{}};
    compare(shared_context(), hills(8), hills(9), options, {.progress = [&](double done) { shares.push_back(done); }});
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK(shares.front() == 0);
    CHECK(shares.back() == 1);

    const std::size_t in_use = shared_context().stats().bytes_in_use;
    for (const double limit : {0.01, 0.7}) {
        std::stop_source source;
        const Monitor monitor{[&](double done) { done > limit&& source.request_stop(); }, source.get_token()};
        CHECK_THROWS_AS(compare(shared_context(), hills(8), hills(9), options, monitor), Cancelled);
        CHECK(shared_context().stats().bytes_in_use == in_use);
    }
}

TEST_CASE("two skulls agree with a double-precision reference" * doctest::skip(test::meshes().empty())) {
    const Comparison result = compare(shared_context(), read_mesh(test::meshes() / "skull.obj"),
                                      read_mesh(test::meshes() / "skull_lowres.obj"));
    const auto check = [](const Summary& found, const Summary& wanted) {
        CHECK(found.count == wanted.count);
        CHECK(std::abs(found.mean - wanted.mean) < 1e-7);
        CHECK(std::abs(found.rms - wanted.rms) < 1e-7);
        CHECK(std::abs(found.max - wanted.max) < 2e-6);
    };
    check(result.a_to_b->all, {49999, 0.01196898, 0.01867055, 0.1588046});
    check(result.b_to_a->all, {5154, 0.002788924, 0.004471809, 0.07070203});

    // The figures by area are from two million samples through libigl, and the maxima from CGAL.
    const auto check_surface = [](const Statistics& found, const std::array<double, 5>& wanted) {
        const std::array figures{found.mean, found.rms, found.median, found.p95, found.max};
        for (std::size_t i = 0; i < figures.size(); ++i) {
            CHECK(std::abs(figures[i] / wanted[i] - 1) < (i < 4 ? 0.01 : 0.001));
        }
    };
    check_surface(result.a_to_b->surface->all, {0.00641, 0.01176, 0.00265, 0.0272, 0.1588046});
    check_surface(result.b_to_a->surface->all, {0.00618, 0.01117, 0.00263, 0.0258, 0.1229889});
}
