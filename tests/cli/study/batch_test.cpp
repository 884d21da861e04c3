#include "batch_files.hpp"
#include "support/system.hpp"

#include <png.h>

using namespace clbuf::test;

TEST_CASE_FIXTURE(BatchFiles, "batch writes distances from rows to columns, on one device or several") {
    const std::string wanted = "mean,\"inner.obj\",\"outer.obj\",\"cloud.obj\"\n\"inner.obj\",0,2,4.25639\n"
                               "\"outer.obj\",3.4641,0,5.5248\n\"cloud.obj\",4,2,0\n";
    const auto rows = [&](const std::vector<std::string>& environment) {
        std::string text = matrix({"inner.obj", "outer.obj", "cloud.obj", "--by", "vertices"}, environment);
        // This cell lies halfway between two values of its last digit, and devices round it either way.
        return text.erase(text.find("5.5248") + 6, 1);
    };
    CHECK(rows({}) == wanted);
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
    CHECK(rows({"POCL_DEVICES=pthread pthread"}) == wanted);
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
          "hausdorff,\"outer.obj\"\n\"inner.obj\",3.4641\n\"cloud.obj\",8.18535\n");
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

// Windows allows no quote in a file's name.
TEST_CASE_FIXTURE(BatchFiles, "file names stay text in a spreadsheet" * doctest::skip(clbuf::test::on_windows)) {
    save("=1+1.obj", shapes::cube());
    save("a,\"b\".obj", shapes::cube());
    CHECK(matrix({"=1+1.obj", "a,\"b\".obj"})
              .starts_with("mean,\"./=1+1.obj\",\"a,\"\"b\"\".obj\"\n\"./=1+1.obj\",0,0\n"));
}

TEST_CASE_FIXTURE(BatchFiles, "cells can be the median or the 95th percentile") {
    clbuf::mesh::Mesh probes;
    for (int height = 0; height <= 20; ++height) {
        probes.vertices.push_back({0, 0, 1.0 + height * height});
    }
    save("probes.obj", probes);
    CHECK(matrix({"probes.obj", "--against", "inner.obj", "--measure", "median"}).ends_with(",100\n"));
    CHECK(matrix({"probes.obj", "--against", "inner.obj", "--measure", "p95"}).ends_with(",361\n"));
}

TEST_CASE_FIXTURE(BatchFiles, "against one file, the others are ranked and the matrix keeps their order") {
    save("middle.obj", shapes::cube(2));
    CHECK(matrix({"inner.obj", "broken.obj", "middle.obj", "--against", "outer.obj", "--image", "m.png"}) ==
          "mean,\"outer.obj\"\n\"inner.obj\",2\n\"broken.obj\",\n\"middle.obj\",1\n");
    CHECK(outcome.out.ends_with("    1             1  middle.obj\n    2             2  inner.obj\n"
                                "    -             -  broken.obj\n"));
    CHECK(read_file("m.png").starts_with("\x89PNG"));
}

TEST_CASE_FIXTURE(BatchFiles, "the picture puts similar files together") {
    std::vector<std::string> arguments{"--by", "vertices", "--image", "m.png"};
    for (const double size : {1.0, 5.0, 1.01, 5.01}) {
        arguments.push_back(save(std::to_string(size) + ".obj", shapes::cube(size)));
    }
    matrix(arguments);
    const std::string bytes = read_file("m.png");
    png_image image{.version = PNG_IMAGE_VERSION};
    REQUIRE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) != 0);
    image.format = PNG_FORMAT_GRAY;
    std::vector<std::uint8_t> pixels(PNG_IMAGE_SIZE(image));
    REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
    for (std::size_t row = 0; row < 4; ++row) {
        for (std::size_t column = 0; column < 4; ++column) {
            const bool is_dark = pixels[(120 + 112 * row) * image.width + 266 + 112 * column] < 90;
            CHECK(is_dark == (row / 2 == column / 2));
        }
    }
}

TEST_CASE_FIXTURE(BatchFiles, "scans that lie apart are pointed out, and measured by their shapes once aligned") {
    const clbuf::mesh::Transform motion = shapes::motion(20, {1, 2, 3}, {5, 0, -2});
    save("a.obj", swollen_hills(0));
    save("b.obj", transformed(swollen_hills(0), motion));
    save("ball.obj", shapes::ball(8));
    matrix({"a.obj", "b.obj"});
    CHECK(outcome.status == 0);
    CHECK(has(outcome.err, "1 of 1 pairs lie apart"));

    // The first file is broken, so the second is the reference.
    folder.write("poses/ball.obj.matrix.txt", "stale");
    const std::string rows =
        matrix({"broken.obj", "a.obj", "b.obj", "ball.obj", "--align", "--save-transforms", "poses"});
    CHECK(outcome.status == 1);
    CHECK(std::stod(rows.substr(rows.find("\n\"b.obj\",,") + 10)) < 1e-5);
    CHECK(rows.ends_with(",\n\"ball.obj\",,,,\n"));
    CHECK(has(outcome.err, "ball.obj: it did not align"));
    CHECK_FALSE(has(outcome.err, "apart"));
    CHECK(has(outcome.out, "converged          20.00"));
    CHECK((clbuf::mesh::read_transform("poses/b.obj.matrix.txt") * motion).degrees() < 0.01);
    CHECK_FALSE(std::filesystem::exists("poses/ball.obj.matrix.txt"));

    CHECK(matrix({"b.obj", "--align", "--reference", "a.obj"}) == "mean,\"b.obj\"\n\"b.obj\",0\n");
    CHECK(has(outcome.out, "converged          20.00"));
    matrix({"b.obj", "--align", "--reference", "broken.obj"});
    CHECK(outcome.status == 1);
    CHECK(has(outcome.err, "nothing can be aligned to the reference: broken.obj: line 2"));
}
