#include "mesh_files.hpp"

#include <clbuf/mesh/read.hpp>

#include <nlohmann/json.hpp>

using namespace clbuf::test;
using doctest::Approx;

namespace {

/// Two scans of one surface, and what took the first away from the second.
struct ScanFiles : MeshFiles {
    std::string save_landmarks(const std::string& name, const clbuf::mesh::Transform& place) const {
        std::ostringstream text;
        text << "label,x,y,z\n";
        for (const clbuf::mesh::Point& mark : {clbuf::mesh::Point{0, 0, 0.02}, {1, 0.03, 0}, {0.02, 1, 0.1}}) {
            const auto [x, y, z] = place(mark);
            text << "corner," << x << ',' << y << ',' << z << '\n';
        }
        return save_text(name, text.str());
    }

    std::string save_text(const std::string& name, const std::string& text) const {
        return folder.write(name, text).string();
    }

    /// Compares the two, and gives the JSON.
    nlohmann::json run(std::vector<std::string> options, int status = 0) {
        options.insert(options.begin(), {"compare", moved, fixed, "--json"});
        const Outcome outcome = run_clbuf(options);
        message = outcome.err;
        CAPTURE(message);
        REQUIRE(outcome.status == status);
        return nlohmann::json::parse(outcome.out, nullptr, false);
    }

    clbuf::mesh::Transform away = shapes::motion(150, {1, 0, 2}, {3, 0, 80});
    std::string fixed = save("fixed.obj", shapes::hills(12));
    std::string moved = save("moved.obj", transformed(shapes::hills(12), away));
    std::string message;
};

} // namespace

TEST_CASE_FIXTURE(ScanFiles, "a saved transform includes the given one, and repeats the alignment") {
    const std::string given = save_text("given.txt", "0 -1 0 5\n1 0 0 0\n0 0 1 0\n0 0 0 1\n");
    const auto aligned = run({"--align", "--transform", given, "--save-transform", path("pose.txt")});
    CHECK(aligned["alignment"]["degrees"].get<double>() == Approx(150));
    CHECK(run({"--transform", path("pose.txt")})["hausdorff"].get<double>() < 1e-5);
    CHECK(run({"--transform", path("pose.txt"), "--align", "--refine"})["hausdorff"].get<double>() < 1e-5);
    CHECK(message.empty());
}

TEST_CASE_FIXTURE(ScanFiles, "an alignment that has not converged prints its figures, advises, and fails") {
    const auto refined = run({"--align", "--refine"}, 1);
    CHECK(refined["alignment"]["converged"] == false);
    CHECK(refined["hausdorff"].get<double>() > 0.01);
    CHECK(has(message, "not converged (local_minimum)"));
    CHECK(has(message, "Leave out --refine"));
}

TEST_CASE_FIXTURE(ScanFiles, "landmarks start an alignment") {
    const std::string on_fixed = save_landmarks("fixed.csv", {});
    CHECK(run({"--align", "--landmarks", save_landmarks("moved.csv", away), on_fixed})["hausdorff"].get<double>() <
          1e-5);
    run({"--align", "--landmarks", save_text("line.csv", "0,0,0\n1,1,1\n2,2,2\n"), on_fixed}, 1);
    CHECK(has(message, "line.csv"));
    CHECK(has(message, "collinear"));
}

TEST_CASE_FIXTURE(ScanFiles, "a bad matrix, or a misused option, is named") {
    const std::string shear = save_text("shear.txt", "1 0.5 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
    run({"--transform", shear}, 1);
    CHECK(has(message, "it shears"));
    run({"--refine"}, 2);
    CHECK(has(message, "--align"));
    run({"--align", "--save-transform", fixed}, 2);
    CHECK(has(message, "overwrite"));
    run({"--align", "--save-transform", path("both.csv"), "--out", path("both.csv")}, 2);
    CHECK(has(message, "both.csv"));
}

TEST_CASE_FIXTURE(ScanFiles, "sizes that differ as units do are remarked on, and a small piece is not") {
    moved = save("inches.obj", transformed(shapes::hills(12), {.scale = 1 / 25.4}));
    run({});
    CHECK(has(message, "factor of 25.4"));
    run({"--align", "--scale"});
    CHECK(message.empty());

    fixed = save("wide.obj", transformed(shapes::flat_sheet(2, 0, 0), {.scale = 10}));
    moved = save("piece.obj", shapes::flat_sheet(2, 3, 0.001));
    run({});
    CHECK(message.empty());
}
