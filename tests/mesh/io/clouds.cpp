// PCD, LAS and .npy.

#include "samples.hpp"
#include "support/errors.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>

#include <cmath>

using namespace clbuf::mesh;
using namespace clbuf::test::tetrahedron;

namespace {

void check_cloud_refused(const std::string& bytes, const std::string& name, std::string_view cause) {
    clbuf::test::check_throws<clbuf::ArgumentError>([&] { parse_mesh(bytes, name); }, {name, cause});
}

/// An organised cloud of 2 by 2, whose third point is missing.
std::string sample_pcd(const std::string& encoding) {
    std::string text = "# .PCD v0.7\nVERSION 0.7\nFIELDS rgb z _ x y\nSIZE 4 2 1 8 4\nTYPE U I U F F\nCOUNT 1 1 3 1 1\n"
                       "WIDTH 2\nHEIGHT 2\nVIEWPOINT 9 9 9 1 0 0 0\nPOINTS 4\nDATA " +
                       encoding + "\n";
    if (encoding == "ascii") {
        return text + "7 -1 0 0 0 512345.678 0.5\n7 -1 0 0 0 1 0.5\n7 -1 0 0 0 nan 0.5\n7 -1 0 0 0 3 0.5\n";
    }
    std::string xs;
    for (const double x : {512345.678, 1.0, std::nan(""), 3.0}) {
        xs += bytes_of(x);
        text += encoding == "binary" ? "rgba" + bytes_of(std::int16_t{-1}) + "pad" + bytes_of(x) + bytes_of(0.5F) : "";
    }
    // One byte repeats for all of rgb and z. Then come x as it is, and one y that repeats.
    const std::string packed = std::string("\0\xff\xe0\x0e\0\x1f", 6) + xs + "\3" + bytes_of(0.5F) + "\xe0\3\3";
    return encoding == "binary"
               ? text
               : text + bytes_of(static_cast<std::uint32_t>(packed.size())) + bytes_of(std::uint32_t{72}) + packed;
}

/// Point i is stored as (i, -i, 2 i), and the second is withheld.
std::string sample_las(char minor, char format, std::uint16_t record_size, std::uint32_t count = 3) {
    std::string bytes((minor < 3 ? 227 : minor == 3 ? 235 : 375) + 60, '\0');
    const auto put = [&](std::size_t offset, const std::string& field) { bytes.replace(offset, field.size(), field); };
    put(0, "LASF");
    put(24, {1, minor});
    put(96, bytes_of(static_cast<std::uint32_t>(bytes.size())));
    put(104, format + bytes_of(record_size));
    put(minor == 4 ? 247 : 107, bytes_of(count));
    put(131,
        bytes_of(0.001) + bytes_of(0.01) + bytes_of(0.25) + bytes_of(512000.0) + bytes_of(5412000.0) + bytes_of(-1.0));
    for (int i = 0; i < static_cast<int>(count); ++i) {
        const char withheld = format < 6 ? '\x80' : '\4';
        std::string record = bytes_of(i) + bytes_of(-i) + bytes_of(2 * i);
        record.resize(record_size, static_cast<char>(~withheld));
        record[15] = i == 1 ? withheld : record[15];
        bytes += record;
    }
    if (minor == 4) {
        put(235, bytes_of(std::uint64_t{bytes.size()}) + bytes_of(std::uint32_t{1}));
        bytes += std::string(70, 'e');
    }
    return bytes;
}

std::string sample_npy(const std::string& type, const std::string& order, const std::string& shape) {
    const std::string header = "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
    std::string bytes = std::string("\x93NUMPY\1\0", 8) + bytes_of(static_cast<std::uint16_t>(header.size())) + header;
    for (int i = 0; i < 12; ++i) {
        bytes += type == "<f8" ? bytes_of(static_cast<double>(i)) : bytes_of(static_cast<float>(i));
    }
    return bytes;
}

} // namespace

