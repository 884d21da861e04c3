#include "samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>

using namespace clbuf::mesh;
using namespace clbuf::test::tetrahedron;

namespace {

constexpr bool has_assimp = CLBUF_HAS_ASSIMP != 0;

/// One triangle in a file of its own, used twice under a shifted root. The second use is mirrored.
const std::string two_instances = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
  "nodes": [{"translation": [0, 0, 10], "children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "scale": [-2, 1, 1]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]})";

const std::string square_in_inches = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit name="inch" meter="0.0254"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="f" count="12">0 0 0 1 0 0 1 1 0 0 1 0</float_array>
<technique_common><accessor source="#f" count="4" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="2"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2 0 2 3</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">
<node id="n"><translate>0 0 5</translate><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";

} // namespace

TEST_CASE("a scene's instances are placed, and a mirrored one keeps its outside" * doctest::skip(!has_assimp)) {
    const clbuf::test::TempFolder folder;
    folder.write("a.bin", floats_of({1, 0, 0}) + floats_of({2, 0, 0}) + floats_of({1, 1, 0}));
    const Mesh mesh = read_mesh(folder.write("a.gltf", two_instances));
    CHECK(mesh.vertices ==
          std::vector<Point>{{1, 0, 10}, {2, 0, 10}, {1, 1, 10}, {-2, 0, 10}, {-4, 0, 10}, {-2, 1, 10}});
    CHECK(mesh.triangles == std::vector<Triangle>{{0, 1, 2}, {3, 5, 4}});
    clbuf::test::check_throws<clbuf::ArgumentError>(
        [&] { read_mesh(folder.write("far.gltf", replaced(two_instances, "10]", "5412345.678]"))); },
        {"far.gltf", "single precision"});
    clbuf::test::check_throws<clbuf::ArgumentError>([&] { parse_mesh(two_instances.substr(0, 99), "cut.gltf"); },
                                                    {"cut.gltf", "Assimp"});
}

TEST_CASE("a GLB may hold its data in its JSON" * doctest::skip(!has_assimp)) {
    std::string json = replaced(two_instances, "a.bin", "data:application/octet-stream;base64," + std::string(48, 'A'));
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto size = static_cast<std::uint32_t>(json.size());
    const std::string glb = "glTF" + bytes_of(2) + bytes_of(size + 20) + bytes_of(size) + "JSON" + json;
    CHECK(parse_mesh(glb, "a.glb").vertices == std::vector<Point>(6, {0, 0, 10}));
}

TEST_CASE("a scene keeps its units and axes, and its corners are joined" * doctest::skip(!has_assimp)) {
    const Mesh mesh = parse_mesh(square_in_inches, "a.DAE");
    CHECK(mesh.vertices == std::vector<Point>{{0, 0, 5}, {1, 0, 5}, {1, 1, 5}, {0, 1, 5}});
    CHECK(mesh.triangles == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}});
}

TEST_CASE("without Assimp, a scene's error names the package" * doctest::skip(has_assimp)) {
    clbuf::test::check_throws<clbuf::ArgumentError>([] { parse_mesh(two_instances, "a.gltf"); }, {"libassimp-dev"});
}
