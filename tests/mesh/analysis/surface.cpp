#include "shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/mesh/normals.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/surface.hpp>

#include <algorithm>
#include <random>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

std::vector<SurfaceDistance> signed_distances(const Mesh& mesh, const std::vector<Point>& points) {
    const Surface surface(shared_context(), mesh, {.is_signed = true});
    BufferGPU<SurfaceDistance> results(shared_context());
    surface.distances(BufferGPU<float>(shared_context(), recentred(points, surface.origin()), {.element_size = 3}),
                      results);
    return results.download();
}

/// A needle-sharp tetrahedron: at its edges and corners, the nearest face's normal gives the wrong sign.
Mesh spike() {
    return {{{0, 0, 0}, {1, 0, 0}, {0, 0.1, 0}, {0.2, 0.02, 3}}, {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
}

bool is_inside_spike(const Point& p) {
    const double top = p[2] / 3;
    const double along_x = p[0] - 0.2 * top;
    const double along_y = (p[1] - 0.02 * top) / 0.1;
    return std::min({top, along_x, along_y, 1 - top - along_x - along_y}) > 0;
}

/// Checks the signs around a mesh of the spike's shape, moved by `placement`.
void check_spike_signs(const Mesh& mesh, const Transform& placement = {}) {
    std::mt19937 random(3);
    const auto between = [&](double from, double to) { return std::uniform_real_distribution(from, to)(random); };
    std::vector<Point> points;
    std::vector<bool> is_inside;
    for (int i = 0; i < 20'000; ++i) {
        const Point point{between(-0.5, 1.5), between(-0.2, 0.3), between(-0.5, 3.5)};
        is_inside.push_back(is_inside_spike(point));
        points.push_back(placement(point));
    }
    const auto results = signed_distances(transformed(mesh, placement), points);
    int wrong = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        wrong += static_cast<int>((results[i].distance < 0) != is_inside[i]);
    }
    CHECK(wrong == 0);
    CHECK(std::count(is_inside.begin(), is_inside.end(), true) > 100);
}

} // namespace

TEST_CASE("signed distances to a cube's faces, edges and corners [small]") {
    const auto results = signed_distances(cube(), {{0.2, 0.1, 3}, {0, 0.75, 0}, {4, 5, 0}, {-2, -3, -3}, {1, 1, 1}});
    const float wanted[] = {2, -0.25F, 5, 3, 0};
    for (std::size_t i = 0; i < results.size(); ++i) {
        CHECK(results[i].distance == doctest::Approx(wanted[i]));
        CHECK(results[i].on_boundary == 0);
    }
}

TEST_CASE("signs are right at sharp edges and corners, at any scale and place") {
    check_spike_signs(spike());
    for (const double scale : {1e-20, 1e-6, 1e6, 1e20}) {
        check_spike_signs(spike(), motion(40, {1, 2, 3}, {5e6 * scale, 0, 0}, scale));
    }
}

TEST_CASE("signs do not depend on how the surface was stored") {
    Mesh mesh = spike();
    SUBCASE("loose triangles") {
        mesh.vertices.clear();
        for (Triangle& triangle : mesh.triangles) {
            for (std::uint32_t& corner : triangle) {
                mesh.vertices.push_back(spike().vertices[corner]);
                corner = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
            }
        }
    }
    SUBCASE("one triangle turned") {
        std::swap(mesh.triangles[1][0], mesh.triangles[1][1]);
    }
    SUBCASE("inside out") {
        for (Triangle& triangle : mesh.triangles) {
            std::swap(triangle[0], triangle[1]);
        }
    }
    SUBCASE("collapsed triangles along the sharp edges") {
        mesh.triangles.insert(mesh.triangles.begin(), {{1, 1, 3}, {3, 1, 3}, {2, 3, 3}, {3, 3, 3}});
    }
    SUBCASE("a flat triangle that closes a T-junction on a sharp edge") {
        mesh.vertices.push_back({0.6, 0.01, 1.5});
        mesh.triangles = {{4, 1, 3}, {0, 2, 1}, {0, 1, 4}, {0, 4, 3}, {1, 2, 3}, {2, 0, 3}};
    }
    SUBCASE("an edge without length at the tip") {
        mesh.vertices.push_back(mesh.vertices[3]);
        mesh.triangles = {{4, 1, 3}, {0, 4, 3}, {0, 2, 1}, {0, 1, 4}, {1, 2, 3}, {2, 0, 3}};
    }
    check_spike_signs(mesh);
    check_spike_signs(mesh, motion(70, {3, -1, 2}, {}));
}

TEST_CASE("signs near the corners of real parts agree with winding numbers" * doctest::skip(test::meshes().empty())) {
    for (const std::string name : {"featuretype.stl", "formats/binary_solid_header.stl", "spot.obj"}) {
        const Mesh mesh = read_mesh(test::meshes() / name);
        std::mt19937 random(7);
        std::normal_distribution offset(0.0, 0.005 * bounds(mesh).diagonal());
        std::vector<Point> points;
        for (int i = 0; i < 500; ++i) {
            const auto [x, y, z] = mesh.vertices[random() % mesh.vertices.size()];
            points.push_back({x + offset(random), y + offset(random), z + offset(random)});
        }
        const auto results = signed_distances(mesh, points);
        int wrong = 0;
        for (std::size_t i = 0; i < points.size(); ++i) {
            wrong += static_cast<int>((results[i].distance < 0) != (winding_number(mesh, points[i]) > 0.5));
        }
        CAPTURE(name);
        CHECK(wrong == 0);
    }
}

