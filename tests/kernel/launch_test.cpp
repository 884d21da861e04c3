#include "modules.hpp"

#include <numeric>

using namespace clbuf;
using test::check_throws;
using test::Pair;
using test::shared_context;

namespace {

Kernel kernel(std::string_view name) {
    return test::launch_module().kernel(name);
}

BufferGPU<int> counting(std::size_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return {shared_context(), values, {.name = "counting"}};
}

} // namespace

TEST_CASE("a kernel writes a view at any offset, and nothing else [small]") {
    const std::size_t aligned = shared_context().device().base_alignment / sizeof(int);
    for (const std::size_t offset : {std::size_t{0}, std::size_t{1}, aligned, aligned + 3}) {
        auto values = counting(2 * aligned + 20);
        auto expected = values.download();
        const std::size_t staged = shared_context().stats().bytes_staged;
        const auto part = values.view(offset, 8);
        kernel("add")(Range{8}, part, part, 100);
        std::for_each_n(&expected[offset], 8, [](int& value) { value += 100; });
        CHECK(values.download() == expected);
        CHECK(shared_context().stats().bytes_staged - staged == (offset % aligned == 0 ? 0 : 2 * part.size_bytes()));
    }
}

TEST_CASE("an unaligned view that the kernel only reads is not copied back") {
    auto input = counting(20);
    BufferGPU<int> output(shared_context(), 8);
    const std::size_t staged = shared_context().stats().bytes_staged;
    kernel("add")(Range{8}, input.view(3, 8), output, 0);
    CHECK(output.download() == std::vector{3, 4, 5, 6, 7, 8, 9, 10});
    CHECK(shared_context().stats().bytes_staged - staged == 32);
}

TEST_CASE("with_offset copies nothing [small]") {
    auto values = counting(6);
    const std::size_t staged = shared_context().stats().bytes_staged;
    kernel("negate")(Range{3}, with_offset(values.view(1, 3)));
    CHECK(values.download() == std::vector{0, -1, -2, -3, 4, 5});
    CHECK(shared_context().stats().bytes_staged == staged);
}

TEST_CASE("ranges have dimensions, offsets, groups and rounding [small]") {
    BufferGPU<std::uint32_t> seen(shared_context(), 9);
    const auto shape_of = [&](const Range& range) {
        kernel("shape")(range, seen);
        return seen.download();
    };
    using Shape = std::vector<std::uint32_t>;
    CHECK(shape_of(Range{4, 6, 2}.groups_of(2, 3, 1).offset_by(5, 6, 7)) == Shape{4, 6, 2, 2, 3, 1, 5, 6, 7});
    CHECK(shape_of(Range{5, 7}.groups_of(2, 3).rounded_up()) == Shape{6, 9, 1, 2, 3, 1, 0, 0, 0});
    CHECK(shape_of(Range{5}.rounded_up()) == Shape{256, 1, 1, 256, 1, 1, 0, 0, 0});
    CHECK(shape_of(Range{7})[0] == 7);

    check_throws<ArgumentError>([&] { shape_of(Range{5}.groups_of(2)); }, {"'shape'", "5 work-items", "rounded_up"});
    check_throws<ArgumentError>([&] { shape_of(Range{4}.groups_of(2, 2)); }, {"1-dimensional"});
    check_throws<ArgumentError>([&] { shape_of(Range{1024, 1024}.groups_of(1024, 1024)); }, {"'shape'", "1048576"});
    check_throws<ArgumentError>([&] { shape_of(Range{-1}); }, {"negative", "-1"});
    check_throws<ArgumentError>([&] { shape_of(Range{std::size_t{0} - 1}); }, {"too many"});
}

TEST_CASE("an empty range is checked, and launches nothing") {
    auto values = counting(2);
    BufferGPU<int> none(shared_context());
    kernel("add")(Range{0}, values, values, 1);
    kernel("add")(Range{0}, none, none, 1);
    CHECK(values.download() == std::vector{0, 1});
    CHECK_THROWS_AS(kernel("add")(Range{0}, values, values), ArgumentError);
}

TEST_CASE("local memory and a required group size [small]") {
    auto values = counting(4);
    kernel("reverse")(Range{4}, values, Local<int>{4});
    CHECK(values.download() == std::vector{3, 2, 1, 0});
    check_throws<ArgumentError>([&] { kernel("reverse")(Range{4}.groups_of(2), values, Local<int>{4}); },
                                {"requires", "4 x 1 x 1"});
    check_throws<ArgumentError>([&] { kernel("reverse")(Range{4}, values, Local<float>{4}); },
                                {"local int* tile", "float"});
    check_throws<ArgumentError>([&] { kernel("reverse")(Range{4}, values, Local<int>{1U << 30}); }, {"local memory"});
    check_throws<ArgumentError>([&] { kernel("reverse")(Range{4}, values, values); }, {"takes Local memory"});
}

