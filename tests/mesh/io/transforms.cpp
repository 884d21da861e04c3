#include "samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/transform.hpp>

#include <cmath>
#include <iomanip>
#include <sstream>

using namespace clbuf::mesh;
using clbuf::test::check_throws;
using clbuf::test::TempFolder;
using clbuf::test::tetrahedron::replaced;

namespace {

/// A turn about z and then one about x, in radians.
Transform turned(double a, double b, Point shift = {}, double scale = 1) {
    const double s = std::sin(a);
    const double c = std::cos(a);
    const double t = std::sin(b);
    const double d = std::cos(b);
    return {{{{c, -s, 0}, {d * s, d * c, -t}, {t * s, t * c, d}}}, shift, scale};
}

double apart(const Point& a, const Point& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

Transform from_text(const std::string& text) {
    return read_transform(TempFolder().write("m.txt", text));
}

} // namespace

TEST_CASE("transforms compose, and undo each other") {
    const Transform first = turned(0.3, 1.1, {1, 2, 3}, 2);
    const Transform second = turned(2, -0.4, {-5, 0, 7}, -0.1);
    const Point p{7, -8, 9};
    CHECK(apart((second * first)(p), second(first(p))) < 1e-13);
    CHECK(apart((second.inverse() * second)(p), p) < 1e-13);
    CHECK((second * first).mirrors());
    CHECK_FALSE((second * second).mirrors());
}

TEST_CASE("a saved matrix keeps survey coordinates") {
    const TempFolder folder;
    const Point far{512345.678, 5412345.678, 312.5};
    for (const double scale : {1.0, 25.4, 1.0000001, -1.0}) {
        const Transform transform = turned(0.7, 0.2, {-431234.5678, 1.0 / 3, 1e-9}, scale);
        write_transform(folder.path() / "m.txt", transform);
        const Transform read = read_transform(folder.path() / "m.txt");
        CHECK(apart(read(far), transform(far)) < 1e-8 * std::abs(scale));
        CHECK(read.scale == doctest::Approx(scale).epsilon(1e-15));
    }
    write_transform(folder.path() / "m.txt", {.translation = {0.1, 0, -2}});
    CHECK(clbuf::test::read_file(folder.path() / "m.txt") == "1 0 0 0.1\n0 1 0 0\n0 0 1 -2\n0 0 0 1\n");
}

TEST_CASE("a rounded matrix is the rotation that it stands for") {
    for (int trial = 0; trial < 300; ++trial) {
        const Transform exact = turned(0.37 * trial, 0.011 * trial * trial);
        const int digits = 2 + trial % 6;
        auto matrix = exact.matrix();
        for (auto& row : matrix) {
            for (double& entry : row) {
                std::stringstream text;
                text << (trial % 12 < 6 ? std::fixed : std::defaultfloat) << std::setprecision(digits) << entry;
                text >> entry;
            }
        }
        CAPTURE(trial);
        const Transform read = to_transform(matrix);
        CHECK(apart(read({1, 1, 1}), exact({1, 1, 1})) < 2 * std::pow(10.0, -digits));
        CHECK(std::abs(apart(read({1, 1, 1}), {}) - std::sqrt(3)) < 3e-5);
    }
    // In single precision, the numbers hold as they stand.
    const Transform single = from_text("0.866025388241 -0.5 0 2500000\n0.5 0.866025388241 0 0\n0 0 1 0\n0 0 0 1\n");
    CHECK(single.scale == 1);
    CHECK(apart(single({0, 5e6, 0}), {0, 4330126.941205, 0}) < 1e-8);
    CHECK(apart(single.inverse()(single({0, 5e6, 0})), {0, 5e6, 0}) < 1e-8);
}

TEST_CASE("a matrix is read as people and programs save it") {
    const std::string plain = "0 -2 0 1.125\n2 0 0 0\n0 0 2 -3\n0 0 0 1\n";
    for (const std::string& text : std::initializer_list<std::string>{
             plain, "\xef\xbb\xbf# a, b; c\n" + replaced(plain, "\n", "\r\n"), replaced(plain, " ", ","),
             replaced(plain, " ", ", "), replaced(replaced(plain, ".", ","), " ", ";"), replaced(plain, ".", ","),
             "# pose; first\n" + replaced(plain, " ", ","), "[[" + replaced(plain, "\n", "]\n [") + "]"}) {
        CAPTURE(text);
        CHECK(from_text(text)({1, 0, 0}) == Point{1.125, 2, -3});
    }
}

TEST_CASE("a mirror keeps the outside outside") {
    const Transform mirror = from_text("-1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
    CHECK(mirror.scale == -1);
    const Mesh image = transformed({{{1, 0, 0}, {2, 0, 0}, {1, 1, 0}}, {{0, 1, 2}}}, mirror);
    CHECK(image.vertices[2] == Point{-1, 1, 0});
    CHECK(image.triangles[0] == Triangle{0, 2, 1});
}

TEST_CASE("a matrix that is no similarity is refused with the cause") {
    const std::string rest = "0 1 0 0\n0 0 1 0\n0 0 0 1\n";
    const std::pair<std::string, std::string> faults[] = {
        {"1.001 0 0 0\n" + rest, "stretches x, y and z by 1.001, 1 and 1"},
        {"1 0.1 0 0\n" + rest, "x and y axes meet at 84.28"},
        {"1.00012 0.00123 0 0\n" + rest, "shears"},
        {"0 0 0 0\n" + rest, "flattens"},
        {"nan 0 0 0\n" + rest, "NaN"},
        {"1 0 0 0\n0 1 0 0\n0 0 1 0\n5 6 7 1\n", "transpose"},
        {rest, "has 3 rows"},
        {"1 0 0\n" + rest, "line 1: expected a number"},
        {"1 0 0 0 0\n" + rest, "line 1"},
        {"1 0 0 0\n" + rest + rest, "line 5"}};
    for (const auto& fault : faults) {
        check_throws<clbuf::ArgumentError>([&] { from_text(fault.first); }, {"m.txt", fault.second});
    }
}
