#include "scene.hpp"

#include <support/contexts.hpp>
#include <support/errors.hpp>

#include <clbuf/mesh/device_mesh.hpp>
#include <clbuf/mesh/normals.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace clbuf::test {

using namespace oracle;

namespace {

/// Points of a surface, and the true outward normals of the first of them.
struct Sampled {
    Points points;
    Points normals;
};

/// Random points, denser on the inner side. With a `major` radius of zero, it is a sphere.
Sampled sampled_torus(std::size_t count, float major, float minor, float noise = 0) {
    Sampled torus;
    for (const auto [u, v, w] : random_points(count, 1)) {
        const float around = std::numbers::pi_v<float> * u;
        const float up = major > 0 ? std::numbers::pi_v<float> * v : std::asin(v);
        const Float3 normal{std::cos(up) * std::cos(around), std::cos(up) * std::sin(around), std::sin(up)};
        torus.points.push_back(
            moved({normal}, minor + noise * w, {major * std::cos(around), major * std::sin(around), 0})[0]);
        torus.normals.push_back(normal);
    }
    return torus;
}

Points estimated(const Context& context, const Points& points, const mesh::NormalOptions& options = {}) {
    BufferGPU<float> normals(context, 0, {.element_size = 3});
    mesh::estimate_normals(on_device(context, points), normals, options);
    Points found(normals.count());
    normals.download(found);
    return found;
}

/// The share of the true normals whose cosine with the estimate exceeds `least`.
double share_within(const Points& truth, const Points& found, double least) {
    double count = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) {
        count += std::inner_product(truth[i].begin(), truth[i].end(), found.at(i).begin(), 0.0) > least ? 1 : 0;
    }
    return count / static_cast<double>(truth.size());
}

} // namespace

TEST_CASE("a sphere's normals face outwards [small]") {
    Sampled sphere = sampled_torus(120, 0, 1);
    sphere.points.push_back({NAN, 0, 0});
    for_each_form([&](const Context& context) {
        const Points found = estimated(context, sphere.points, {.neighbours = 10});
        CHECK(share_within(sphere.normals, found, 0.8) == 1);
        CHECK(found.back() == Float3{});
    });
}

