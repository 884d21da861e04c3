#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <numeric>

using namespace clbuf;
using test::check_throws;
using test::shared_context;

TEST_CASE_TEMPLATE("a mirror covers all of a buffer, a part or none", T, std::int8_t, std::uint16_t, int, std::uint64_t,
                   float, double) {
    using Values = std::vector<T>;
    MirroredBuffer<T> all(shared_context(), 3, {.name = "all"});
    all.host()[1] = 5;
    all.to_device();
    CHECK(all.download() == Values{0, 5, 0});

    MirroredBuffer<T> part(shared_context(), 5, Mirror{3});
    std::ranges::copy(Values{1, 2, 3}, part.host().begin());
    part.to_device({.host = 1, .device = 3, .count = 2});
    CHECK(part.download() == Values{0, 0, 0, 2, 3});
    part.to_host({.host = 0, .device = 4, .count = 1});
    CHECK(std::ranges::equal(part.host(), Values{3, 2, 3}));
    check_throws<ArgumentError>([&] { part.to_host({.host = 2, .device = 0, .count = 2}); }, {"host's 3"});
    check_throws<ArgumentError>([&] { part.to_device({.host = 0, .device = 4, .count = 2}); }, {"device's 5"});

    MirroredBuffer<T> none(shared_context(), 5, Mirror{0});
    none.to_host();
    CHECK(none.host().empty());
    check_throws<ArgumentError>([] { MirroredBuffer<T>(shared_context(), 5, Mirror{6}); }, {"mirror of 6"});
}

TEST_CASE_TEMPLATE("a matrix moves rectangles and gives row views", T, std::uint8_t, int, double) {
    using Values = std::vector<T>;
    const BufferGPU<T> neighbour(shared_context(), 1); // so that the matrix does not start its slab
    Matrix<T> matrix(shared_context(), {3, 4}, Extent{2, 3});
    matrix.upload_rectangle(Values{1, 2, 3, 4}, {1, 2}, {2, 2});
    CHECK(matrix.download() == Values{0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4});
    CHECK(matrix.row(2).download() == Values{0, 0, 3, 4});

    Values spaced(5, 9);
    matrix.download_rectangle(spaced, {1, 2}, {2, 2}, 3);
    CHECK(spaced == Values{1, 2, 9, 3, 4});

    matrix.to_host({0, 1}, {1, 3}, {2, 1});
    CHECK(std::ranges::equal(matrix.host(), Values{0, 2, 0, 0, 4, 0}));
    matrix.host_row(1)[0] = 7;
    matrix.to_device();
    CHECK(matrix.download() == Values{0, 2, 0, 0, 7, 4, 0, 2, 0, 0, 3, 4});

    check_throws<ArgumentError>([&] { matrix.upload_rectangle(spaced, {0, 3}, {1, 2}); }, {"column 3", "3 x 4"});
    check_throws<ArgumentError>([&] { matrix.upload_rectangle(spaced, {0, 0}, {2, 3}); }, {"host's 5"});
    check_throws<ArgumentError>([&] { matrix.row(3); }, {"row 3"});
    CHECK(Matrix<T>(shared_context(), {4, 0}).row(3).empty());
}

TEST_CASE("a rectangle may start anywhere in a view") {
    std::vector<int> counting(12);
    std::iota(counting.begin(), counting.end(), 0);
    const BufferGPU<int> values(shared_context(), counting);
    std::vector<int> corner(4);
    values.view(3, 9).download_rectangle(corner, {.offset = 0, .pitch = 4}, {.offset = 0, .pitch = 2}, {2, 2});
    CHECK(corner == std::vector{3, 4, 7, 8});
}

TEST_CASE("a variable holds one struct") {
    struct Settings {
        float gain;
        int steps;
    };
    Variable<Settings> settings(shared_context(), "settings");
    CHECK(settings.get().steps == 0);
    settings.set({0.5F, 3});
    settings->steps = 4;
    CHECK(settings.download().front().steps == 3);
    settings.to_device();
    settings->gain = 0;
    CHECK(settings.get().gain == 0.5F);
    CHECK(settings->steps == 4);
}
