#include "../analysis/shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/mesh/curvature.hpp>

#include <algorithm>
#include <functional>
#include <numbers>
#include <random>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::check_throws;
using clbuf::test::shared_context;

namespace {

/// A mesh whose first vertices have known principal curvatures.
struct Curved {
    Mesh mesh;
    std::function<std::array<double, 2>(const Point&)> truth;
};

/// The unit sheet, bent. Where its edges meet, they are a seam of repeated vertices.
Mesh bent_sheet(std::uint32_t cells, const std::function<Point(double, double)>& place) {
    Mesh sheet = flat_sheet(cells, 0, 0);
    for (Point& vertex : sheet.vertices) {
        vertex = place(vertex[0], vertex[1]);
    }
    return sheet;
}

constexpr double full_turn = 2 * std::numbers::pi;

Curved unit_ball(std::uint32_t rings) {
    return {ball(rings), [](const Point&) { return std::array{1.0, 1.0}; }};
}

/// Of radius 2 around the z axis, and open at both ends.
Curved open_cylinder() {
    return {bent_sheet(80,
                       [](double u, double v) {
                           return Point{2 * std::cos(full_turn * u), 2 * std::sin(full_turn * u), 9 * v};
                       }),
            [](const Point&) {
                return std::array{0.5, 0.0};
            }};
}

/// A tube of radius 1 around a circle of radius 2.5.
Curved ring_torus() {
    const auto place = [](double u, double v) {
        const double out = 2.5 + std::cos(full_turn * v);
        return Point{out * std::cos(full_turn * u), out * std::sin(full_turn * u), std::sin(full_turn * v)};
    };
    return {bent_sheet(120, place), [](const Point& p) { return std::array{1.0, 1 - 2.5 / std::hypot(p[0], p[1])}; }};
}

Curved as_cloud(Curved shape) {
    shape.mesh.triangles.clear();
    return shape;
}

std::vector<VertexCurvature> curvatures(const Mesh& mesh, const CurvatureOptions& options = {}) {
    return curvature({shared_context(), mesh}, options).vertices.download();
}

/// The larger error of each vertex's two principal curvatures, in rising order. No value is an infinite error.
std::vector<double> sorted_errors(const Curved& shape, const std::vector<VertexCurvature>& found, double scale = 1) {
    std::vector<double> errors;
    for (std::size_t vertex = 0; vertex < shape.mesh.vertices.size(); ++vertex) {
        const auto [k1, k2] = shape.truth(shape.mesh.vertices[vertex]);
        const double error =
            std::max(std::abs(found.at(vertex).k1 * scale - k1), std::abs(found[vertex].k2 * scale - k2));
        errors.push_back(std::isnan(error) ? INFINITY : error);
    }
    std::ranges::sort(errors);
    return errors;
}

double worst_error(const Curved& shape, const CurvatureOptions& options = {}) {
    return sorted_errors(shape, curvatures(shape.mesh, options)).back();
}

} // namespace

TEST_CASE("a small ball's curvature is right in both forms of the tree [small]") {
    const Curved shape = unit_ball(6);
    for (const DeviceType type : {DeviceType::cpu, DeviceType::gpu}) {
        const Context context(clbuf::test::test_options(
            {.device = shared_context().device(), .configure = [type](Device& device) { device.type = type; }}));
        CHECK(sorted_errors(shape, curvature({context, shape.mesh}).vertices.download()).back() < 1e-3);
    }
}

TEST_CASE("a ball, a cylinder and a torus have their curvatures, up to seams and rims, as meshes and as clouds") {
    for (const auto& [shape, error] : {std::pair{unit_ball(40), 1e-3}, {open_cylinder(), 5e-3}, {ring_torus(), 0.02}}) {
        CHECK(worst_error(shape) < error);
        CHECK(worst_error(shape, {.radius = 0.45}) < error);
    }
    CHECK(worst_error(as_cloud(open_cylinder())) < 5e-3);
    CHECK(worst_error(as_cloud(ring_torus())) < 0.02);
}

