#include "support/contexts.hpp"
#include "support/files.hpp"

#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/topology.hpp>

#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

using namespace clbuf::mesh;
using clbuf::test::meshes;

TEST_CASE("every real file has its listed area and diagonal" * doctest::skip(meshes().empty())) {
    std::ifstream table(meshes() / "files.tsv");
    std::string row;
    std::getline(table, row);
    int files = 0;
    for (; std::getline(table, row); ++files) {
        std::string name;
        double listed_area = 0;
        double listed_diagonal = 0;
        std::istringstream(row) >> name >> listed_area >> listed_diagonal;
        CAPTURE(name);
        const Mesh mesh = read_mesh(meshes() / name);
        // The area of a polygon that is not flat depends on how it is cut.
        const bool has_bent_polygons = name.ends_with("quads_crlf.obj") || name.ends_with("polygons.obj");
        CHECK(area(mesh) / listed_area == doctest::Approx(1).epsilon(has_bent_polygons ? 5e-3 : 1e-5));
        CHECK(bounds(mesh).diagonal() / listed_diagonal == doctest::Approx(1).epsilon(1e-5));
    }
    CHECK(files > 30);
}

TEST_CASE("closed CAD parts are closed" * doctest::skip(meshes().empty())) {
    const Mesh part = read_mesh(meshes() / "featuretype.stl");
    CHECK(part.vertices.size() == 1722);
    CHECK(topology(clbuf::test::shared_context(), part).boundary_edges == 0);
    CHECK(topology(clbuf::test::shared_context(), read_mesh(meshes() / "formats/binary_solid_header.stl"))
              .boundary_edges == 0);
    CHECK(topology(clbuf::test::shared_context(), read_mesh(meshes() / "formats/blender_ascii_quads.ply"))
              .boundary_edges == 0);
}
