#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <limits>

using namespace clbuf;
using test::check_throws;
using test::shared_context;

TEST_CASE("counts are in elements") {
    BufferGPU<float> points(shared_context(), 0, {.element_size = 3, .name = "points"});
    CHECK(points.empty());
    CHECK(points.native() == nullptr);
    points.assign({1, 2, 3, 4, 5, 6});
    CHECK(points.count() == 2);
    CHECK(points.value_count() == 6);
    CHECK(points.size_bytes() == 24);
    CHECK(points.name() == "points");
    CHECK(points.context() == shared_context());
    CHECK(points.queue() == Queue::current(shared_context()));
}

TEST_CASE("a host range holds the buffer's values, or a type one element wide") {
    struct Point {
        float x, y, z;
    };
    BufferGPU<float> points(shared_context(), 0, {.element_size = 3, .name = "points"});
    points.assign(std::vector<Point>{{1, 2, 3}, {4, 5, 6}});
    std::vector<std::array<float, 3>> arrays(2);
    points.download(arrays);
    CHECK(arrays[1] == std::array{4.F, 5.F, 6.F});

    check_throws<ArgumentError>([&] { points.assign(std::vector<float>(4)); }, {"4 host values", "'points'", "3"});
    check_throws<ArgumentError>([&] { points.assign(std::vector<double>(3)); }, {"double", "3 x float"});
    check_throws<ArgumentError>([&] { points.assign(std::vector<std::array<int, 3>>(1)); }, {"int3"});
    check_throws<ArgumentError>([&] { points.upload(std::vector<Point>(3)); }, {"has 3 elements", "covers 2"});
    check_throws<ArgumentError>([&] { points.upload(std::vector<Point>(1), 2); }, {"from element 2"});
    CHECK(points.download() == std::vector<float>{1, 2, 3, 4, 5, 6});
}

TEST_CASE("new elements are zero, also after a shrink and in reused memory") {
    BufferGPU<int> values(shared_context(), std::vector(1000, 7));
    values.resize(2);
    values.resize(4);
    CHECK(values.download() == std::vector{7, 7, 0, 0});
    values.release();
    CHECK(BufferGPU<int>(shared_context(), 1000).download() == std::vector(1000, 0));
}

TEST_CASE("capacity grows geometrically, and shrinks only when asked") {
    const Context context;
    BufferGPU<int> values(context);
    std::size_t moves = 0;
    for (int value = 0; value < 3000; ++value) {
        const std::size_t capacity = values.capacity();
        values.append({value});
        moves += values.capacity() != capacity ? 1 : 0;
    }
    CHECK(moves < 25);
    CHECK(values.view(2998, 2).download() == std::vector{2998, 2999});

    values.rewind(2);
    values.append({-1});
    CHECK(values.capacity() >= 3000);
    values.shrink_to_fit();
    CHECK(values.capacity() == 3);
    values.reserve(100);
    CHECK(values.capacity() == 100);
    CHECK(values.download() == std::vector{0, 1, -1});
    check_throws<ArgumentError>([&] { values.rewind(4); }, {"element 4", "has 3"});

    values.rewind();
    values.shrink_to_fit();
    CHECK(context.stats().bytes_in_use == 0);
}

