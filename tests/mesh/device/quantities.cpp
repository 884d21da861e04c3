#include "../analysis/shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/mesh/surface.hpp>

#include <future>
#include <set>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;
using doctest::Approx;

TEST_CASE("edges and one-rings are those of a set on the host [small]") {
    const Mesh host = with_holes(ball(4), 5);
    std::vector<std::set<std::uint32_t>> wanted(host.vertices.size());
    for (const auto [a, b, c] : host.triangles) {
        wanted[a].insert({b, c});
        wanted[b].insert({c, a});
        wanted[c].insert({a, b});
    }
    const DeviceMesh mesh(shared_context(), host);
    const std::vector<std::uint32_t> starts = mesh.one_rings().starts.download();
    const std::vector<std::uint32_t> rings = mesh.one_rings().vertices.download();
    REQUIRE(starts.size() == wanted.size() + 1);
    for (std::size_t v = 0; v < wanted.size(); ++v) {
        CHECK(std::equal(rings.begin() + starts[v], rings.begin() + starts[v + 1], wanted[v].begin(), wanted[v].end()));
    }
    const std::vector<std::uint32_t> edges = mesh.edges().download();
    CHECK(edges.size() == rings.size());
    for (std::size_t i = 0; i < edges.size(); i += 2) {
        CHECK((edges[i] < edges[i + 1] && wanted[edges[i]].contains(edges[i + 1])));
    }
}

TEST_CASE("bodies are numbered in order, and stay apart where they touch [small]") {
    Mesh host = joined({box({0, 0, 0}, {1, 1, 1}), flat_sheet(2, 5, 0), box({1, 0, 0}, {2, 1, 1})});
    host.triangles.push_back({0, 0, 1});
    std::swap(host.triangles[3][0], host.triangles[3][1]);
    const DeviceMesh mesh(shared_context(), host);
    const std::vector<Body> bodies = mesh.bodies().list.download();
    REQUIRE(bodies.size() == 3);
    for (std::size_t i = 0; i < 3; ++i) {
        CHECK(bodies[i].triangles == (i == 1 ? 8 : 12));
        CHECK(bodies[i].is_open == (i == 1 ? 1 : 0));
    }
    const std::vector<std::uint32_t> labels = mesh.bodies().labels.download();
    CHECK(std::is_sorted(labels.begin(), labels.end()));
    CHECK(labels.back() == Bodies::none);
    const std::vector<std::int8_t> agreement = mesh.bodies().agreement.download();
    CHECK(std::ranges::count(agreement, -1) == 1);
    CHECK(agreement[3] == -1);
}

TEST_CASE("normals point outwards, however the triangles were stored") {
    Mesh host = reversed(cube());
    std::swap(host.triangles[5][0], host.triangles[5][1]);
    const DeviceMesh mesh(shared_context(), with_faces_of(host, {{}, {host.triangles[0]}}));
    const std::vector<float> normals = mesh.vertex_normals().download();
    for (std::size_t i = 0; i < normals.size(); ++i) {
        CHECK(normals[i] == Approx(host.vertices[i / 3][i % 3] / std::sqrt(3)));
    }
}

TEST_CASE("new positions drop the geometry and keep the topology") {
    DeviceMesh mesh(shared_context(), cube());
    const Surface surface(mesh, {.is_signed = true});
    const OneRings* rings = &mesh.one_rings();
    const BufferView<const std::uint32_t> across = mesh.neighbours().across;
    CHECK(mesh.area() == 24);

    // A mirror image is inside out.
    mesh.update_positions([](const BufferView<float>& positions) {
        positions.upload(recentred(transformed(cube(), {.scale = -2}).vertices, {}));
    });
    CHECK(mesh.area() == 96);
    CHECK(mesh.bounds().max == Point{2, 2, 2});
    CHECK(mesh.orientation().facing.download() == std::vector<std::int8_t>(12, -1));
    CHECK(&mesh.one_rings() == rings);
    CHECK(across.download().size() == 36);
    BufferGPU<SurfaceDistance> results(shared_context());
    surface.distances(BufferGPU<float>(shared_context(), std::array{0.0F, 0.0F, 1.5F}, {.element_size = 3}), results);
    CHECK(results.download()[0].distance == -0.5F);

    mesh.update_positions([](const BufferView<float>& positions) { positions.view(3, 1).fill(NAN); });
    test::check_throws<ArgumentError>([&] { mesh.bounds(); }, {"vertex 3", "NaN"});
}

TEST_CASE("a mesh can be made of buffers, which are checked") {
    const auto make = [](const Mesh& host, std::size_t element_size) {
        return DeviceMesh({shared_context(), recentred(host.vertices, {}), {.element_size = 3}},
                          {shared_context(),
                           std::span(host.triangles[0].data(), 3 * host.triangles.size()),
                           {.element_size = element_size}});
    };
    CHECK(make(cube(), 3).area() == 24);
    test::check_throws<ArgumentError>([&] { make(cube(), 1); }, {"triangles", "need 3"});
    test::check_throws<ArgumentError>(
        [&] {
            make({cube().vertices, {{0, 1, 2}, {0, 9, 1}}}, 3);
        },
        {"triangle 1", "vertex 9"});
}

TEST_CASE("an empty mesh and a point cloud have empty topology") {
    for (const Mesh& host : {Mesh{}, Mesh{.vertices = cube().vertices}}) {
        const DeviceMesh mesh(shared_context(), host);
        CHECK(mesh.used_vertices() == host.vertices.size());
        CHECK(mesh.edges().empty());
        CHECK(mesh.one_rings().starts.download() == std::vector<std::uint32_t>(host.vertices.size() + 1));
        CHECK(mesh.bodies().list.empty());
        CHECK(mesh.orientation().solids == 0);
        CHECK(mesh.area() == 0);
    }
}

TEST_CASE("the core's bounds leave out strays") {
    Mesh host = transformed(ball(12), {.translation = {5e5, 5e6, 0}});
    host.vertices[100] = {0, 0, 0};
    const DeviceMesh mesh(shared_context(), host);
    CHECK(mesh.core_bounds().diagonal() == Approx(2 * std::sqrt(3)));
    CHECK(mesh.bounds().min[1] + mesh.origin()[1] == 0);
    CHECK(std::abs(mesh.origin()[1] - 5e6) < 2);
}

TEST_CASE("threads may ask one mesh for its quantities [threads]") {
    const DeviceMesh mesh(shared_context(), ball(10));
    const auto ask = [&] { return &mesh.orientation(); };
    auto other = std::async(std::launch::async, ask);
    const Orientation* found = ask();
    CHECK(other.get() == found);
    CHECK(found->solids == 1);
}
