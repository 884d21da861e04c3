#include "mesh_files.hpp"
#include "support/system.hpp"

#include <clbuf/mesh/read.hpp>

#include <nlohmann/json.hpp>
#include <png.h>

#include <cstring>

using namespace clbuf::test;
using doctest::Approx;

namespace {

nlohmann::json compare_json(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"compare", "--json"});
    const Outcome outcome = run_clbuf(arguments);
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == 0);
    return nlohmann::json::parse(outcome.out);
}

/// How many pixels left of the legend are clearly more of the first channel than of the second.
int count_tinted(const std::string& file, std::size_t more, std::size_t less) {
    png_image image{.version = PNG_IMAGE_VERSION};
    const std::string png = read_file(file);
    REQUIRE(png_image_begin_read_from_memory(&image, png.data(), png.size()) != 0);
    image.format = PNG_FORMAT_RGB;
    std::vector<std::array<std::uint8_t, 3>> pixels(std::size_t{image.width} * image.height);
    REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
    int count = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        count += static_cast<int>(is_in_views(i, image.width) && pixels[i][more] > pixels[i][less] + 40);
    }
    return count;
}

} // namespace

TEST_CASE_FIXTURE(MeshFiles, "compare prints both directions as JSON") {
    const auto json = compare_json({inner, outer, "--signed"});
    CHECK(json["a"]["vertices"] == 8);
    CHECK(json["b"]["triangles"] == 12);
    CHECK(json["b"]["area"] == 216);
    CHECK(json["a_to_b"]["count"] == 8);
    CHECK(json["a_to_b"]["p95"].get<double>() == Approx(2));
    CHECK(json["a_to_b"]["overlap"]["signed_mean"].get<double>() == Approx(-2));
    CHECK(json["hausdorff"].get<double>() == Approx(2 * std::sqrt(3)));

    CHECK(json["hausdorff_bound"].get<double>() == Approx(2 * std::sqrt(3)).epsilon(1e-3));
    CHECK(json["a_to_b"]["surface"]["overlap"]["signed_mean"].get<double>() == Approx(-2));
    CHECK(json["b_to_a"]["surface"]["rms"].get<double>() == Approx(std::sqrt(4 + 16.0 / 9)).epsilon(1e-3));
    CHECK(json["a"]["skipped_vertices"] == 0);

    const auto with_cloud = compare_json({outer, cloud});
    CHECK(with_cloud["a_to_b"]["min"].get<double>() == Approx(std::sqrt(19)));
    CHECK(with_cloud["b_to_a"]["surface"].is_null());
    CHECK_FALSE(with_cloud["b_to_a"].contains("signed_mean"));
}

TEST_CASE_FIXTURE(MeshFiles, "the table shows the overlap only where it differs") {
    const Outcome closed = run_clbuf({"compare", inner, outer});
    CHECK(has(closed.out, "Hausdorff distance: 3.4641"));
    CHECK(closed.out.find("By area") < closed.out.find("By vertices"));
    CHECK_FALSE(has(closed.out, "overlap"));
    CHECK(closed.err.empty());
    const std::string left = save("left.obj", shapes::hills(6));
    CHECK(has(run_clbuf({"compare", left, save("right.obj", shapes::hills(6, 0.4))}).out, "overlap"));
    CHECK(compare_json({save("apart.obj", shapes::hills(6, 50)), left})["a_to_b"]["overlap"]["mean"].is_null());
}

TEST_CASE_FIXTURE(MeshFiles, "compare says how many points were missing") {
    const std::string file = folder.write("gaps.obj", "v 0 0 9\nv nan 0 0\nv 0 0 inf\n").string();
    CHECK(compare_json({file, outer})["a"]["skipped_vertices"] == 2);
    CHECK(has(run_clbuf({"compare", file, outer}).out, "1 vertices (2 more skipped"));
}