TEST_CASE("fill takes a value or an element, of any size") {
    BufferGPU<std::uint16_t> triples(shared_context(), 20'001, {.element_size = 3});
    triples.fill(0x0102);
    triples.view(1, 19'999).fill({1, 2, 3});
    std::vector<std::uint16_t> expected(triples.value_count(), 0x0102);
    for (std::size_t index = 3; index < expected.size() - 3; ++index) {
        expected[index] = static_cast<std::uint16_t>(1 + index % 3);
    }
    CHECK(triples.download() == expected);
    check_throws<ArgumentError>([&] { triples.fill({1, 2, 3, 4, 5, 6}); }, {"6 values"});

    using Wide = std::array<std::int64_t, 5000>;
    BufferGPU<Wide> wide(shared_context(), 3);
    Wide value{};
    value.back() = 9;
    wide.fill(value);
    CHECK(wide.download() == std::vector(3, value));
}

TEST_CASE("sizes that cannot be are refused, and nothing is lost") {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
    BufferGPU<int> values(shared_context(), std::vector{1, 2}, {.name = "values"});
    check_throws<ArgumentError>([&] { values.resize(most / 2); }, {"'values'", "overflows"});
    check_throws<OutOfMemory>([&] { values.resize(most / 4, uninitialized); }, {"'values'"});
    check_throws<OutOfMemory>([&] { values.reserve(shared_context().device().max_allocation / 4 + 1); }, {"'values'"});
    check_throws<ArgumentError>([&] { values.view(most, 2); }, {"do not fit"});
    check_throws<ArgumentError>([&] { BufferGPU<int>(shared_context(), 1, {.element_size = 0}); },
                                {"element size of 0"});
    check_throws<ArgumentError>([&] { BufferGPU<int>(shared_context(), 1, {.element_size = most}); }, {"element size"});
    CHECK(values.download() == std::vector{1, 2});
}

TEST_CASE("offsets above 4 GiB reach their own bytes" *
          doctest::skip(test::skips_slow_cases() || select_device().max_allocation < (5ULL << 30U))) {
    constexpr std::size_t beyond = (std::size_t{1} << 32U) + 5;
    BufferGPU<std::uint8_t> bytes(Context({.guard = false}), beyond + 3, uninitialized);
    bytes.view(5, 3).fill(1);
    bytes.view(beyond, 3).fill(2);
    bytes.upload(std::array<std::uint8_t, 1>{3}, beyond + 1);
    bytes.view(beyond + 2, 1).copy_from(bytes.view(5, 1));
    CHECK(bytes.view(5, 3).download() == std::vector<std::uint8_t>{1, 1, 1});
    CHECK(bytes.view(beyond, 3).download() == std::vector<std::uint8_t>{2, 3, 1});
}

TEST_CASE("a released or moved-from buffer throws, and its views follow the storage") {
    BufferGPU<int> first(shared_context(), std::vector{1, 2, 3}, {.name = "first"});
    const auto tail = first.view(1, 2);
    BufferGPU<int> second = std::move(first);
    CHECK(first.is_released()); // NOLINT(bugprone-use-after-move)
    CHECK(tail.download() == std::vector{2, 3});
    second.release();
    second.release();
    check_throws<ArgumentError>([&] { second.resize(1); }, {"'first' has been released"});
    check_throws<ArgumentError>([&] { second.count(); }, {"released"});
    check_throws<ArgumentError>([&] { tail.download(); }, {"'first' has been released"});
}

TEST_CASE("host access modes restrict the host alone") {
    WriteBufferGPU<float> input(shared_context(), 0, {.name = "input"});
    ReadBufferGPU<float> results(shared_context(), 2, {.name = "results"});
    input.append({1, 2});
    results.copy_from(input);
    CHECK(results.download() == std::vector{1.F, 2.F});
    check_throws<ArgumentError>([&] { input.view(0, 1).download(); }, {"'input' is write-only"});
    check_throws<ArgumentError>([&] { results.view().upload({1, 2}); }, {"'results' is read-only"});
    check_throws<ArgumentError>([&] { results.view().map(); }, {"read-only"});
    CHECK(results.map()[1] == 2);
    CHECK(IntegerBuffer(shared_context(), 1).type().name() == "int");
}

TEST_CASE("an application can derive from the untyped base") {
    struct Flags : Buffer {
        explicit Flags(const Context& context) : Buffer(context, value_type_of<std::uint8_t>, 4) {}
        void raise_all() const { whole().fill(std::array<std::uint8_t, 1>{1}); }
    };
    const Flags flags(shared_context());
    flags.raise_all();
    CHECK(BufferView<const std::uint32_t>(flags.view(), 1).download() == std::vector{0x01010101U});
}

TEST_CASE("guard mode poisons uninitialized memory") {
    const BufferGPU<int> values(Context({.guard = true}), 3, uninitialized);
    CHECK(values.download() == std::vector{-1, -1, -1});
}