TEST_CASE("a PCD gives the same points in each encoding") {
    for (const std::string encoding : {"ascii", "binary", "binary_compressed"}) {
        CAPTURE(encoding);
        const std::string bytes = sample_pcd(encoding);
        const Mesh cloud = parse_mesh(bytes + (encoding == "ascii" ? "" : std::string(100, '\0')), "a.pcd");
        REQUIRE(cloud.vertices.size() == 4);
        CHECK(cloud.vertices[0] == Point{512345.678, 0.5, -1});
        CHECK(std::isnan(cloud.vertices[2][1]));
        CHECK(cloud.vertices[3] == Point{3, 0.5, -1});
        for (std::size_t size = 0; size + 3 < bytes.size(); ++size) {
            check_cloud_refused(bytes.substr(0, size), "a.pcd", "");
        }
        check_cloud_refused(replaced(replaced(bytes, "POINTS 4", "POINTS 2"), "HEIGHT 2", "HEIGHT 1"), "a.pcd",
                            "header");
        check_cloud_refused(replaced(bytes, "POINTS 4", "POINTS 5"), "a.pcd", "grid of 2 by 2");
        check_cloud_refused(replaced(bytes, "x y", "x w"), "a.pcd", "field 'y'");
    }
    check_cloud_refused(replaced(sample_pcd("binary_compressed"), "\xe0\3\3", "\xff\3\3"), "a.pcd", "damaged");
}

TEST_CASE("a LAS of any version is scaled in double precision") {
    constexpr std::tuple<char, char, std::uint16_t> kinds[] = {{0, 0, 20}, {1, 1, 28}, {2, 3, 37}, {3, 5, 63},
                                                               {4, 1, 28}, {4, 6, 30}, {4, 10, 67}};
    for (const auto& [minor, format, size] : kinds) {
        const Mesh cloud = parse_mesh(sample_las(minor, format, size), "a.las");
        REQUIRE(cloud.vertices.size() == 3);
        CHECK(cloud.vertices[2] == Point{512000.002, 5411999.98, 0});
        CHECK(std::isnan(cloud.vertices[1][2]) == (minor > 0));
    }
    const std::string las = sample_las(2, 0, 20);
    for (std::size_t size = 0; size < las.size(); ++size) {
        check_cloud_refused(las.substr(0, size), "a.las", "");
    }
    check_cloud_refused(std::string(las).replace(107, 1, "\2"), "a.las", "20 bytes more than the 2 points");
    check_cloud_refused(std::string(las).replace(104, 1, "\x80"), "a.las", "laszip");
    check_cloud_refused(las, "a.laz", "laszip");
    check_cloud_refused(sample_las(2, 3, 20), "a.las", "needs 34 bytes");
    check_cloud_refused(std::string(las).replace(139, 8, bytes_of(0.0)), "a.las", "y has the scale 0");
}

TEST_CASE("a large LAS keeps its order [threads]") {
    const Mesh cloud = parse_mesh(sample_las(0, 0, 20, 10000), "a.las");
    int in_order = 0;
    for (const Point& point : cloud.vertices) {
        in_order += point[2] == 0.5 * in_order - 1 ? 1 : 0;
    }
    CHECK(in_order == 10000);
}

TEST_CASE("a NumPy array of points is read in either order") {
    CHECK(parse_mesh(sample_npy("<f4", "False", "(4, 3)"), "a.npy").vertices[3] == Point{9, 10, 11});
    CHECK(parse_mesh(sample_npy("<f4", "False", "(2, 2, 3)"), "a.npy").vertices[3] == Point{9, 10, 11});
    CHECK(parse_mesh(sample_npy("<f8", "False", "(3, 4)"), "a.npy").vertices[2] == Point{8, 9, 10});
    CHECK(parse_mesh(sample_npy("<f8", "True", "(4, 3)"), "a.npy").vertices[1] == Point{1, 5, 9});
    check_cloud_refused(sample_npy("<f4", "False", "(12,)"), "a.npy", "reshape");
    check_cloud_refused(sample_npy("<u4", "False", "(4, 3)"), "a.npy", "astype");
    check_cloud_refused(sample_npy("<f4", "False", "(5, 3)"), "a.npy", "truncated");
}
