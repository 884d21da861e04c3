// What `compare --image` and `--out` show.

#include "mesh_files.hpp"

#include <clbuf/mesh/read.hpp>

#include <png.h>

#include <algorithm>
#include <cstring>

using namespace clbuf::test;

namespace {

using Rgb = std::array<std::uint8_t, 3>;

// The unsigned scale runs from violet through teal to yellow, under any light.
bool is_violet(Rgb c) {
    return c[2] > c[0] + 15 && c[0] > c[1] + 10;
}
bool is_teal(Rgb c) {
    return c[1] > c[0] + 40 && c[2] > c[0] + 40;
}
bool is_yellow(Rgb c) {
    return c[0] > c[2] + 60 && c[1] > c[2] + 60;
}
bool is_grey(Rgb c) {
    return c[0] == c[1] && c[1] == c[2] && c[0] > 60 && c[0] < 200;
}

struct Outputs : MeshFiles {
    /// Compares two meshes, and keeps the picture and the PLY's colours.
    void draw(const clbuf::mesh::Mesh& a, const clbuf::mesh::Mesh& b, std::vector<std::string> options = {},
              const std::string& name = "a.obj") {
        options.insert(options.begin(),
                       {"compare", save(name, a), save("b.obj", b), "--image", path("i.png"), "--out", path("o.ply")});
        const Outcome outcome = run_clbuf(options);
        CAPTURE(outcome.err);
        REQUIRE(outcome.status == 0);
        const std::string png = read_file(path("i.png"));
        REQUIRE(png_image_begin_read_from_memory(&image, png.data(), png.size()) != 0);
        image.format = PNG_FORMAT_RGB;
        pixels.resize(std::size_t{image.width} * image.height);
        REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);

        const std::string ply = read_file(path("o.ply"));
        const std::size_t start = ply.find("end_header\n") + 11;
        vertex_colours.resize(a.vertices.size());
        for (std::size_t vertex = 0; vertex < a.vertices.size(); ++vertex) {
            std::memcpy(&vertex_colours[vertex], &ply[start + 35 * vertex + 24], 3);
        }
    }

    /// The share of such a colour in what the views show of the mesh.
    double share(bool (*is_wanted)(Rgb)) const {
        double wanted = 0;
        double covered = 0;
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            if (is_in_views(i, image.width) && pixels[i] != Rgb{255, 255, 255}) {
                ++covered;
                wanted += is_wanted(pixels[i]) ? 1 : 0;
            }
        }
        CHECK(covered > 300'000);
        return wanted / covered;
    }

    Rgb pixel(std::size_t x, std::size_t y) const { return pixels[y * image.width + x]; }

    /// Whether the legend has a patch of grey below the bar.
    bool names_grey() const { return is_grey(pixel(1064, 525)); }

    /// The pixels of the title.
    std::vector<Rgb> title() const { return {pixels.begin(), pixels.begin() + std::ptrdiff_t{40} * image.width}; }

    png_image image{.version = PNG_IMAGE_VERSION};
    std::vector<Rgb> pixels;
    std::vector<Rgb> vertex_colours;
};

/// A sheet at `z` that reaches beyond the unit square on every side.
clbuf::mesh::Mesh wide_sheet(std::uint32_t cells, double z) {
    clbuf::mesh::Mesh sheet = shapes::flat_sheet(cells, 0, z);
    for (auto& vertex : sheet.vertices) {
        vertex = {2 * vertex[0] - 0.5, 2 * vertex[1] - 0.5, z};
    }
    return sheet;
}

} // namespace

TEST_CASE_FIXTURE(Outputs, "a large face shows the distances across it") {
    // The face's corners lie on the other mesh, which has a pit under a fifth of it.
    clbuf::mesh::Mesh pitted = wide_sheet(80, 0);
    for (auto& [x, y, z] : pitted.vertices) {
        z = -0.1 * std::max(0.0, 0.25 - std::hypot(x - 0.5, y - 0.5));
    }
    draw(shapes::flat_sheet(1, 0, 0), pitted);
    CHECK(share(is_violet) == doctest::Approx(0.84).epsilon(0.02));
    CHECK(share(is_teal) > 0.03);
    CHECK(share(is_yellow) > 0.002);
    CHECK_FALSE(names_grey());
}

TEST_CASE_FIXTURE(Outputs, "what lies outside the overlap is neutral, and has no say in the range") {
    draw(wide_sheet(9, 0.01), shapes::flat_sheet(3, 0, 0));
    CHECK(share(is_yellow) == doctest::Approx(0.25).epsilon(0.01));
    CHECK(share(is_grey) == doctest::Approx(0.75).epsilon(0.01));
    CHECK(names_grey());
    CHECK(std::ranges::count_if(vertex_colours, is_yellow) == 16);
    CHECK(std::ranges::count_if(vertex_colours, is_grey) == 84);
}

TEST_CASE_FIXTURE(Outputs, "rounding is not drawn as a difference") {
    draw(shapes::hills(10), shapes::hills(10));
    CHECK(share(is_violet) > 0.98);
}