TEST_CASE("a torus's normals are right at any scale, and the same from run to run") {
    const Sampled torus = sampled_torus(20'000, 3, 1);
    for (const float size : {1.0F, 1e-25F, 1e25F}) {
        CHECK(share_within(torus.normals, estimated(shared_context(), moved(torus.points, size)), 0.98) == 1);
    }
    CHECK(estimated(shared_context(), torus.points) == estimated(shared_context(), torus.points));
}

TEST_CASE("noise, outliers and other parts do not turn a surface's normals") {
    Sampled scene = sampled_torus(20'000, 3, 1, 0.03F);
    const Sampled pea = sampled_torus(500, 0, 0.2F);
    for (const Float3& centre : {Float3{}, Float3{50, -20, 9}}) {
        std::ranges::copy(moved(pea.points, 1, centre), std::back_inserter(scene.points));
        std::ranges::copy(pea.normals, std::back_inserter(scene.normals));
    }
    for (const float reach : {5.0F, 1e30F}) {
        std::ranges::copy(random_points(150, reach, 3), std::back_inserter(scene.points));
    }
    const Points found = estimated(shared_context(), scene.points);
    CHECK(share_within(scene.normals, found, 0.9) > 0.99);
    CHECK(share_within(scene.normals, found, 0) > 0.999);
}

TEST_CASE("normals stay on the outside around a box's edges") {
    Sampled box;
    for (Float3 point : random_points(6000, 1)) {
        const std::size_t face = box.points.size() % 6;
        Float3 normal{};
        point.at(face / 2) = normal.at(face / 2) = face % 2 == 0 ? 1 : -1;
        box.points.push_back(point);
        box.normals.push_back(normal);
    }
    CHECK(share_within(box.normals, estimated(shared_context(), box.points), 0) > 0.999);
}

TEST_CASE("an open shell faces its convex side, and a terrain up") {
    Sampled bowl = sampled_torus(2000, 0, 1);
    for (Float3& point : bowl.points) {
        point[2] = -std::abs(point[2]);
    }
    CHECK(share_within(bowl.points, estimated(shared_context(), bowl.points), 0.98) == 1);

    Points valley = random_points(2000, 1);
    for (Float3& point : valley) {
        point[2] = 0.1F * point[0] * point[0];
    }
    CHECK(share_within(Points(valley.size(), {0, 0, 1}), estimated(shared_context(), valley), 0.95) == 1);
}

TEST_CASE("a scan whose lines lie far apart has the surface's normals") {
    Sampled lines = sampled_torus(40'000, 0, 1);
    for (std::size_t i = 0; i < lines.points.size(); ++i) {
        const float around = std::atan2(lines.points[i][1], lines.points[i][0]);
        const float up = std::floor(10 * lines.points[i][2]) / 10;
        lines.normals[i] = {std::cos(up) * std::cos(around), std::cos(up) * std::sin(around), std::sin(up)};
    }
    CHECK(share_within(lines.normals, estimated(shared_context(), lines.normals), 0.98) > 0.995);
}

TEST_CASE("a point has the same normal however often it and its neighbours repeat [small]") {
    const Points once = sampled_torus(80, 0, 1).points;
    Points repeated = once;
    repeated.insert(repeated.end(), 20, once[0]);
    repeated.insert(repeated.end(), once.begin(), once.begin() + 40);
    for_each_form([&](const Context& context) {
        Points expected = estimated(context, once);
        const Points normals = expected;
        expected.insert(expected.end(), 20, normals[0]);
        expected.insert(expected.end(), normals.begin(), normals.begin() + 40);
        CHECK(share_within(expected, estimated(context, repeated), 0.9999) == 1);
    });
}

TEST_CASE("a cloud that is clean, or that no thinning makes a surface, keeps all its points as sites") {
    for (const Points& points : {sampled_torus(3000, 3, 1, 0.03F).points, random_points(3000, 1)}) {
        const mesh::DeviceMesh cloud(on_device(shared_context(), points),
                                     BufferGPU<std::uint32_t>(shared_context(), 0, {.element_size = 3}));
        CHECK(cloud.sites().point_count() == points.size());
    }
}

TEST_CASE("points on one line or in one place have no normal") {
    Points line = random_points(100, 1);
    for (Float3& point : line) {
        point = {point[0], 2 * point[0], -3 * point[0]};
    }
    CHECK(estimated(shared_context(), line) == Points(100));
    CHECK(estimated(shared_context(), Points(100, {1, 2, 3})) == Points(100));
    CHECK(estimated(shared_context(), {}).empty());
}

TEST_CASE("a cloud too small for its neighbours is refused, but a DeviceMesh takes what there is") {
    check_throws<ArgumentError>([] { estimated(shared_context(), random_points(15, 1)); }, {"16 nearest", "only 15"});
    check_throws<ArgumentError>([] { estimated(shared_context(), random_points(15, 1), {.neighbours = 2}); },
                                {"from 3"});
    const auto normals_of = [](std::vector<mesh::Point> points) {
        return mesh::DeviceMesh(shared_context(), {.vertices = std::move(points)}).vertex_normals().download();
    };
    CHECK(normals_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}) == std::vector<float>{0, 0, 1, 0, 0, 1, 0, 0, 1});
    CHECK(normals_of({{0, 0, 0}, {1, 0, 0}}) == std::vector<float>(6));
}

TEST_CASE("the estimation of normals reports its progress, and can be cancelled") {
    const Points points = sampled_torus(2000, 0, 1).points;
    std::vector<double> shares;
    estimated(shared_context(), points, {.monitor = {.progress = [&](double done) { shares.push_back(done); }}});
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);

    std::stop_source source;
    const auto stop_half_way = [&](double done) { done > 0.5 && source.request_stop(); };
    CHECK_THROWS_AS(estimated(shared_context(), points, {.monitor = {stop_half_way, source.get_token()}}),
                    mesh::Cancelled);
}

} // namespace clbuf::test
