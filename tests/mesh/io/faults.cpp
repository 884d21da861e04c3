#include "samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>

using namespace clbuf::mesh;
using namespace clbuf::test::tetrahedron;
using clbuf::ArgumentError;
using clbuf::test::check_throws;

namespace {

void check_refused(const std::string& bytes, const std::string& name, std::initializer_list<std::string_view> words) {
    CAPTURE(bytes);
    check_throws<ArgumentError>([&] { parse_mesh(bytes, name); }, words);
}

} // namespace

TEST_CASE("a path that is no mesh file is named") {
    const clbuf::test::TempFolder folder;
    check_throws<ArgumentError>([&] { read_mesh(folder.path() / "gone.obj"); }, {"gone.obj", "cannot read"});
    check_throws<ArgumentError>([&] { read_mesh(folder.path()); }, {"cannot read"});
    check_throws<ArgumentError>([&] { read_mesh(folder.write("a.e57", obj)); },
                                {"a.e57", ".obj, .ply", ".las", ".fbx"});
    check_throws<ArgumentError>([&] { read_mesh(folder.write("a.stl", "")); }, {"a.stl", "empty"});
    check_refused("# nothing\n", "a.obj", {"a.obj", "no vertices"});
    check_refused(obj, "a.ply", {"line 1", "expected 'ply'"});
    check_refused("\xff\xfev", "a.obj", {"offset 2", "UTF-16"});
}

TEST_CASE("a bad number is named with its line") {
    for (const std::string line_end : {"\n", "\r\n", "\r"}) {
        check_refused(replaced(replaced(obj, "2.5", "2.5x"), "\n", line_end), "a.obj", {"a.obj: line 3", "'2.5x'"});
    }
    check_refused("v 1e999 0 0", "a.obj", {"'1e999'"});
    check_refused("v 0 0 1.#5", "a.obj", {"'1.#5'"});
    check_refused("v 0 0 nano", "a.obj", {"'nano'"});
    check_refused("v 1,2,3", "a.obj", {"'1,2,3'"});
    check_refused("v 1, 2, 3", "a.obj", {"'1,'"});
    check_refused("v 1,234 0 0", "a.obj", {"'1,234'", "decimal comma"});
    check_refused("v 0 \x1b[2J 0", "a.obj", {"'\\x1b[2J'"});
}

TEST_CASE("an index out of range is named with its line") {
    check_refused(obj + "f 1 2 5\nf 1 2 3\n", "a.obj", {"line 9", "index 5", "4 vertices"});
    check_refused(obj + "f 1 2 4294967297\n", "a.obj", {"line 9", "4294967297"});
    check_refused(obj + "f 0 1 2\n", "a.obj", {"line 9", "from 1"});
    check_refused(obj + "f -5 1 2\n", "a.obj", {"line 9", "index -5"});
    check_refused(replaced(off, "3 1 3 2", "3 1 4 2"), "a.off", {"line 10", "index 4"});
    check_refused(replaced(ply, "3 1 3 2", "3 1 -1 2"), "a.ply", {"line 17", "index -1"});
}

TEST_CASE("a file cut anywhere is refused") {
    const std::pair<std::string, std::string> files[] = {{"a.ply", ply.substr(0, ply.size() - 1)},
                                                         {"a.off", off.substr(0, off.size() - 1)},
                                                         {"a.stl", stl.substr(0, stl.size() - 6)},
                                                         {"a.ply", binary_ply(std::endian::big)},
                                                         {"a.stl", binary_stl("solid part")}};
    for (const auto& [name, bytes] : files) {
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            check_refused(bytes.substr(0, size), name, {name});
        }
    }
    check_refused(obj + "f 1 2", "a.obj", {"line 9", "3 corners"});
    check_refused(obj + "v 1 2", "a.obj", {"line 9", "the file ends"});
}

TEST_CASE("a header that disagrees with the data is refused before anything is allocated") {
    check_refused(replaced(ply, "vertex 4", "vertex 4000000000000"), "a.ply", {"4000000000000", "truncated"});
    check_refused(replaced(binary_ply(std::endian::big), "face 4", "face 4000000000000"), "a.ply",
                  {"offset", "truncated"});
    check_refused(replaced(ply, "3 1 3 2", "999999999999 1 3 2"), "a.ply", {"line 17", "999999999999"});
    check_refused(replaced(off, "4 4 6", "4000000000000 4 6"), "a.off", {"line 2", "truncated"});
    check_refused(binary_stl("").replace(80, 4, "\xff\xff\xff\xff"), "a.stl", {"4294967295 triangles", "truncated"});

    check_refused(replaced(ply, "face 4", "face 3"), "a.ply", {"line 17", "more data"});
    check_refused(replaced(off, "4 4 6", "4 3 6"), "a.off", {"line 10", "more data"});
    check_refused(replaced(binary_ply(std::endian::big), "face 4", "face 3"), "a.ply", {"13 bytes more"});
    check_refused(binary_stl("").replace(80, 1, "\3"), "a.stl", {"3 triangles", "holds more"});
    check_refused(replaced(ply, "0 1.5 0", "0 1.5"), "a.ply", {"line 12", "do not match"});
    // A row may go on past its properties, but two records on one line still leave the file short of one.
    check_refused(replaced(ply, "3 0 1 2\n", "3 0 1 2 "), "a.ply", {"the file ends"});
    check_refused(binary_stl("").replace(80, 1, 1, '\0') + "cut", "a.stl", {"0 triangles", "holds more"});
}

TEST_CASE("what cannot be read as a surface is not passed over") {
    check_refused(replaced(obj, "v 2.5", "v2.5"), "a.obj", {"line 3", "'v2.5'"});
    check_refused(obj + "4\n", "a.obj", {"line 9", "OBJ statement"});
    check_refused(obj + "surf 0 1 0 1 1 2 3 4\n", "a.obj", {"line 9", "free-form"});
    check_refused("4" + off, "a.off", {"three-dimensional"});
    check_refused("OFF BINARY\n", "a.off", {"binary"});
    check_refused(replaced(ply, "float z", "float w"), "a.ply", {"property 'z'"});
    check_refused(replaced(ply, "vertex_indices", "corners"), "a.ply", {"'vertex_indices'"});
    check_refused(replaced(ply, "float z", "real z"), "a.ply", {"line 6", "'real'"});
    check_refused(replaced(stl, "vertex 2.5 0 0\n", ""), "a.stl", {"line 6", "expected 'vertex'"});
}
