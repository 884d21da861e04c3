#include "algorithm/shapes.hpp"
#include "support/errors.hpp"

#include <array>
#include <utility>

namespace clbuf::test {
namespace {

template <class Keys>
concept Sortable = requires(Keys& keys) {
    clbuf::sort(keys);
};

template <class Input, class Target>
concept Scannable = requires(Input& input, Target& output) {
    clbuf::inclusive_scan(input, output);
};

// The untyped forms do not let a mistake in known types through.
static_assert(Sortable<Buffer> && Sortable<RawView> && Sortable<BufferGPU<float>>);
static_assert(!Sortable<const BufferGPU<float>> && !Sortable<BufferGPU<std::uint8_t>>);
static_assert(Scannable<Buffer, Buffer> && Scannable<BufferGPU<float>, BufferView<float>>);
static_assert(!Scannable<BufferGPU<float>, IntegerBuffer> && !Scannable<BufferGPU<float>, const BufferGPU<float>>);

template <class T>
Buffer untyped(const std::vector<T>& values, const std::string& name = {}) {
    Buffer buffer(context_for(Shape::native), value_type_of<T>, 0, {.name = name});
    buffer.assign(values);
    return buffer;
}

std::vector<float> floats_of(const RawView& view) {
    return BufferView<const float>(view, 1).download();
}

TEST_CASE("every primitive takes untyped buffers") {
    Buffer values = untyped<float>({3, 1, 3, 2});
    Buffer order = untyped<std::uint32_t>({0, 1, 2, 3});
    Buffer output = untyped<float>({});
    Buffer other = untyped<float>({});
    std::array<float, 1> one{};
    std::array<float, 2> two{};

    reduce(values, one);
    CHECK(one[0] == 9);
    reduce_components(values.view().as(value_type_of<float>, 2), two);
    CHECK(two == std::array{6.0F, 3.0F});
    bounds(values, two);
    CHECK(two == std::array{1.0F, 3.0F});
    CHECK(min_element(values, one) == 1);
    CHECK(max_elements(values, one) == std::vector<std::uint64_t>{0});
    CHECK(one[0] == 3);
    select_ranks(values, std::vector<std::size_t>{1}, one);
    CHECK(one[0] == 2);
    exclusive_scan(values, output);
    CHECK(floats_of(output) == std::vector<float>{0, 3, 4, 7});
    CHECK(compact(values, order, output) == 3);

    sort_by_key(values, order);
    gather(values, order, output);
    CHECK(floats_of(output) == std::vector<float>{2, 3, 1, 3});
    scatter(values, order, output);
    CHECK(floats_of(output) == std::vector<float>{3, 1, 3, 2});
    sort(output);
    CHECK(unique(output, other) == 3);
    CHECK(reduce_by_key(values, values, other, output) == 3);
    CHECK(floats_of(output) == std::vector<float>{1, 2, 6});
    histogram(values, order.view().view(0, 2), two);
    CHECK(BufferView<const std::uint32_t>(order, 1).download() == std::vector{1U, 3U, 0U, 2U});
}

TEST_CASE("untyped primitives name a wrong type") {
    Buffer floats = untyped<float>({2, 1}, "floats");
    Buffer bytes = untyped<std::uint8_t>({1, 0}, "bytes");
    Buffer integers = untyped<int>({0, 1}, "integers");
    Buffer output = untyped<float>({});
    std::array<double, 2> doubles{};
    check_throws<ArgumentError>([&] { sort(bytes); }, {"sort", "'bytes'", "32- or 64-bit numbers, not uchar"});
    check_throws<ArgumentError>([&] { sort(std::as_const(floats)); }, {"'floats'", "const"});
    check_throws<ArgumentError>([&] { inclusive_scan(floats, integers); }, {"'integers'", "hold float", "not int"});
    check_throws<ArgumentError>([&] { gather(floats, bytes, output); }, {"'bytes'", "32-bit integers"});
    check_throws<ArgumentError>([&] { compact(floats, floats, output); }, {"flags", "integers, not float"});
    check_throws<ArgumentError>([&] { bounds(floats, doubles); }, {"2 x float", "not 2 x double"});
    check_throws<ArgumentError>([&] { histogram(floats, integers, doubles); }, {"range", "not 2 x double"});

    const Sources sources{{"ops.cl", "int either(int a, int b) { return a | b; }"}};
    const RawReduceOperator either(floats.context(), value_type_of<int>, "ops.cl",
                                   {.combine = "either", .identity = "0", .module = {.sources = {sources}}});
    check_throws<ArgumentError>([&] { reduce_into(floats, output, either); }, {"combines int", "'floats'"});
    CHECK(floats_of(floats) == std::vector<float>{2, 1});
}

} // namespace
} // namespace clbuf::test