TEST_CASE("numbers convert only when nothing is lost [small]") {
    BufferGPU<float> out(shared_context(), 3);
    const auto numbers = [&](auto... values) { kernel("numbers")(Range{1}, out, values...); };
    numbers(std::size_t{255}, std::int8_t{-3}, 0.5);
    CHECK(out.download() == std::vector{255.F, -3.F, 0.5F});
    check_throws<ArgumentError>([&] { numbers(256, 0, 0.F); }, {"uchar narrow", "256 does not fit"});
    check_throws<ArgumentError>([&] { numbers(-1, 0, 0.F); }, {"-1 does not fit"});
    check_throws<ArgumentError>([&] { numbers(std::int8_t{-1}, 0, 0.F); }, {"-1 does not fit"});
    check_throws<ArgumentError>([&] { numbers(0, ~std::uint64_t{0}, 0.F); }, {"long wide", "does not fit"});
    check_throws<ArgumentError>([&] { numbers(0, 0, (1 << 24) + 1); }, {"float real", "exactly", "static_cast<float>"});
    check_throws<ArgumentError>([&] { numbers(0, 0, ~std::uint64_t{0}); }, {"exactly"});
    for (const std::int64_t whole : {std::int64_t{0}, std::int64_t{-2}, std::int64_t{3} << 40, INT64_MIN}) {
        numbers(0, 0, whole);
        CHECK(out.download().back() == static_cast<float>(whole));
    }
    check_throws<ArgumentError>([&] { numbers(0, 1.0, 0.F); },
                                {"double does not convert", "static_cast<std::int64_t>"});
    check_throws<ArgumentError>([&] { numbers(0, 0, 1e300); }, {"does not fit"});
    check_throws<ArgumentError>([&] { numbers(0, Pair{}, 0.F); }, {"8-byte struct"});
    check_throws<ArgumentError>([&] { numbers(0, 0); }, {"takes 4 arguments", "3 were given", "float real"});
}

TEST_CASE("vectors and structs go by value and by pointer [small]") {
    const auto compose = kernel("compose");
    BufferGPU<float> out(shared_context(), 1, {.element_size = 4});
    const BufferGPU<Pair> pairs(shared_context(), std::vector<Pair>{{0.5F, 10}});
    compose(Range{1}, out, pairs, Pair{2.F, 1}, std::array{1.F, 2.F, 3.F});
    CHECK(out.view().as<float>().view(0, 3).download() == std::vector{12.F, 13.F, 14.F});

    BufferGPU<float> packed(shared_context(), 1, {.element_size = 3});
    const std::array xyz{0.F, 0.F, 0.F};
    check_throws<ArgumentError>([&] { compose(Range{1}, packed, pairs, Pair{}, xyz); },
                                {"float3", "16 bytes", "12 bytes", "vload3"});
    check_throws<ArgumentError>([&] { compose(Range{1}, out, packed, Pair{}, xyz); }, {"Pair is 8 bytes", "12 bytes"});
    check_throws<ArgumentError>([&] { compose(Range{1}, out, pairs, 1.F, xyz); }, {"Pair is 8 bytes", "4 bytes"});
    check_throws<ArgumentError>([&] { compose(Range{1}, out, pairs, Pair{}, std::array{1, 2, 3}); }, {"int3"});
}

TEST_CASE("memory arguments are checked, and a refused launch changes nothing") {
    const auto add = kernel("add");
    auto values = counting(300);
    const auto before = values.download();
    BufferGPU<float> floats(shared_context(), 4);
    BufferGPU<int> foreign(Context(), 4, {.name = "foreign"});
    check_throws<ArgumentError>([&] { add(Range{4}, values, floats, 1); },
                                {"'add'", "global int* out", "holds float", "as<std::int32_t>()"});
    check_throws<ArgumentError>([&] { add(Range{4}, values, std::as_const(values), 1); },
                                {"'counting' is const", "only_read"});
    check_throws<ArgumentError>([&] { add(Range{4}, foreign, values, 1); }, {"'foreign'", "another context"});
    check_throws<ArgumentError>([&] { add(Range{4}, values.view(0, 4), values.view(3, 4), 1); },
                                {"overlaps", "'in'", "may_overlap"});
    check_throws<ArgumentError>([&] { add(Range{4}, values, 1, 1); }, {"takes a buffer or view"});
    check_throws<ArgumentError>([&] { add(Range{4}, values, values, values); }, {"takes a value"});
    {
        const auto mapping = std::as_const(values).map();
        check_throws<ArgumentError>([&] { add(Range{4}, values, values, 1); }, {"'counting' while it is mapped"});
    }
    CHECK(values.download() == before);

    const auto tail = values.view(296, 4);
    values.resize(299);
    check_throws<ArgumentError>([&] { add(Range{4}, tail, tail, 1); }, {"no longer fits", "299"});
    values.release();
    check_throws<ArgumentError>([&] { add(Range{4}, values, values, 1); }, {"'counting' has been released"});
}

TEST_CASE("a small kernel runs in groups as large as the device's limit") {
    const std::size_t limit = shared_context().device().max_work_group_size;
    BufferGPU<std::uint32_t> seen(shared_context(), 9);
    kernel("shape")(Range{limit}.groups_of(limit), seen);
    CHECK(seen.download()[3] == limit);
}

TEST_CASE("a launch that names no work-group gets one whose private arrays fit the driver's stack") {
    const std::string text = "kernel void k(global float* out) { float first = 1, held[LENGTH];\n"
                             "const size_t id = get_global_id(0) + get_global_id(1) * get_global_size(0);\n"
                             "for (int i = 0; i < LENGTH; ++i) { held[i] = i + out[id]; }\n"
                             "barrier(CLK_LOCAL_MEM_FENCE); out[id] = first + held[id * 7 % LENGTH]; }";
    for (const auto& [length, range] : {std::pair{"512", Range{8192}},
                                        {"(1 << 14)", Range{1000}.rounded_up()},
                                        {"(sizeof(int) * 1024)", Range{90, 90}}}) {
        const Kernel kernel =
            Module::from_source(shared_context(), text, {.defines = {{"LENGTH", length}}}).kernel("k");
        BufferGPU<float> out(shared_context(), 8192);
        kernel(range, out);
        CHECK(out.download()[70] == 491);
        CHECK((kernel.info().private_memory == 0) == shared_context().device().quirks.hides_private_memory);
    }
    const KernelInfo without_arrays = kernel("add").info();
    CHECK(without_arrays.safe_work_group_size == without_arrays.max_work_group_size);
}
