#include "arrays.hpp"
#include "kernel/array_report.hpp"
#include "kernel/npy.hpp"
#include "support/errors.hpp"

#include <cmath>
#include <cstdint>

using namespace clbuf::cli;
using clbuf::test::npy;
using clbuf::test::npy_with_header;

namespace {

void check_unreadable(const std::string& file, std::string_view words) {
    clbuf::test::check_throws<std::runtime_error>([&] { parse_npy(file); }, {words});
}

template <class T>
Array flat(const std::string& descr, const std::vector<T>& values) {
    return parse_npy(npy(descr, std::to_string(values.size()).insert(0, "(") + ",)", values));
}

} // namespace

TEST_CASE("a file is written back as NumPy wrote it") {
    for (const std::string& file :
         {npy<float>("'<f4'", "(2, 3)", {1, 2, 3, 4, 5, 6}), npy<double>("'<f8'", "()", {1}),
          npy<char>("'|b1'", "(2,)", {0, 1}), npy<float>("'<c8'", "(1,)", {1, 2}), npy<int>("'<i4'", "(0, 3)", {}),
          npy<int>("[('a', '|u1'), ('', '|V3'), ('b', '<f4', (2,))]", "(1,)", {1, 2, 3})}) {
        CHECK(to_npy(parse_npy(file)) == file);
    }
    const std::string accented = to_npy(parse_npy(npy<int>("[('\xe9', '<i4')]", "(1,)", {7})));
    CHECK(accented[6] == 3);
    CHECK(summary("x", parse_npy(accented)).find(".é: int32  min 7") != std::string::npos);
}

TEST_CASE("other writers' headers are read") {
    const Array array = parse_npy(npy_with_header(R"({"shape":(2L,1L),"fortran_order":True,"descr":"=u1"})", "ab"));
    CHECK(summary("x", array) == "x: uint8[2, 1]  min 97  max 98  mean 97.5  [97, 98]\n");
}

TEST_CASE("a summary is exact for every type") {
    CHECK(summary("x", flat<float>("'<f4'", {0.1F, NAN, -3, 4, 5, 6, 7})) ==
          "x: float32[7]  min -3  max 7  mean 3.183333  1 NaN  [0.1, nan, -3, 4, 5, 6, ...]\n");
    CHECK(summary("x", flat<std::uint64_t>("'<u8'", {~0ULL})).ends_with("[18446744073709551615]\n"));
    CHECK(summary("x", flat<std::uint16_t>("'<f2'", {0x3c00, 0xc100, 1, 0x7c00}))
              .ends_with("[1, -2.5, 5.9604645e-08, inf]\n"));
    CHECK(summary("x", parse_npy(npy<std::int16_t>("[('p', [('a', '<i2'), ('b', '<i2')])]", "(1,)", {1, -2})))
              .ends_with("  .p.b: int16  min -2  max -2  mean -2  [-2]\n"));
}

TEST_CASE("floats are compared under a tolerance, and integers exactly") {
    const Array actual = flat<float>("'<f4'", {1, 100.5F, NAN, NAN, INFINITY, 0});
    const Array wanted = flat<double>("'<f8'", {1.5, 100, NAN, 0, INFINITY, INFINITY});
    CHECK(differences("x", actual, wanted, {.relative = 0.01}).first ==
          "  x[0] is 1, not 1.5\n  x[3] is nan, not 0\n  x[5] is 0, not inf\n");
    CHECK(differences("x", actual, wanted, {.absolute = 0.5}).count == 2);
    const Array large = flat<std::int64_t>("'<i8'", {1LL << 62});
    CHECK(differences("x", large, flat<std::int64_t>("'<i8'", {(1LL << 62) + 1}), {1, 1}).count == 1);
    CHECK_THROWS(differences("x", large, flat<float>("'<f4'", {1}), {}));
    const std::vector<int> six(6);
    CHECK_THROWS(differences("x", parse_npy(npy("'<i4'", "(2, 3)", six)), parse_npy(npy("'<i4'", "(3, 2)", six)), {}));
}

TEST_CASE("a file that cannot be used is refused with the cause") {
    const std::string good = npy<int>("'<i4'", "(2,)", {1, 2});
    for (std::size_t size = 0; size < good.size(); ++size) {
        CHECK_THROWS_AS(parse_npy(good.substr(0, size)), std::runtime_error);
    }
    check_unreadable(good.substr(0, good.size() - 1), "int32[2], which is 8 bytes, but 7 follow");
    check_unreadable(good + "x", "9 follow");
    check_unreadable("PK\3\4", "savez");
    check_unreadable(npy<int>("'>i4'", "(1,)", {1}), "big-endian");
    check_unreadable(npy<int>("'|O'", "(1,)", {1}), "'|O' is not one that kernels take");
    check_unreadable(npy<int>("'<i4'", "(-1,)", {1}), "not a count");
    check_unreadable(npy<int>("'<i4'", "(4611686018427387904, 4)", {}), "too large");
    check_unreadable(npy<int>("[('\x1b', '<i4')]", "(1,)", {1}), "control character");
    check_unreadable(npy<int>("[]", "(1,)", {}), "no fields");
    check_unreadable(npy_with_header("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2)}", "abcd"),
                     "Fortran order");
    check_unreadable(npy_with_header("{'descr': '|u1'}", ""), "lacks");
}