TEST_CASE("every repeat of a cloud's point has the surface's curvature") {
    for (const double jitter : {0.0, 1e-4}) {
        CHECK(worst_error({repeated(ball(20), 20, {jitter, jitter, jitter}), unit_ball(2).truth}) < 0.02);
    }
}

TEST_CASE("the last two rings of a profile scan are not taken for a ball") {
    for (const auto& [length, slope] : {std::pair{4.0, 0.0}, {9.0, 0.0}, {4.0, 0.3}, {2.0, 0.6}}) {
        Mesh rings;
        for (int ring = 0; ring < 10; ++ring) {
            for (int step = 0; step < 300; ++step) {
                const double z = length * ring / 10;
                const double angle = full_turn * step / 300;
                rings.vertices.push_back({(1 + slope * z) * std::cos(angle), (1 + slope * z) * std::sin(angle), z});
            }
        }
        Mesh tube = rings;
        for (std::uint32_t vertex = 0; vertex + 300 < tube.vertices.size(); ++vertex) {
            const std::uint32_t next = vertex / 300 * 300 + (vertex + 1) % 300;
            tube.triangles.insert(tube.triangles.end(),
                                  {{vertex, next, next + 300}, {vertex, next + 300, vertex + 300}});
        }
        for (const Mesh& scan : {tube, rings}) {
            CAPTURE(scan.vertices.back()[0]);
            CAPTURE(scan.vertices.back()[2]);
            CAPTURE(scan.triangles.size());
            const std::vector<VertexCurvature> found = curvatures(scan);
            CHECK(std::ranges::count_if(found, [](const VertexCurvature& v) { return std::abs(v.k2) > 0.15 * v.k1; }) ==
                  0);
            CHECK(std::ranges::count_if(found, [](const VertexCurvature& v) { return v.k1 > 0; }) >= 2400);
        }
    }
}

TEST_CASE("the directions run around a cylinder and along it, and the other figures follow from k1 and k2") {
    const Mesh cylinder = open_cylinder().mesh;
    const std::vector<VertexCurvature> found = curvatures(cylinder);
    for (std::size_t vertex = 0; vertex < found.size(); vertex += 7) {
        const auto [mean, gaussian, k1, k2, around, along] = found[vertex];
        const auto [x, y, z] = cylinder.vertices[vertex];
        REQUIRE(std::abs(along[2]) > 0.9999);
        REQUIRE((around[1] * x - around[0] * y) * along[2] == doctest::Approx(2).epsilon(1e-3));
        REQUIRE(mean == doctest::Approx((k1 + k2) / 2));
        REQUIRE(gaussian == doctest::Approx(k1 * k2));
    }
}

TEST_CASE("curvature keeps to any scale, place and winding") {
    const Curved shape = unit_ball(30);
    for (const auto& [scale, shift] : {std::pair{1e-15, 0.0}, {1e15, 0.0}, {1.0, 5e6}}) {
        const Mesh placed = reversed(transformed(shape.mesh, motion(40, {1, 2, 3}, {shift, shift, 0}, scale)));
        CHECK(sorted_errors(shape, curvatures(placed), scale).back() < 1e-3);
    }
}

TEST_CASE("thinning a dense part leaves a sparse one its neighbours") {
    const Mesh both = joined({ball(10), transformed(ball(80), {.translation = {5, 0, 0}})});
    CHECK(worst_error({both, unit_ball(2).truth}, {.radius = 0.9}) < 1e-3);
}

TEST_CASE("the two sides of a thin wall are fitted apart, and a hollow is negative") {
    const Mesh shell = joined({ball(30), reversed(transformed(ball(30), {.scale = 0.95}))});
    const auto truth = [](const Point& p) {
        const double k = std::hypot(p[0], p[1], p[2]) > 0.98 ? 1 : -1 / 0.95;
        return std::array{k, k};
    };
    CHECK(worst_error({shell, truth}, {.radius = 0.3}) < 1e-3);
}

