#include "arrays.hpp"
#include "kernel/counts.hpp"
#include "kernel/png.hpp"
#include "outcomes.hpp"
#include "support/files.hpp"

#include <png.h>

using clbuf::test::bytes_of;
using clbuf::test::check_outcome;
using clbuf::test::npy;
using clbuf::test::read_file;
using clbuf::test::run_kernel_line;
using clbuf::test::TempFolder;
using Samples = std::vector<std::uint8_t>;

namespace {

/// Encodes with libpng's simplified interface, which the command does not use.
std::string png_of(png_uint_32 width, png_uint_32 format, const Samples& samples, const Samples& palette = {}) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = width,
                    .height = 1,
                    .format = format,
                    .colormap_entries = static_cast<png_uint_32>(palette.size() / 3)};
    png_alloc_size_t size = 4096;
    std::string file(size, '\0');
    REQUIRE(png_image_write_to_memory(&image, file.data(), &size, 0, samples.data(), 0, palette.data()) != 0);
    return file.substr(0, size);
}

} // namespace

TEST_CASE("counts are worked out by the usual rules, and division rounds up") {
    const auto value = [](std::string_view text) {
        return clbuf::cli::evaluate_count(text, [](std::string_view word) -> std::size_t {
            return word == "size:e" ? 10 : static_cast<std::size_t>(std::stod(std::string(word)));
        });
    };
    CHECK(value("(size:e+2)*3-1") == 35);
    CHECK(value("1 + size:e / 4") == 4);
    CHECK(value("1e+03+1") == 1001);
    for (const char* wrong : {"", "1-2", "1/0", "(1", "1)", "2*", "1e19*2", "1e19+1e19"}) {
        CHECK_THROWS_AS(value(wrong), clbuf::cli::UsageError);
    }
}

TEST_CASE("a PNG gives its stored samples, whatever its kind") {
    using clbuf::cli::parse_png;
    CHECK(parse_png(png_of(2, PNG_FORMAT_GRAY, {1, 2}), 99).type_name() == "uint8[1, 2]");
    CHECK(parse_png(png_of(1, PNG_FORMAT_GA, {200, 9}), 99).bytes == bytes_of(Samples{200, 200, 200, 9}));
    CHECK(parse_png(png_of(2, PNG_FORMAT_RGB_COLORMAP, {1, 0}, {1, 2, 3, 4, 5, 6}), 99).bytes ==
          bytes_of(Samples{4, 5, 6, 1, 2, 3}));
    const std::vector<std::uint16_t> deep{0x1234, 0xfedc};
    const std::string linear = png_of(2, PNG_FORMAT_LINEAR_Y, {0x34, 0x12, 0xdc, 0xfe});
    CHECK(parse_png(linear, 99).bytes == bytes_of(deep));
    CHECK(parse_png(clbuf::cli::to_png(parse_png(linear, 99)), 99).bytes == bytes_of(deep));
    CHECK_THROWS_WITH(parse_png(linear, 3), doctest::Contains("exceed"));
    CHECK_THROWS_WITH(parse_png(linear.substr(0, 40), 99), doctest::Contains("ends too soon"));
    CHECK_THROWS_WITH(parse_png("P6 1 1 255 abc", 99), doctest::Contains("Not a PNG"));
}

