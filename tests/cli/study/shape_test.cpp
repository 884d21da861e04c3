#include "batch_files.hpp"
#include "mesh/study/scans.hpp"

#include <clbuf/mesh/read.hpp>

#include <nlohmann/json.hpp>

using namespace clbuf::test;

TEST_CASE_FIXTURE(BatchFiles, "average leaves out a broken file, and writes the rest's spread and counts") {
    save("low.obj", shapes::flat_sheet(1, 0, 0));
    save("=high,\xc3\xa9.obj", shapes::flat_sheet(2, 0, 0.0625));
    outcome = run_clbuf({"average", "broken.obj", "low.obj", "=high,\xc3\xa9.obj", "--no-align", "--out", "mean.csv",
                         "--json", "--image", "mean.png"});
    CHECK(outcome.status == 1);
    CHECK(has(outcome.err, "broken.obj: line 2"));
    const auto json = nlohmann::json::parse(outcome.out);
    CHECK(json["template"] == "low.obj");
    CHECK(json["used"] == 2);
    CHECK(json["scans"][2]["file"] == "=high,\xc3\xa9.obj");
    CHECK(json["spread"]["median"].get<double>() == doctest::Approx(0.0625 / std::sqrt(2)).epsilon(1e-4));
    CHECK(read_file("mean.csv").starts_with("vertex,x,y,z,spread,scans\n"));
    CHECK(clbuf::mesh::read_mesh("mean.csv").vertices.at(3)[2] == doctest::Approx(0.03125));
    CHECK(read_file("mean.png").starts_with("\x89PNG"));
}

TEST_CASE_FIXTURE(BatchFiles, "one scan alone is not passed off as the average of several") {
    save("hills.obj", swollen_hills(0));
    outcome = run_clbuf({"average", "hills.obj", "outer.obj", "--out", "mean.ply"});
    CHECK(outcome.status == 1);
    CHECK(has(outcome.err, "outer.obj: it did not align"));
    CHECK_FALSE(std::filesystem::exists("mean.ply"));
    CHECK(run_clbuf({"average", "hills.obj", "outer.obj", "--out", "outer.obj"}).status == 2);
}

TEST_CASE_FIXTURE(BatchFiles, "symmetry gives a plane only where there is one") {
    save("mask.obj", shapes::sheet(30, 0, shapes::mask_height));
    outcome = run_clbuf({"symmetry", "--out", "a.csv", "mask.obj", "--json", "--image", "a.png"});
    CHECK(outcome.status == 0);
    const auto json = nlohmann::json::parse(outcome.out);
    CHECK(json["outcome"] == "one_plane");
    CHECK(json["plane"]["normal"][0].get<double>() == doctest::Approx(1));
    CHECK(json["plane"]["offset"].get<double>() == doctest::Approx(0.5).epsilon(1e-3));
    CHECK(json["asymmetry"]["surface"]["overlap"]["rms"] < 0.002);
    CHECK(read_file("a.csv").starts_with("vertex,x,y,z,asymmetry,overlap\n"));
    CHECK(read_file("a.png").starts_with("\x89PNG"));

    save("hills.obj", swollen_hills(0));
    CHECK(nlohmann::json::parse(run_clbuf({"symmetry", "hills.obj", "--json"}).out)["plane"].is_null());
}

TEST_CASE_FIXTURE(BatchFiles, "an output whose name was left out does not replace the first scan") {
    const std::string points = "0,0,0\n1,0,0\n0,1,0\n";
    folder.write("m.csv", points);
    CHECK(matrix({"inner.obj", "outer.obj"}) == points);
    CHECK(outcome.status == 2);
    CHECK(has(run_clbuf({"average", "--out", "outer.obj", "inner.obj"}).err, "would overwrite a scan"));
    for (const char* name : {"mean.obj", "mean.obj", "mean.xyz", "mean.xyz", "mean.ply", "mean.ply"}) {
        CHECK(run_clbuf({"average", "--out", name, "inner.obj", "--no-align"}).status == 0);
    }
}

TEST_CASE_FIXTURE(BatchFiles, "a scan in other units is pointed out") {
    save("metres.obj", shapes::cube(0.001));
    matrix({"inner.obj", "metres.obj", "--by", "vertices"});
    CHECK(has(outcome.err, "metres.obj is 0.001 times the size of inner.obj"));
    save("large.obj", shapes::cube(1000));
    CHECK(has(run_clbuf({"average", "inner.obj", "large.obj", "--no-align", "--out", "a.ply"}).err, "--factor 0.001"));
}
