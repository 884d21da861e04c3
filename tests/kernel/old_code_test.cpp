// Kernels and hosts that were written without clbuf in mind.

#include "modules.hpp"
#include "support/raw_opencl.hpp"

#include <numeric>

using namespace clbuf;
using test::check_throws;
using test::shared_context;

namespace {

const Module& old_module() {
    static const Module module = Module::from_source(shared_context(), R"cl(
        kernel void copy(global int* from, global int* to, int count) {
            for (int i = 0; i < count; ++i) { to[i] = from ? from[i] : 7; }
        })cl");
    return module;
}

void old_copy(auto&&... arguments) {
    old_module().kernel("copy")(Range{1}, arguments...);
}

BufferGPU<int> from_zero(std::size_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return {shared_context(), values};
}

std::size_t aligned_count() {
    return shared_context().device().base_alignment / sizeof(int);
}

} // namespace

// llvmpipe crashes in this kernel, although it tests the pointer before it reads.
TEST_CASE("nullptr is a null buffer [small]" * doctest::skip(select_device().name.starts_with("llvmpipe"))) {
    auto out = from_zero(2);
    old_copy(nullptr, out, 1);
    CHECK(out.download() == std::vector{7, 1});
    TypedKernel<BufferView<int>, BufferView<int>, int>(old_module(), "copy")(Range{1}, nullptr, out, 2);
    CHECK(out.download() == std::vector{7, 7});
    check_throws<ArgumentError>([&] { old_copy(out, out, nullptr); }, {"int count", "takes a value"});
}

TEST_CASE("only_read passes a const buffer, and a view that overlaps the output [small]") {
    const auto in = from_zero(3);
    BufferGPU<int> out(shared_context(), 3);
    TypedKernel<BufferView<int>, BufferView<int>, int>(old_module(), "copy")(Range{1}, only_read(in), out, 3);
    CHECK(out.download() == std::vector{0, 1, 2});

    for (const std::size_t shift : {std::size_t{1}, aligned_count()}) {
        const std::size_t count = 2 * shift + 1;
        auto values = from_zero(shift + count);
        old_copy(only_read(values.view(0, count)), values.view(shift, count), count);
        CHECK(values.view(shift, count).download() == from_zero(count).download());
    }
}

TEST_CASE("may_overlap passes the very same bytes twice, or says why it cannot") {
    const std::size_t shift = aligned_count();
    for (const bool guarded : {false, true}) {
        auto values = from_zero(3 * shift);
        old_module().kernel("copy").guarded(guarded)(Range{1}, may_overlap(values.view(0, 2 * shift)),
                                                     values.view(shift, 2 * shift), 2 * shift);
        CHECK(values.view(2 * shift, shift).download() == from_zero(shift).download());
        check_throws<ArgumentError>([&] { old_copy(may_overlap(values.view(0, 4)), values.view(1, 4), 4); },
                                    {"global int* to", "with_offset"});
    }
}

TEST_CASE("a host's own cl_mem is an argument") {
    const Context other;
    cl_mem own = clCreateBuffer(shared_context().native(), CL_MEM_READ_WRITE, 3 * sizeof(int), nullptr, nullptr);
    cl_mem foreign = clCreateBuffer(other.native(), CL_MEM_READ_WRITE, 3 * sizeof(int), nullptr, nullptr);
    auto in = from_zero(3);
    BufferGPU<int> out(shared_context(), 3);
    old_copy(in, own, 3);
    old_copy(own, out, 3);
    CHECK(out.download() == std::vector{0, 1, 2});
    check_throws<ArgumentError>([&] { old_copy(foreign, out, 3); }, {"global int* from", "another context"});
    check_throws<ArgumentError>([&] { old_copy(in, out, own); }, {"takes a value"});
    clReleaseMemObject(own);
    clReleaseMemObject(foreign);
}

TEST_CASE("raw code launches a native kernel on two views of one buffer that are borrowed together") {
    const Kernel kernel = old_module().kernel("copy");
    cl_program program = nullptr;
    REQUIRE(clGetKernelInfo(kernel.native(), CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr) == CL_SUCCESS);
    CHECK(program == old_module().native());

    const std::size_t half = aligned_count();
    auto values = from_zero(2 * half);
    {
        const Borrow first = values.view(0, half).borrow();
        const Borrow second = values.view(half, half).borrow();
        check_throws<ArgumentError>([&] { values.view(0, 1).borrow(); }, {"bytes 0 to 4", "are borrowed"});
        const std::array memory{first.native(), second.native()};
        const auto count = static_cast<cl_int>(half);
        clSetKernelArg(kernel.native(), 0, sizeof(cl_mem), memory.data());
        clSetKernelArg(kernel.native(), 1, sizeof(cl_mem), &memory[1]);
        clSetKernelArg(kernel.native(), 2, sizeof count, &count);
        REQUIRE(clEnqueueTask(first.queue(), kernel.native(), 0, nullptr, nullptr) == CL_SUCCESS);
    }
    CHECK(values.view(half, half).download() == from_zero(half).download());
}
