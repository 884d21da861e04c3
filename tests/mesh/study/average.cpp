#include "scans.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/mesh/average.hpp>
#include <clbuf/mesh/compare.hpp>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

constexpr std::size_t subjects = 6;

/// The mask under a wave of 0.015. The subjects' waves add up to nothing.
Mesh subject(std::size_t number) {
    const double phase = 2 * std::numbers::pi * static_cast<double>(number) / subjects;
    return sheet(static_cast<std::uint32_t>(70 + 2 * number), 0,
                 [&](double x, double y) { return mask_height(x, y) + 0.015 * std::sin(7 * x + 5 * y + phase); });
}

/// The RMS distance from a mesh to the true mask, once it lies on that.
double error_of(const Mesh& mesh) {
    return compare(shared_context(), mesh, sheet(150, 0, mask_height), {.align = AlignOptions{}}).a_to_b->overlap.rms;
}

Average average_of(const Mesh& start, std::size_t count, const MeshLoader& load, const AverageOptions& options = {}) {
    return average(DeviceMesh(shared_context(), start), count, load, options);
}

} // namespace

TEST_CASE("the average of flat sheets lies at their mean height, with their standard deviation [small]") {
    // The third differs from the others everywhere, which makes it no outlier.
    const auto load = [](std::size_t scan) { return flat_sheet(2, scan == 3 ? 5 : 0, scan == 2 ? 0.03 : 0); };
    const Average result = average_of(load(0), 4, load, {.align = std::nullopt});
    CHECK(result.has_settled);
    for (std::size_t vertex = 0; vertex < 9; ++vertex) {
        CHECK(result.mesh.vertices[vertex][2] == doctest::Approx(0.01).epsilon(1e-3).scale(0));
        CHECK(result.spread[vertex] == doctest::Approx(0.01 * std::sqrt(3)).epsilon(1e-3).scale(0));
        CHECK(result.counts[vertex] == 3);
    }
    CHECK(result.scans[3].error == "no part of it lies near the template");
    CHECK(result.scans[2].median_distance == doctest::Approx(0.02).epsilon(1e-3).scale(0));
}

TEST_CASE("the average of deformed scans in any pose is their true shape, whichever is the template [threads]") {
    const auto load = [](std::size_t scan) {
        const auto n = static_cast<double>(scan);
        return transformed(subject(scan), motion(55 * n, {1, n, 2}, {3 * n, 1e4, 0}));
    };
    REQUIRE(error_of(subject(0)) > 0.007);
    std::vector<Mesh> averages;
    for (const std::size_t start : {0, 3}) {
        const Average result = average_of(load(start), subjects, load);
        CHECK(result.has_settled);
        CHECK(std::ranges::all_of(result.scans, &AveragedScan::is_used));
        // Aligning takes part of a wave for a shift, which blurs the nose a little.
        CHECK(error_of(result.mesh) < 0.002);
        CHECK(result.mesh.triangles == load(start).triangles);
        averages.push_back(result.mesh);
    }
    CHECK(compare(shared_context(), averages[0], averages[1], {.align = AlignOptions{}}).a_to_b->overlap.rms < 0.0005);
}

TEST_CASE("holes, rims, a local outlier, debris and a broken scan do not pull the average") {
    const auto in_hole = [](const Point& p) { return std::hypot(p[0] - 0.75, p[1] - 0.3) < 0.12; };
    const auto load = [&](std::size_t scan) {
        const auto swollen = [](double x, double y) { return mask_height(x, y) + 0.06 * bump(x, y, 0.25, 0.3, 0.06); };
        const Mesh clean = sheet(50, 0, mask_height);
        return scan == 0   ? dirty(sheet(50, 0, swollen), 0, 40, 1)
               : scan == 1 ? cut(clean, in_hole)
               : scan == 2 ? cut(clean, [](const Point& p) { return p[1] > 0.8; })
               : scan == 3 ? dirty(clean, 0, 40, 2)
               : scan == 4 ? throw ArgumentError("unreadable")
                           : clean;
    };
    const Average result = average_of(load(0), 6, load);
    CHECK(result.scans[4].error == "unreadable");
    CHECK(compare(shared_context(), result.mesh, load(5)).a_to_b->all.max < 0.002);
    const auto count_at = [&](std::size_t column, std::size_t row) { return result.counts[51 * row + column]; };
    CHECK(count_at(25, 30) == 5);
    CHECK(count_at(37, 15) == 4);
    CHECK(count_at(25, 48) == 4);
    CHECK(count_at(12, 15) == 4);
}

TEST_CASE("point clouds can be averaged, and a seam in the template stays closed") {
    const Mesh whole = subject(0);
    const auto is_left = [](const Point& p) { return p[0] < 0.5; };
    const Mesh with_seam = joined({cut(whole, is_left), cut(whole, std::not_fn(is_left))});
    const auto load = [](std::size_t scan) { return Mesh{.vertices = subject(scan).vertices}; };
    const Average result = average_of(with_seam, subjects, load, {.align = std::nullopt});
    CHECK(error_of(result.mesh) < 0.0002);
    const std::size_t on_seam = 71 * 35 + 35;
    CHECK(result.mesh.vertices[on_seam] == result.mesh.vertices[whole.vertices.size() + on_seam]);
    CHECK(error_of(average_of(load(1), subjects, load, {.align = std::nullopt}).mesh) < 0.0002);
}

TEST_CASE("an average needs scans, and can be stopped") {
    test::check_throws<ArgumentError>([] { average_of(cube(), 0, subject); }, {"at least one scan"});
    std::stop_source source;
    source.request_stop();
    CHECK_THROWS_AS(average(DeviceMesh(shared_context(), cube()), 2, subject, {}, {.stop = source.get_token()}),
                    Cancelled);
}

TEST_CASE("a trait that several scans share is no outlier") {
    const auto load = [](std::size_t scan) {
        return sheet(20, 0, [&](double x, double y) { return scan < 3 ? 0.02 * bump(x, y, 0.5, 0.5, 0.15) : 0; });
    };
    const Average result = average_of(load(9), 10, load, {.align = std::nullopt});
    CHECK(result.counts[220] == 10);
    CHECK(result.mesh.vertices[220][2] == doctest::Approx(0.006).epsilon(0.05).scale(0));
}

TEST_CASE("plates that differ by more than their thickness keep it") {
    const auto load = [](std::size_t scan) {
        Mesh plate = ball(12);
        for (auto& [x, y, z] : plate.vertices) {
            z = 0.02 * z + (scan == 0 ? 0.08 : -0.08) * (x * x - 0.4);
        }
        return plate;
    };
    const Average result = average_of(load(0), 2, load, {.align = std::nullopt});
    // The first two vertices are the middles of the two faces.
    CHECK(result.mesh.vertices[0][2] == doctest::Approx(0.02).epsilon(0.05).scale(0));
    CHECK(result.mesh.vertices[1][2] == doctest::Approx(-0.02).epsilon(0.05).scale(0));
}
