#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

using namespace clbuf;
using test::check_throws;
using test::shared_context;

static_assert(std::is_convertible_v<BufferView<int>, BufferView<const int>>);
static_assert(!std::is_convertible_v<BufferView<const int>, BufferView<int>>);
static_assert(!std::is_convertible_v<const BufferGPU<int>&, BufferView<int>>);
static_assert(!std::is_copy_constructible_v<BufferGPU<int>> && std::is_nothrow_move_constructible_v<BufferGPU<int>>);

TEST_CASE("views nest, and survive their buffer's growth") {
    BufferGPU<int> pairs(shared_context(), std::vector{0, 1, 2, 3, 4, 5, 6, 7}, {.element_size = 2});
    const auto inner = pairs.view(1, 3).view(1, 1);
    pairs.resize(1'000'000);
    CHECK(inner.download() == std::vector{4, 5});
    inner.upload({-4, -5});
    CHECK(pairs.view(1, 3).download() == std::vector{2, 3, -4, -5, 6, 7});
    check_throws<ArgumentError>([&] { inner.view(1, 1); }, {"do not fit"});

    pairs.resize(2);
    check_throws<ArgumentError>([&] { inner.download(); }, {"no longer fits", "has 2"});
    pairs.resize(3);
    CHECK(inner.download() == std::vector{0, 0});
}

TEST_CASE("empty views and transfers do nothing") {
    BufferGPU<int> none(shared_context());
    std::vector<int> nothing;
    none.upload(nothing);
    none.fill(1);
    none.copy_from(none);
    none.upload_async(nothing).wait();
    CHECK(none.download_async().get().empty());
    CHECK(none.map().size() == 0);
    CHECK(none.borrow().native() == nullptr);
    CHECK(none.view(0, 0).download().empty());
    check_throws<ArgumentError>([] { BufferView<int>().download(); }, {"no buffer"});
}

TEST_CASE("only an aligned view has a native handle, and that is made once") {
    const std::size_t aligned = shared_context().device().base_alignment;
    BufferGPU<char> bytes(shared_context(), 4 * aligned, {.name = "bytes"});
    cl_mem handle = bytes.view(aligned, 3).native();
    CHECK(handle != nullptr);
    CHECK(handle == bytes.view(aligned, 3).native());
    CHECK(handle != bytes.native());
    check_throws<ArgumentError>([&] { bytes.view(1, 3).native(); }, {"'bytes'", std::to_string(aligned)});
}

TEST_CASE("copies may overlap, or cross contexts") {
    BufferGPU<int> values(shared_context(), std::vector{1, 2, 3, 4, 5});
    values.view(1, 4).copy_from(values.view(0, 4));
    CHECK(values.download() == std::vector{1, 1, 2, 3, 4});

    BufferGPU<int> elsewhere(Context(), 3);
    elsewhere.copy_from(values.view(2, 3));
    CHECK(elsewhere.download() == std::vector{2, 3, 4});
    check_throws<ArgumentError>([&] { elsewhere.view().copy_from(values); }, {"5 elements", "3 elements"});
}

TEST_CASE("a view can be read as another type, but never loses its constness") {
    BufferGPU<float> points(shared_context(), std::vector(6, 1.F), {.element_size = 3});
    CHECK(points.view(1, 1).as<std::uint32_t>().download() == std::vector(3, 0x3f800000U));
    check_throws<ArgumentError>([&] { points.view().as<float>(4); }, {"24 bytes", "4 x float"});
    const RawView constant = std::as_const(points).view();
    check_throws<ArgumentError>([&] { BufferView<float>(constant, 1).fill(0); }, {"const view"});
}

TEST_CASE("one field of an array of structs moves, and the others stay") {
    struct Vertex {
        std::uint8_t flag;
        float position[3];
        double weight;
    };
    std::vector<Vertex> vertices(400'000, {1, {0, 0, 0}, 0.5});
    vertices.back().position[2] = 7;
    BufferGPU<float> positions(shared_context(), vertices.size(), {.element_size = 3});
    positions.upload_field(vertices, &Vertex::position);
    CHECK(positions.view(vertices.size() - 1, 1).download() == std::vector{0.F, 0.F, 7.F});

    positions.fill({1, 2, 3});
    positions.download_field(vertices, &Vertex::position);
    CHECK(std::ranges::all_of(vertices, [](const Vertex& vertex) {
        return vertex.flag == 1 && vertex.position[0] == 1 && vertex.position[2] == 3 && vertex.weight == 0.5;
    }));
    check_throws<ArgumentError>([&] { positions.upload_field(vertices, &Vertex::weight); }, {"8 bytes", "12-byte"});
    check_throws<ArgumentError>([&] { positions.view(0, 2).upload_field(vertices, &Vertex::position); }, {"400000"});
}