TEST_CASE("images come from .npy and PNG files, in the format that the kernel's calls need") {
    const TempFolder folder;
    const auto file = folder.write("images.cl", R"(
        float4 fetch(read_only image2d_t from, sampler_t by, float2 at) { return read_imagef(from, by, at); }
        kernel void shift(read_only image2d_t in, sampler_t by, write_only image2d_t out) {
            // Not read_imageui(in, ...).
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(out, at, read_imagef(in, by, convert_float2(at) + (float2)(1, 0.5f)));
        }
        kernel void last(read_only image3d_t in, global uint4* out) { *out = read_imageui(in, (int4)(0, 0, 1, 0)); }
        kernel void unclear(read_only image2d_t in, sampler_t by, global float4* out) { *out = fetch(in, by, 0); })");
    const auto run = [&](const std::string& line) {
        return run_kernel_line(file, line + " --repeat 0", folder.path());
    };
    folder.write("in.png", png_of(2, PNG_FORMAT_RGB, {0, 100, 200, 20, 200, 100}));
    folder.write("pairs.npy", npy<std::uint16_t>("'<u2'", "(2, 1, 1, 2)", {1, 2, 300, 400}));
    const std::string shift = "shift --global width:in,height:in out=like:in ";

    check_outcome(run(shift + "in=image:@in.png by=sampler:linear --out out=@out.png"), 0, {"out: uint8[1, 2, 3]"});
    CHECK(clbuf::cli::parse_png(read_file(folder.path() / "out.png"), 99).bytes ==
          bytes_of(Samples{10, 150, 150, 20, 200, 100}));
    check_outcome(run(shift + "in=image:iota:1x3 by=sampler:nearest,border --out out=@no.png"), 1,
                  {"float32[1, 3]", "[1, 2, 0]", "from 0 to 1, but one is 2"});
    check_outcome(run("last --global 1 in=image:@pairs.npy out=zeros:1"), 0, {"[300, 400, 0, 1]"});
    check_outcome(run("last --global 1 in=image:float:zeros:2x1x1 out=zeros:1"), 1, {"as unsigned integers"});
    const std::string unclear = "unclear --global 1 by=sampler:nearest out=zeros:1 in=image:";
    check_outcome(run(unclear + "@in.png"), 2, {"image:normalized:"});
    check_outcome(run(unclear + "normalized:@in.png"), 0, {"[0, 0.392156", ", 1]"});
    check_outcome(run(shift + "in=image:@in.png by=sampler:cubic"), 2, {"sampler:nearest or sampler:linear"});
    check_outcome(run(shift + "in=image:@in.png by=sampler:linear --out out=@in.png"), 2, {"also reads"});
}

#ifdef CLBUF_HAS_MESH
TEST_CASE("a mesh gives its normals, its tree and its rings, also across a seam") {
    const TempFolder folder;
    // An octahedron that is wound inside out, and whose top is stored twice.
    folder.write("m.obj", "v 11 0 0\nv 10 1 0\nv 9 0 0\nv 10 -1 0\nv 10 0 -1\nv 10 0 1\nv 10 0 1\n"
                          "f 2 1 6\nf 3 2 6\nf 4 3 7\nf 1 4 7\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
    const auto file = folder.write("mesh.cl", R"(#include "mesh/bvh/traverse.cl"
        kernel void probe(global const float* tree, global const float* points, global const float* normals,
                          global const uint* starts, global const uint* ring, global const uchar* open, global float* out) {
            const uint i = get_global_id(0);
            float3 sum = 0;
            for (uint k = starts[i]; k < starts[i + 1]; ++k) sum += vload3(ring[k], points);
            const float3 outside = vload3(i, points) + 2 * vload3(i, normals);
            vstore3((float3)(bvh_closest_point(tree, outside, INFINITY).distance, sum.x, open[i]), i, out);
        })");
    std::vector<float> expected;
    for (int vertex = 0; vertex < 7; ++vertex) {
        expected.insert(expected.end(), {2, 40, 0});
    }
    folder.write("right.npy", npy<float>("'<f4'", "(7, 3)", expected));
    check_outcome(
        run_kernel_line(file,
                        "probe --global count:points tree=bvh:@m.obj points=vertices:@m.obj normals=normals:@m.obj "
                        "starts=ring_starts:@m.obj ring=ring_vertices:@m.obj open=boundary:@m.obj out=like:points "
                        "--expect out=@right.npy",
                        folder.path()),
        0, {"out matches"});
}
#endif