TEST_CASE_FIXTURE(MeshFiles, "compare writes each vertex in the file's order") {
    clbuf::mesh::Mesh mesh = shapes::cube();
    mesh.vertices[1] = {2.5, -1, -1};
    mesh.vertices.push_back({5385885.125, 0, 0});
    const std::string file = save("bent.obj", mesh);

    compare_json({file, outer, "--signed", "--out", path("d.csv")});
    const std::string csv = read_file(path("d.csv"));
    CHECK(csv.starts_with("vertex,x,y,z,distance,overlap\n0,-1,-1,-1,-2,1\n1,2.5,-1,-1,-0.5,1\n"));
    CHECK(csv.ends_with("\n8,5385885.125,0,0,,\n"));

    compare_json({file, outer, "--out", path("d.PLY")});
    CHECK(clbuf::mesh::read_mesh(path("d.PLY")).vertices == mesh.vertices);
    CHECK(clbuf::mesh::read_mesh(path("d.PLY")).triangles == mesh.triangles);
    const std::string ply = read_file(path("d.PLY"));
    CHECK(has(ply, "property float quality\nproperty float scalar_distance\n"));
    constexpr std::size_t record = 35;
    float second_distance = 0;
    std::memcpy(&second_distance, &ply[ply.find("end_header\n") + 11 + 2 * record - 4], 4);
    CHECK(second_distance == 0.5F);
}

TEST_CASE_FIXTURE(MeshFiles, "a signed heat map is blue inside and red outside") {
    compare_json({inner, outer, "--signed", "--image", path("in.png")});
    CHECK(count_tinted(path("in.png"), 2, 0) > 100'000);
    CHECK(count_tinted(path("in.png"), 0, 2) == 0);
    compare_json({inner, cloud, "--signed", "--image", path("out.png")});
    CHECK(count_tinted(path("out.png"), 0, 2) > 100);
    CHECK(count_tinted(path("out.png"), 2, 0) == 0);
}

TEST_CASE_FIXTURE(MeshFiles, "--align reports the transform, or fails") {
    const std::string fixed = save("fixed.obj", shapes::hills(12));
    const std::string moved =
        save("moved.obj", transformed(shapes::hills(12), shapes::motion(30, {0, 0, 1}, {0, 0, 80}, 2)));
    const auto json = compare_json({moved, fixed, "--align", "--scale", "--out", path("aligned.ply")});
    CHECK(json["alignment"]["converged"] == true);
    CHECK(json["alignment"]["degrees"].get<double>() == Approx(30));
    CHECK(json["alignment"]["matrix"][2][3].get<double>() == Approx(-40));
    CHECK(json["hausdorff"].get<double>() < 1e-5);
    CHECK(clbuf::mesh::read_mesh(path("aligned.ply")).vertices.back()[0] == Approx(1));

    const Outcome unlike = run_clbuf({"compare", inner, outer, "--align"});
    CHECK(unlike.status == 1);
    CHECK(has(unlike.err, "not converged"));
}

TEST_CASE_FIXTURE(MeshFiles, "a failed compare names the cause and leaves every file as it was") {
    const std::string kept = folder.write("kept.csv", "old").string();
    const std::string ply = folder.write("input.ply", "ply\nformat ascii 1.0\n").string();
    const auto check_fails = [](std::vector<std::string> arguments, int status, std::string_view words) {
        arguments.insert(arguments.begin(), "compare");
        const Outcome outcome = run_clbuf(arguments);
        CAPTURE(outcome.err);
        CHECK(outcome.status == status);
        CHECK(has(outcome.err, words));
        CHECK(outcome.out.empty());
    };
    check_fails({inner, broken, "--out", kept}, 1, "broken.obj: line 2");
    check_fails({path("gone.stl"), inner}, 1, "gone.stl");
    check_fails({path("x\x1b[2J.stl"), inner}, 1, "x?[2J.stl");
    check_fails({cloud, cloud, "--signed"}, 1, "no sides");
    check_fails({cloud, cloud, "--along-normals"}, 1, "point cloud");
    check_fails({inner, outer, "--out", kept, "--image", path("no/such.png")}, 1, "no/such.png");
    check_fails({inner}, 2, "B is required");
    check_fails({inner, outer, "--scale"}, 2, "--align");
    check_fails({inner, outer, "--out", path("a.txt")}, 2, ".ply or .csv");
    check_fails({inner, ply, "--out", path("./input.ply")}, 2, "overwrite");
    CHECK(read_file(kept) == "old");
}

TEST_CASE_FIXTURE(MeshFiles, "an output that is a link replaces the link's target, with its permissions" *
                                 doctest::skip(clbuf::test::on_windows)) {
    namespace fs = std::filesystem;
    const auto target = folder.write("private/real.csv", "old");
    fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(target, path("link.csv"));
    compare_json({inner, outer, "--out", path("link.csv")});
    CHECK(read_file(target).starts_with("vertex,"));
    CHECK(fs::status(target).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(std::distance(fs::directory_iterator(target.parent_path()), {}) == 1);
}
