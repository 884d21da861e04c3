#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <cstring>

using namespace clbuf;
using test::check_throws;
using test::shared_context;

namespace {

template <class Target>
constexpr bool takes_any_upload = requires(Target& target, const std::vector<int>& host) {
    target.upload(host);
}
|| requires(Target& target, const std::vector<int>& host) {
    target.upload_async(host);
}
|| requires(Target& target, const std::vector<int>& host) {
    target.upload_rectangle(host, Window(), Window(), Extent());
};

template <class Source>
constexpr bool gives_downloads = requires(Source& source, std::vector<int>& host) {
    source.download(host);
};

template <class Target>
constexpr bool changes_size = requires(Target& target) {
    target.resize(2);
}
|| requires(Target& target, const std::vector<int>& host) {
    target.append(host);
}
|| requires(Target& target) {
    target.rewind();
};

} // namespace

static_assert(takes_any_upload<Buffer> && takes_any_upload<const RawView> && takes_any_upload<const BufferView<int>>);
static_assert(!takes_any_upload<const Buffer> && !takes_any_upload<const BufferGPU<int>>);
static_assert(!takes_any_upload<BufferView<const int>> && !takes_any_upload<ReadBufferGPU<int>>);
static_assert(!takes_any_upload<decltype(std::declval<const Buffer&>().view().view(0, 1))>);
static_assert(gives_downloads<const ReadBufferGPU<int>> && !gives_downloads<WriteBufferGPU<int>>);
static_assert(changes_size<MirroredBuffer<int>> && !changes_size<Matrix<int>> && !changes_size<Variable<int>>);

TEST_CASE("every transfer works on an untyped buffer") {
    const ValueType type = ValueType::of(Scalar::int32);
    Buffer buffer(shared_context(), type, 4);
    const auto contents = [&buffer = std::as_const(buffer)] {
        std::vector<int> values(buffer.count());
        buffer.download(values);
        return values;
    };
    const std::array<int, 4> source{1, 2, 3, 4};
    buffer.upload(HostInput(source.data(), source.size(), type));
    buffer.upload(std::array{9}, 3);
    CHECK(contents() == std::vector{1, 2, 3, 9});
    buffer.fill(std::array{5});
    buffer.upload_rectangle(source, {.offset = 0, .pitch = 2}, {.offset = 1, .pitch = 2}, {2, 1});
    CHECK(contents() == std::vector{5, 1, 5, 3});

    std::array<std::array<int, 2>, 4> pairs{};
    buffer.download_field(pairs, sizeof(int), type);
    CHECK(pairs[3] == std::array{0, 3});
    buffer.upload_field(pairs, 0, type);
    CHECK(contents() == std::vector{0, 0, 0, 0});

    PinnedMemory pinned(shared_context(), 4, type);
    buffer.upload_async(source);
    buffer.download_async(pinned);
    CHECK(std::memcmp(pinned.bytes().data(), source.data(), sizeof source) == 0);
    std::ranges::fill(buffer.view(1, 2).map().bytes(), std::byte{0});
    CHECK(contents() == std::vector{1, 0, 0, 4});
    buffer.upload_async(pinned);
    CHECK(std::memcmp(std::as_const(buffer).map().bytes().data(), source.data(), sizeof source) == 0);
}

TEST_CASE("a copy resizes a buffer, and must fit a view") {
    BufferGPU<int> source(shared_context(), std::vector{1, 2, 3}, {.name = "source"});
    BufferGPU<int> target(shared_context(), std::vector{7});
    check_throws<ArgumentError>([&] { target.view().copy_from(source); }, {"3 elements", "view of 1"});
    check_throws<ArgumentError>([&] { target.Buffer::copy_from(BufferGPU<float>(shared_context(), 5)); }, {"float"});
    {
        const auto mapping = source.map();
        check_throws<ArgumentError>([&] { target.copy_from(source); }, {"'source'", "mapped"});
    }
    CHECK(target.download() == std::vector{7});

    target.copy_from(source);
    CHECK(target.download() == std::vector{1, 2, 3});
    target.copy_from(target.view(1, 2));
    CHECK(target.download() == std::vector{2, 3});
}

TEST_CASE("a matrix or a variable keeps its size, also when it is reached as a Buffer") {
    Matrix<int> matrix(shared_context(), {1, 2}, {.name = "matrix"});
    Variable<int> variable(shared_context());
    matrix.assign({1, 2});
    check_throws<ArgumentError>([&] { static_cast<Buffer&>(matrix).resize(3); }, {"'matrix'", "fixed size of 2"});
    check_throws<ArgumentError>([&] { matrix.copy_from(variable); }, {"fixed size"});
    check_throws<ArgumentError>([&] { variable.assign({1, 2}); }, {"fixed size"});
    CHECK(matrix.download() == std::vector{1, 2});
}

TEST_CASE("beside a with_offset view, a plain view of the same buffer gets no overlapping sub-buffer") {
    const Context context({.guard = false});
    const Kernel twice = Module::from_source(context, R"(
        kernel void twice(global const int* in, ulong offset, global int* out) { *out = 2 * in[offset]; })")
                             .kernel("twice");
    const std::size_t aligned = context.device().base_alignment;
    BufferGPU<int> values(context, std::vector(2 * aligned, 3));
    twice(Range{1}, with_offset(values.view(1, 1)), values.view(aligned, 1));
    twice(Range{1}, with_offset(values.view(aligned, 1)), values.view(0, 1));
    CHECK(values.view(0, 2).download() == std::vector{12, 3});
    // There is one for the whole buffer, and one for the scratch copy of the view that does not start it.
    CHECK(context.stats().sub_buffers_created == 2);
    CHECK(context.stats().bytes_staged == 2 * sizeof(int));
}