TEST_CASE_FIXTURE(Outputs, "large outputs keep their order, and the rows of missing vertices") {
    clbuf::mesh::Mesh sheet = shapes::flat_sheet(220, 0, 0);
    const std::string other = save("other.obj", wide_sheet(1, 0.5));
    sheet.vertices[40000][1] = std::nan("");
    const std::string file = save("sheet.obj", sheet);
    const clbuf::mesh::Mesh read = clbuf::mesh::read_mesh(file);

    REQUIRE(run_clbuf({"compare", file, other, "--out", path("o.ply")}).status == 0);
    const clbuf::mesh::Mesh copy = clbuf::mesh::read_mesh(path("o.ply"));
    CHECK((copy.triangles == read.triangles));
    REQUIRE(copy.vertices.size() == read.vertices.size());
    CHECK(std::memcmp(copy.vertices.data(), read.vertices.data(), std::span(read.vertices).size_bytes()) == 0);

    REQUIRE(run_clbuf({"compare", file, other, "--out", path("o.csv")}).status == 0);
    const std::string csv = read_file(path("o.csv"));
    CHECK(has(csv, "\n40000,nan,nan,nan,,\n"));
    std::istringstream rows(csv.substr(csv.find('\n') + 1));
    std::size_t in_order = 0;
    for (std::string row; std::getline(rows, row) && std::stoul(row) == in_order;) {
        ++in_order;
    }
    CHECK(in_order == sheet.vertices.size());
}

TEST_CASE_FIXTURE(Outputs, "spikes that cover many pixels do not widen the range") {
    clbuf::mesh::Mesh slope = shapes::sheet(30, 0, [](double x, double) { return 0.01 * x; });
    for (const std::size_t vertex : {200, 410, 640, 780}) {
        slope.vertices[vertex][2] = 1e4;
    }
    draw(slope, wide_sheet(2, 0));
    CHECK(share(is_violet) < 0.3);
}

TEST_CASE_FIXTURE(Outputs, "a stray changes neither the framing nor the range") {
    // The stray is over the middle of the other mesh, so it is part of the overlap.
    for (const bool is_cloud : {false, true}) {
        clbuf::mesh::Mesh slope = shapes::sheet(60, 0, [](double x, double) { return 0.01 * x; });
        slope.triangles.resize(is_cloud ? 0 : slope.triangles.size());
        draw(slope, wide_sheet(2, 0));
        const double violet = share(is_violet);
        const std::vector<Rgb> clean_colours = vertex_colours;

        const auto first = static_cast<std::uint32_t>(slope.vertices.size());
        slope.vertices.insert(slope.vertices.end(), {{0.5, 0.5, 500}, {0.6, 0.5, 500}, {0.5, 0.6, 500}});
        if (!is_cloud) {
            slope.triangles.push_back({first, first + 1, first + 2});
        }
        draw(slope, wide_sheet(2, 0));
        CHECK(violet < 0.3);
        CHECK(share(is_violet) == violet);
        CHECK(std::equal(clean_colours.begin(), clean_colours.end(), vertex_colours.begin()));
    }
}

TEST_CASE_FIXTURE(Outputs, "--range fixes the colours, and the histogram lies beside them") {
    draw(shapes::flat_sheet(2, 0, 0.5), wide_sheet(1, 0), {"--range", "1"});
    CHECK(share(is_teal) > 0.98);
    CHECK(std::ranges::all_of(vertex_colours, is_teal));
    const Rgb white{255, 255, 255};
    CHECK(pixel(1060, 290) != white);
    CHECK(pixel(1130, 200) == white);
}

TEST_CASE_FIXTURE(Outputs, "a picture names its files, in any script") {
    const auto title_for = [&](const std::string& name) {
        draw(shapes::flat_sheet(1, 0, 1), wide_sheet(1, 0), {}, name);
        return title();
    };
    const std::vector<Rgb> composed = title_for("\u00e4\u5934.obj");
    CHECK((title_for("a\u0308\u5934.obj") == composed));
    CHECK((title_for("\u00e4\u9aa8.obj") != composed));
    // A long name loses its middle, and stays within the margin.
    const std::vector<Rgb> longest = title_for(std::string(200, 'W') + ".obj");
    for (std::size_t row = 1; row <= 40; ++row) {
        CHECK(longest[row * image.width - 10] == Rgb{255, 255, 255});
    }
}

TEST_CASE_FIXTURE(Outputs, "an open scan is seen from its front, and a cloud hides what lies behind it") {
    // A dome that faces along -x, with a patch inside it that is far from the other mesh.
    const auto turned = [](const clbuf::mesh::Mesh& mesh) {
        return transformed(mesh, shapes::motion(-90, {0, 1, 0}, {}));
    };
    const auto height = [](double x, double y) { return -0.8 * (std::pow(x - 0.5, 2) + std::pow(y - 0.5, 2)); };
    const clbuf::mesh::Mesh dome = turned(shapes::sheet(60, 0, height));
    const clbuf::mesh::Mesh patch =
        turned(transformed(shapes::flat_sheet(9, 0, 0), {.translation = {0.4, 0.4, -0.15}, .scale = 0.2}));
    clbuf::mesh::Mesh scan = shapes::joined({dome, patch});
    for (const bool is_cloud : {false, true}) {
        scan.triangles.resize(is_cloud ? 0 : scan.triangles.size());
        draw(scan, dome, {"--range", "0.1"});
        for (std::size_t x = 200; x < 320; ++x) {
            REQUIRE(is_violet(pixel(x, 300)));
            REQUIRE(is_violet(pixel(x + 520, 300)));
        }
        CHECK_FALSE(is_violet(vertex_colours.back()));
        // The light falls on it unevenly.
        CHECK(pixel(120, 300) != pixel(360, 300));
    }
}