TEST_CASE("a vertex whose triangle is folded over a rim has the curvature of the surface there") {
    Curved folded = open_cylinder();
    const Point first = folded.mesh.vertices[5];
    const double angle = std::atan2(first[1], first[0]) + 0.03;
    folded.mesh.vertices.push_back({2 * std::cos(angle), 2 * std::sin(angle), 0.05});
    folded.mesh.triangles.push_back({6, 5, static_cast<std::uint32_t>(folded.mesh.vertices.size() - 1)});
    CHECK(worst_error(folded) < 5e-3);
}

TEST_CASE("the automatic radius quiets a scanner's noise, at the rim too") {
    // A cap of the unit ball, whose noise is a quarter of its vertices' spacing.
    const Curved cap{bent_sheet(200,
                                [](double u, double v) {
                                    return Point{u - 0.5, v - 0.5, std::sqrt(0.5 + u - u * u + v - v * v)};
                                }),
                     unit_ball(2).truth};
    for (Curved noisy : {cap, as_cloud(cap)}) {
        std::mt19937 random(1);
        for (Point& vertex : noisy.mesh.vertices) {
            for (double& coordinate : vertex) {
                coordinate += std::normal_distribution(0.0, 0.00125)(random);
            }
        }
        const std::vector<double> errors = sorted_errors(noisy, curvatures(noisy.mesh));
        CHECK(errors[errors.size() / 2] < 0.2);
        CHECK(errors.back() < 1.3);
        CHECK(sorted_errors(noisy, curvatures(noisy.mesh, {.radius = 0.02}))[errors.size() / 2] > 1);
    }
}

TEST_CASE("missing, unused and stray vertices have no curvature, and change no other's") {
    for (const Curved& shape : {ring_torus(), as_cloud(ring_torus())}) {
        Mesh dirty = shape.mesh;
        dirty.vertices.insert(dirty.vertices.end(), {{NAN, 0, 0}, {1e20, 0, 0}, {0, 0, 90}});
        dirty.vertices.resize(dirty.vertices.size() + 20'000);
        const std::vector<VertexCurvature> found = curvatures(dirty);
        CHECK(sorted_errors(shape, found).back() < 0.02);
        CHECK(std::all_of(found.begin() + std::ssize(shape.mesh.vertices), found.end(),
                          [](const VertexCurvature& vertex) { return std::isnan(vertex.mean); }));
    }
}

TEST_CASE("a radius or a mesh that allows no fit is refused, with the cause") {
    check_throws<ArgumentError>([] { curvatures(ball(8), {.radius = 0}); }, {"radius is 0"});
    check_throws<ArgumentError>([] { curvatures(ball(8), {.radius = NAN}); }, {"radius is nan"});
    check_throws<ArgumentError>([] { curvatures(ball(8), {.radius = 0.001}); }, {"radius of 0.001", "apart"});
    check_throws<ArgumentError>([] { curvatures(ball(8), {.radius = 1000}); }, {"radius of 1000", "across"});
    check_throws<ArgumentError>([] { curvatures(cube()); }, {"at least 16", "are 8"});
    check_throws<ArgumentError>([] { curvatures({}); }, {"are 0"});
}

TEST_CASE("curvature reports its progress, and can be cancelled") {
    const DeviceMesh mesh(shared_context(), ball(30));
    std::vector<double> shares;
    curvature(mesh, {}, {.progress = [&](double done) { shares.push_back(done); }});
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);

    std::stop_source source;
    const auto stop_early = [&](double done) { done > 0 && source.request_stop(); };
    CHECK_THROWS_AS(curvature(mesh, {}, {stop_early, source.get_token()}), Cancelled);
}
