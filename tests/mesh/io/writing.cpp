#include "samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/transform.hpp>
#include <clbuf/mesh/write.hpp>

#include <cmath>

using namespace clbuf::mesh;
using namespace clbuf::test::tetrahedron;

namespace {

struct Writing {
    std::string saved(const std::string& name, const Mesh& mesh, const WriteOptions& options = {}) {
        losses = write_mesh(folder.path() / name, mesh, options);
        return clbuf::test::read_file(folder.path() / name);
    }

    clbuf::test::TempFolder folder;
    WriteLosses losses;
    Mesh pair{.vertices = {{1, 2.5, -3}, {0.1, 1e-7, std::nan("")}}};
    std::vector<float> gaps{0.1F, -std::nanf("")};
    std::vector<double> times{1.0 / 3, 2};
    std::vector<Rgb> colours{{255, 0, 51}, {1, 2, 3}};
};

} // namespace

TEST_CASE_FIXTURE(Writing, "every mesh format keeps survey coordinates") {
    const Mesh survey = transformed(expected, {.translation = {512345.6789, 5412345.6789, 1.0 / 3}});
    for (const std::string name : {"a.ply", "a.OBJ", "a.stl"}) {
        CAPTURE(name);
        const Mesh read = parse_mesh(saved(name, survey), name);
        CHECK(read.vertices == survey.vertices);
        CHECK(read.triangles == survey.triangles);
        CHECK(losses.rounding == 0);
    }
}

TEST_CASE_FIXTURE(Writing, "an STL near the origin is binary, and says what it lost") {
    Mesh mesh = expected;
    mesh.vertices[1][1] = 1.1;
    mesh.vertices.insert(mesh.vertices.end(), {{1e7 + 0.1, 0, 0}, {std::nan(""), 0, 0}});
    mesh.triangles.push_back({0, 4, 5});
    const std::string bytes = saved("a.stl", mesh);
    CHECK(bytes.size() == 84 + 4 * 50);
    CHECK(bytes.substr(80, 16) == bytes_of(std::uint32_t{4}) + floats_of({0, 0, -1}));
    CHECK(parse_mesh(bytes, "a.stl").triangles == expected.triangles);
    CHECK(losses.rounding == double{1.1F} - 1.1);
    CHECK(losses.unused_vertices == 2);
}

TEST_CASE_FIXTURE(Writing, "values and colours are written under their names") {
    const WriteOptions all{.values = {{"gap", gaps}, {"time", times}}, .colours = colours};
    CHECK(saved("a.csv", pair, all) ==
          "x,y,z,red,green,blue,gap,time\n1,2.5,-3,255,0,51,0.1,0.3333333333333333\n0.1,1e-07,nan,1,2,3,,2\n");
    CHECK(saved("a.xyz", pair, {.values = {{"gap", gaps}}, .numbered = true}) ==
          "# vertex x y z gap\n0 1 2.5 -3 0.1\n1 0.1 1e-07 nan nan\n");
    CHECK(saved("a.asc", pair) == "1 2.5 -3\n0.1 1e-07 nan\n");
    CHECK(saved("a.pts", expected, {.vertices_only = true}) == "4\n0 0 0\n0 1.5 0\n2.5 0 0\n0 0 -0.25\n");
    CHECK(saved("a.obj", pair, {.colours = colours, .comments = {"Hi"}}).starts_with("# Hi\nv 1 2.5 -3 1 0 0.2\n"));
    CHECK(saved("a.ply", pair, all)
              .starts_with("ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty double x\n"
                           "property double y\nproperty double z\nproperty uchar red\nproperty uchar green\n"
                           "property uchar blue\nproperty float gap\nproperty double time\nelement face 0\n"
                           "property list uchar int vertex_indices\nend_header\n" +
                           bytes_of(1.0) + bytes_of(2.5) + bytes_of(-3.0) + std::string("\xff\0\x33", 3) +
                           bytes_of(0.1F) + bytes_of(1.0 / 3) + bytes_of(0.1)));
}

TEST_CASE_FIXTURE(Writing, "what a format cannot hold is refused, and the old file stays") {
    const auto refused = [&](const std::string& name, const Mesh& mesh, const WriteOptions& options,
                             std::string_view cause) {
        const auto path = folder.write(name, "old");
        clbuf::test::check_throws<clbuf::ArgumentError>([&] { write_mesh(path, mesh, options); }, {cause});
        CHECK(clbuf::test::read_file(path) == "old");
    };
    refused("a.xyz", expected, {}, "no place for triangles");
    refused("a.stl", pair, {}, "no place for points");
    refused("a.obj", pair, {.values = {{"gap", gaps}}}, "no place for values");
    refused("a.pts", pair, {.colours = colours}, "no place for colours");
    refused("a.las", pair, {}, ".ply, .obj, .stl, .csv, .xyz, .txt, .asc or .pts");
    refused("a.ply", expected, {.values = {{"gap", gaps}}}, "2 values of 'gap' for 4 vertices");
    refused("a.ply", expected, {.colours = colours}, "2 colours");
    refused("a.csv", pair, {.values = {{"=A1", gaps}}}, "'=A1'");
    refused("a.csv", pair, {.values = {{"Z", gaps}}}, "taken");
    refused("a.ply", pair, {.comments = {"a\nend_header"}}, "control character");
    refused("a.ply", {pair.vertices, {{0, 1, 2}}}, {}, "uses vertex 2");
}
