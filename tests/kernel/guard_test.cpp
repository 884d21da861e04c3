#include "modules.hpp"

#include <cmath>

using namespace clbuf;
using test::check_throws;
using test::shared_context;

namespace {

Kernel guarded(std::string_view name) {
    return test::launch_module().kernel(name).guarded();
}

} // namespace

TEST_CASE("guard mode leaves right kernels right [small]") {
    BufferGPU<int> values(shared_context(), std::vector{0, 1, 2, 3, 4, 5, 6, 7});
    guarded("add")(Range{3}, values.view(1, 3), values.view(1, 3), 10);
    guarded("add")(Range{2}, values.view(0, 2), values.view(6, 2), 0);
    guarded("negate")(Range{2}, with_offset(values.view(3, 2)));
    CHECK(values.download() == std::vector{0, 11, 12, -13, -4, 5, 0, 11});

    BufferGPU<float> out(shared_context(), 1, {.element_size = 4});
    const BufferGPU<test::Pair> constant(shared_context(), std::vector<test::Pair>{{2.F, 1}});
    guarded("compose")(Range{1}, out, constant, test::Pair{1.F, 0}, std::array{1.F, 1.F, 1.F});
    CHECK(out.download().front() == 3.F);
}

TEST_CASE("a write just outside a buffer is caught, in spare capacity too") {
    BufferGPU<int> values(shared_context(), 100, {.name = "values"});
    values.reserve(1000);
    const std::size_t in_use = shared_context().stats().bytes_in_use;
    const auto poke = [&](int at) { guarded("poke")(Range{1}, values, at); };
    poke(0);
    poke(99);
    check_throws<OutOfBounds>([&] { poke(100); }, {"'poke'", "past the end of buffer 'values', at offset 100"});
    check_throws<OutOfBounds>([&] { poke(4000); }, {"offset 4000", "100 elements"});
    check_throws<OutOfBounds>([&] { poke(-1); }, {"before the start of buffer 'values', at offset -1;"});
    check_throws<OutOfBounds>([&] { poke(-4096); }, {"offset -4096;"});
    CHECK(shared_context().stats().bytes_in_use == in_use);
}

TEST_CASE("a write just outside a view is caught, and the rest of its buffer is spared") {
    const std::vector<std::uint8_t> ones(2000, 1);
    BufferGPU<std::uint8_t> bytes(shared_context(), ones, {.name = "bytes"});
    for (const std::size_t start : {0, 3, 1024}) {
        for (const int at : {-1, 5}) {
            check_throws<OutOfBounds>(
                [&] { guarded("poke_in_place")(Range{1}, with_offset(bytes.view(start, 5)), at); },
                {"view from element " + std::to_string(start) + " of buffer 'bytes'", "offset " + std::to_string(at)});
        }
    }
    CHECK(bytes.download() == ones);
}

TEST_CASE("a range that is one too long is caught, whatever the kernel computes") {
    BufferGPU<float> in(shared_context(), 4);
    BufferGPU<float> out(shared_context(), 4, {.name = "out"});
    check_throws<OutOfBounds>([&] { guarded("scale")(Range{5}, in, out, 1.F); }, {"'out', at offset 4"});
    check_throws<OutOfBounds>([&] { guarded("scale")(Range{5}, out, out, 1.001F); }, {"'out', at offset 4"});

    out.resize(5);
    guarded("scale")(Range{5}, in, out, 1.F);
    CHECK(std::isnan(out.download().back()));
}

TEST_CASE("the context's option guards every kernel, and poisons uninitialized memory") {
    const Context context({.guard = true});
    BufferGPU<int> values(context, 2, uninitialized);
    CHECK(values.download() == std::vector{-1, -1});
    const Kernel poke = Module::load(context, CLBUF_SOURCE_DIR "/tests/kernel/launch.cl").kernel("poke");
    CHECK_THROWS_AS(poke(Range{1}, values, 2), OutOfBounds);

    const std::size_t staged = context.stats().bytes_staged;
    poke.guarded(false)(Range{1}, values, 1);
    CHECK(values.download() == std::vector{-1, 0});
    CHECK(context.stats().bytes_staged == staged);
}

namespace {

const Module& stray_module() {
    static const Module module = Module::from_source(shared_context(), R"(
        kernel void look_up(global const uint* indices, global const float* table, global float* out) {
            *out = table[indices[3]];
        }
        kernel void look_up_unmarked(global uint* indices, global float* table, global float* out) {
            *out = table[indices[3]] + table[(uint)table[4]];
        }
        kernel void peek(global const int* in, global int* out) { vstore2((int2)(in[-1], in[3]), 0, out); }
        kernel void vandal(global const int* in) {
            for (volatile int delay = 0; delay < 60000; ++delay) {}
            ((global int*)in)[2] = 9;
        })");
    return module;
}

} // namespace

TEST_CASE("an index that is read just past its buffer does no harm") {
    BufferGPU<std::uint32_t> indices(shared_context(), std::vector<std::uint32_t>{0, 3, 2});
    BufferGPU<float> table(shared_context(), std::vector{0.F, 1.F, 2.F, 3.F});
    BufferGPU<float> out(shared_context(), 1);
    stray_module().kernel("look_up").guarded()(Range{1}, indices, table, out);
    CHECK(out.download().front() == 2);
    stray_module().kernel("look_up_unmarked").guarded()(Range{1}, indices, table, out);
    CHECK(out.download().front() == doctest::Approx(6).epsilon(0.05)); // twice the table's last, or a little more
}

TEST_CASE("a launch can choose each margin") {
    const BufferGPU<int> in(shared_context(), std::vector{7, 500, 9});
    BufferGPU<int> out(shared_context(), 2);
    const auto beside = [&](Margins margins) {
        std::array arguments{Argument(in), Argument(out)};
        arguments[0].set_margins(margins);
        stray_module().kernel("peek").guarded().launch(Range{1}, arguments);
        return out.download();
    };
    CHECK(beside({}) == std::vector{7, 9});
    CHECK(beside({.before = Margin::low}) == std::vector{6, 9});
    CHECK(beside({.after = Margin::high}) == std::vector{7, 518});
}

TEST_CASE("a write to a const input is caught, and the input is spared") {
    const BufferGPU<int> in(shared_context(), 4, {.name = "in"});
    check_throws<OutOfBounds>([&] { stray_module().kernel("vandal").guarded()(Range{1}, in); },
                              {"wrote to buffer 'in', which is const, at offset 2"});
    CHECK(in.download() == std::vector<int>(4));
}
