#include "mesh_files.hpp"

using namespace clbuf::test;

namespace {

/// Works inside the folder, so that the matrix has short names.
struct BatchFiles : MeshFiles {
    BatchFiles() { std::filesystem::current_path(folder.path()); }
    BatchFiles(const BatchFiles&) = delete;
    BatchFiles& operator=(const BatchFiles&) = delete;
    ~BatchFiles() {
        std::error_code ignored;
        std::filesystem::current_path(before, ignored);
    }

    std::string matrix(std::vector<std::string> arguments, const std::vector<std::string>& environment = {}) {
        arguments.insert(arguments.begin(), {"batch", "--out", "m.csv"});
        outcome = run_clbuf(arguments, environment);
        return read_file("m.csv");
    }

    std::filesystem::path before = std::filesystem::current_path();
    Outcome outcome{};
};

} // namespace

TEST_CASE_FIXTURE(BatchFiles, "batch writes distances from rows to columns, on one device or several") {
    const std::string wanted = "mean,\"inner.obj\",\"outer.obj\",\"cloud.obj\"\n\"inner.obj\",0,2,\n"
                               "\"outer.obj\",3.4641,0,\n\"cloud.obj\",4,2,\n";
    CHECK(matrix({"inner.obj", "outer.obj", "cloud.obj", "--by", "vertices"}) == wanted);
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
    CHECK(matrix({"inner.obj", "outer.obj", "cloud.obj", "--by", "vertices"}, {"POCL_DEVICES=pthread pthread"}) ==
          wanted);
    CHECK(outcome.status == 0);
}

TEST_CASE_FIXTURE(BatchFiles, "cells go by area, and by vertices for a point cloud") {
    const std::string rows = matrix({"outer.obj", "cloud.obj", "--against", "inner.obj", "--measure", "rms"});
    // Over a face of the outer cube, the mean square is 4, and 8/9 more for each of its two axes.
    CHECK(std::stod(rows.substr(rows.find("\"outer.obj\",") + 12)) ==
          doctest::Approx(std::sqrt(4 + 16.0 / 9)).epsilon(1e-3));
    CHECK(rows.ends_with("\"cloud.obj\",4.12311\n"));
}

TEST_CASE_FIXTURE(BatchFiles, "batch measures many against one") {
    CHECK(matrix({"inner.obj", "cloud.obj", "--against", "outer.obj", "--measure", "hausdorff"}) ==
          "hausdorff,\"outer.obj\"\n\"inner.obj\",3.4641\n\"cloud.obj\",3\n");
    save("sheet.obj", shapes::flat_sheet(2, -0.3, 3));
    save("probes.obj", {.vertices = {{0, 0.4, 4}, {9, 9, 9}}});
    CHECK(matrix({"probes.obj", "--against", "sheet.obj", "--measure", "rms", "--overlap"})
              .ends_with("\"probes.obj\",1\n"));
}

TEST_CASE_FIXTURE(BatchFiles, "an unreadable file costs only its own row and column") {
    CHECK(matrix({"inner.obj", "broken.obj", "outer.obj", "--measure", "max"})
              .ends_with("\"inner.obj\",0,,2\n\"broken.obj\",,,\n\"outer.obj\",3.4641,,0\n"));
    CHECK(outcome.status == 1);
    CHECK(has(outcome.err, "broken.obj: line 2"));
}

TEST_CASE_FIXTURE(BatchFiles, "a batch that measures nothing keeps the old matrix") {
    folder.write("m.csv", "old");
    CHECK(matrix({"inner.obj", "--against", "gone.obj"}) == "old");
    CHECK(outcome.status == 1);
    CHECK(matrix({"inner.obj", "--against", "gone.obj", "--measure", "hausdorff"}) == "old");
    CHECK(matrix({"gone.obj", "--against", "inner.obj"}) == "old");
    CHECK(matrix({"inner.obj", "--measure", "mode"}) == "old");
    CHECK(outcome.status == 2);
}

TEST_CASE_FIXTURE(BatchFiles, "file names stay text in a spreadsheet") {
    save("=1+1.obj", shapes::cube());
    save("a,\"b\".obj", shapes::cube());
    CHECK(matrix({"=1+1.obj", "a,\"b\".obj"})
              .starts_with("mean,\"./=1+1.obj\",\"a,\"\"b\"\".obj\"\n\"./=1+1.obj\",0,0\n"));
}
