#include "mesh_files.hpp"

#include <algorithm>

using namespace clbuf::test;

TEST_CASE_FIXTURE(MeshFiles, "curvature reports a ball's, and writes them for each vertex") {
    clbuf::mesh::Mesh ball = transformed(shapes::ball(12), {.scale = 4});
    ball.vertices.push_back({9, 9, 9});
    const std::string file = save("ball.obj", ball);
    const Outcome outcome =
        run_clbuf({"curvature", file, "--radius", "2.5", "--out", path("k.csv"), "--image", path("k.png")});
    CAPTURE(outcome.out + outcome.err);
    REQUIRE(outcome.status == 0);
    CHECK(has(outcome.out, "1 without a value"));
    CHECK(has(outcome.out, "Radius: 2.5\n"));
    CHECK(has(outcome.out, "gaussian         0.0625       0.0625"));
    CHECK(read_file(path("k.png")).starts_with("\x89PNG"));

    std::string table = read_file(path("k.csv"));
    CHECK(table.starts_with("vertex,x,y,z,mean,gaussian,k1,k2,d1x,d1y,d1z,d2x,d2y,d2z\n"));
    CHECK(table.ends_with(",9,9,9,,,,,,,,,,\n"));
    std::ranges::replace(table, ',', ' ');
    std::istringstream row(table.substr(table.find('\n')));
    for (const double wanted : {0.0, 0.0, 0.0, 4.0, 0.25, 0.0625, 0.25, 0.25}) {
        double value = -1;
        row >> value;
        CHECK(value == doctest::Approx(wanted));
    }

    ball.triangles.clear();
    CHECK(has(run_clbuf({"curvature", save("points.obj", ball), "--out", path("k.ply")}).out, "(automatic)"));
    CHECK(has(read_file(path("k.ply")), "scalar_k2"));
}

TEST_CASE_FIXTURE(MeshFiles, "curvature refuses what it cannot measure, and writes nothing") {
    const auto refuses = [&](std::vector<std::string> words, int status, std::string_view cause) {
        words.insert(words.begin(), {"curvature", "--out", path("k.csv")});
        const Outcome outcome = run_clbuf(words);
        CAPTURE(outcome.err);
        CHECK(outcome.status == status);
        CHECK(has(outcome.err, cause));
        CHECK(!std::filesystem::exists(path("k.csv")));
    };
    refuses({inner}, 1, "inner.obj: curvature needs at least 16");
    refuses({broken}, 1, "broken.obj");
    refuses({inner, "--radius", "0"}, 2, "--radius is 0");
    refuses({inner, "--image", path("k.jpg")}, 2, ".png");
}
