#include "support/files.hpp"
#include "support/process.hpp"

#include <doctest/doctest.h>

using namespace clbuf::test;

namespace {

struct Conversion {
    std::string path(const std::string& name) const { return (folder.path() / name).string(); }

    /// Checks the exit status, and a part of what is said on standard error.
    std::string run(std::vector<std::string> words, int status, const std::string& message = "") const {
        words.insert(words.begin(), "convert");
        const Outcome outcome = run_clbuf(words);
        CAPTURE(outcome.err);
        CHECK(outcome.status == status);
        CHECK((message.empty() ? outcome.err.empty() : outcome.err.find(message) != std::string::npos));
        return outcome.out;
    }

    TempFolder folder;
    std::string square = folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 2 0\nf 1 2 3\nf 1 3 4\n").string();
    std::string mirror = folder.write("m.txt", "-1 0 0 0\n0 1 0 0\n0 0 1 0.5\n0 0 0 1\n").string();
};

} // namespace

TEST_CASE_FIXTURE(Conversion, "convert moves, then rescales, then crops") {
    const std::string out =
        run({square, path("b.obj"), "--transform", mirror, "--factor", "10", "--crop", "-inf,0,5,0,10,5"}, 0);
    CHECK(read_file(path("b.obj")) == "v 0 0 5\nv -10 0 5\nv -10 10 5\nf 1 3 2\n");
    CHECK(out.find("b.obj: 3 vertices and 1 triangle\n") != std::string::npos);
}

TEST_CASE_FIXTURE(Conversion, "convert says what it leaves out") {
    const std::string rich =
        folder.write("rich.obj", "v 0 0 0 1 0 0\nv 1 0 0\nv 0 1.1 0\nv 9 9 9\nvt 0 0\nf 1 2 3\n").string();
    run({rich, path("b.xyz")}, 0, "left out: colours or weights; texture coordinates; the triangles");
    CHECK(read_file(path("b.xyz")) == "0 0 0\n1 0 0\n0 1.1 0\n9 9 9\n");
    run({rich, path("b.stl")}, 0, "1 vertex that no triangle uses");
    run({rich, path("b.stl")}, 0, "by up to 2.4e-08");
    run({folder.write("c.csv", "x,y,z,heat\n1,2,3,4\n").string(), path("c.ply")}, 0, "left out: 'heat'");
}

TEST_CASE_FIXTURE(Conversion, "a failed conversion changes no file") {
    const std::string old = folder.write("old.stl", "old").string();
    const std::string before = read_file(square) + read_file(mirror);
    run({square, path("./a.obj")}, 2, "would overwrite the input");
    run({square, mirror, "--transform", mirror}, 2, "would overwrite the input");
    run({square, path("b.las")}, 2, ".ply, .obj");
    run({square, old, "--factor", "-1"}, 2, "above 0");
    run({square, old, "--crop", "0,0,0,1,1"}, 2, "six numbers");
    run({square, old, "--crop", "0,0,2,1,1,1"}, 2, "from 2 to 1 in z");
    run({square, old, "--crop", "5,5,5,6,6,6"}, 1, "spans 0,0,0,1,2,0");
    run({square, old, "--factor", "1e308"}, 1, "too large");
    run({square, old, "--transform", square}, 1, "a.obj: line 1");
    run({folder.write("c.xyz", "1 2 3\n").string(), old}, 1, "no place for points");
    CHECK(read_file(old) == "old");
    CHECK(read_file(square) + read_file(mirror) == before);
}