TEST_CASE("a collapsed triangle on a rim does not hide it") {
    const std::vector<Point> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    for (const Mesh& mesh : {Mesh{corners, {{0, 1, 1}, {0, 1, 2}}}, Mesh{corners, {{0, 1, 2}, {0, 1, 1}}}}) {
        for (const bool is_signed : {false, true}) {
            const Surface surface(shared_context(), mesh, {.is_signed = is_signed});
            const auto probe = recentred(std::vector<Point>{{0.5, -5, 0}}, surface.origin());
            BufferGPU<SurfaceDistance> results(shared_context());
            surface.distances(BufferGPU<float>(shared_context(), probe, {.element_size = 3}), results);
            CHECK(results.download().front().on_boundary == 1);
        }
    }
}

TEST_CASE("an open sheet has a side, a boundary, and its full distance in its own plane [small]") {
    const Transform tilt = motion(33, {1, 2, 0.5}, {});
    std::vector<Point> points{{0.3, 0.4, 2}, {0.5, 0.5, -2}, {4, 0.3, -4}, {-3, -4, 0}, {3, 0.3, 0}, {0.7, 2, 0}};
    std::transform(points.begin(), points.end(), points.begin(), tilt);
    const auto results = signed_distances(transformed(flat_sheet(2, 0, 0), tilt), points);
    const SurfaceDistance wanted[] = {{2, 0}, {-2, 0}, {-5, 1}, {5, 1}, {2, 1}, {1, 1}};
    for (std::size_t i = 0; i < results.size(); ++i) {
        CAPTURE(i);
        CHECK(results[i].distance == doctest::Approx(wanted[i].distance));
        CHECK(results[i].on_boundary == wanted[i].on_boundary);
    }
}

TEST_CASE("the tip of a sharp, open tent has the side of all its faces, also under a collapsed triangle") {
    // Half a cone has too large an opening to be a solid.
    Mesh tent{.vertices = {{0, 0, 3}}, .triangles = {{0, 0, 0}}};
    for (std::uint32_t i = 0; i <= 100; ++i) {
        tent.vertices.push_back({std::cos(i * 0.03), std::sin(i * 0.03), 0});
        if (i > 0) {
            tent.triangles.push_back({0, i, i + 1});
        }
    }
    // The first point is behind the plane of the first face, and the second behind that of the last.
    for (const SurfaceDistance result : signed_distances(tent, {{-0.8, 0.1, 4}, {0.8, 0.1, 4}})) {
        CHECK(result.distance == doctest::Approx(std::sqrt(1.65)));
    }
    CHECK(signed_distances(tent, {{0, -3, 4}})[0].distance == doctest::Approx(-std::sqrt(10)));
}

TEST_CASE("points very far away keep a float's precision") {
    for (const double far : {1e3, 4e3, 1e5, 1e7, 1e25}) {
        const auto results = signed_distances(cube(), {{far, 0.5, 0}, {-far, 2 * far, 0.5 * far}});
        CHECK(results[0].distance == doctest::Approx(far - 1).epsilon(3e-7));
        CHECK(results[1].distance == doctest::Approx(std::hypot(far - 1, 2 * far - 1, far / 2 - 1)).epsilon(3e-7));
    }
}

TEST_CASE("no points give no results, and a NaN point an infinite distance") {
    CHECK(signed_distances(cube(), {}).empty());
    for (const SurfaceDistance result : signed_distances(cube(), {{NAN, 0, 0}, {0, INFINITY, 0}, {NAN, 1e9, 0}})) {
        CHECK(std::isinf(result.distance));
    }
}

TEST_CASE("vertex normals weigh by angle, so a cube's point along its diagonals [small]") {
    const Context& context = shared_context();
    Mesh mesh = cube();
    mesh.vertices.insert(mesh.vertices.begin(), {9, 9, 9});
    mesh.vertices.push_back({7, 7, 7});
    mesh.triangles.insert(mesh.triangles.begin(), {99, 99, 99});
    mesh.triangles.push_back({0, 0, 8});
    const BufferGPU<float> vertices(context, recentred(mesh.vertices, {}), {.element_size = 3});
    const BufferGPU<std::uint32_t> triangles(context, mesh.triangles, {.element_size = 3});
    BufferGPU<float> normals(context, 0, {.element_size = 3});

    vertex_normals(vertices.view(1, 9), triangles.view(1, 13), normals);
    const std::vector<float> values = normals.download();
    REQUIRE(values.size() == 27);
    for (std::size_t i = 0; i < values.size(); ++i) {
        CHECK(values[i] == doctest::Approx(i < 24 ? cube().vertices[i / 3][i % 3] / std::sqrt(3) : 0));
    }

    test::check_throws<ArgumentError>([&] { vertex_normals(vertices, triangles, normals); },
                                      {"triangle 0", "10 vertices"});
    CHECK(normals.download() == values);
    test::check_throws<ArgumentError>([&] { vertex_normals(vertices.view().as<float>(), triangles, normals); },
                                      {"need 3"});
}

TEST_CASE("a mesh that cannot be a surface is refused") {
    const auto refuse = [](const Mesh& mesh, std::string_view word) {
        test::check_throws<ArgumentError>([&] { Surface(shared_context(), mesh); }, {word});
    };
    refuse({}, "no vertices");
    refuse({cube().vertices, {{0, 1, 8}}}, "vertex 8");
    refuse(cube(1e40), "limit");
    refuse(cube(1e-40), "least");
}
