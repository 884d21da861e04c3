// A host application with OpenCL-CLHPP settings of its own, and Qt's macros, in force before clbuf's headers.
#define CL_HPP_ENABLE_EXCEPTIONS
#ifdef _WIN32 // Wine has nothing newer.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#else
#define CL_HPP_TARGET_OPENCL_VERSION 200
#endif
#define CL_HPP_MINIMUM_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#include <CL/opencl.hpp>

#include "support/errors.hpp"

// NOLINTBEGIN
#define slots
#define signals public
#define emit
#define foreach(variable, container) for (variable : container)
#define forever for (;;)
// NOLINTEND
#include <clbuf/clbuf.hpp>
#if CLBUF_HAS_MESH
#include <clbuf/mesh.hpp>
#endif

using clbuf::test::check_throws;

namespace {

struct Host {
    cl::Device device{clbuf::select_device().native, true};
    cl::Context context{device};
    cl::CommandQueue queue{context, device};
    std::vector<int> start = std::vector(1024, 1);
    cl::Buffer memory{context, CL_MEM_COPY_HOST_PTR, std::size_t{4096}, start.data()};

    int read(std::size_t index) const {
        int value = 0;
        queue.enqueueReadBuffer(memory, CL_TRUE, index * sizeof value, sizeof value, &value);
        return value;
    }
};

} // namespace

TEST_CASE_FIXTURE(Host, "clbuf works on a host's context, queue and memory, and gives them back") {
    const auto counts = [&] {
        queue.finish();
        return std::vector{context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(), queue.getInfo<CL_QUEUE_REFERENCE_COUNT>(),
                           memory.getInfo<CL_MEM_REFERENCE_COUNT>()};
    };
    const auto before = counts();
    {
        const auto ours = clbuf::Context::adopt(context(), queue());
        const auto values = clbuf::BufferGPU<int>::adopt(ours, memory());
        CHECK(ours.native() == context());
        CHECK(ours.device().native == device());
        CHECK(values.queue().native() == queue());
        CHECK(values.native() == memory());
        CHECK(counts()[2] > before[2]);
    }
    CHECK(counts() == before);
}

TEST_CASE_FIXTURE(Host, "the host's commands and clbuf's take effect in order") {
    const auto ours = clbuf::Context::adopt(context(), queue());
    auto values = clbuf::BufferGPU<int>::adopt(ours, memory(), {.name = "host's"});
    const auto twice =
        clbuf::Module::from_source(ours, "kernel void twice(global int* v) { v[get_global_id(0)] *= 2; }")
            .kernel("twice");
    const clbuf::QueueScope elsewhere(ours);
    queue.enqueueFillBuffer(memory, 3, 0, 4096);
    twice(clbuf::Range{512}, values.view(512, 512));
    CHECK(read(511) == 3);
    CHECK(read(512) == 6);

    values.resize(10);
    check_throws<clbuf::ArgumentError>([&] { values.resize(1025); }, {"'host's'", "cannot grow"});

    const cl_buffer_region region{2048, 2048};
    const cl::Buffer half = memory.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    auto part = clbuf::BufferGPU<int>::adopt(ours, half());
    twice(clbuf::Range{256}, part.view(256, 256));
    CHECK(read(767) == 6);
    CHECK(read(768) == 12);
}

TEST_CASE_FIXTURE(Host, "a kernel uses the host's memory only as its flags allow") {
    const auto ours = clbuf::Context::adopt(context(), queue());
    const auto copy =
        clbuf::Module::from_source(ours, "kernel void copy(global const int* a, global int* b) { *b = *a; }")
            .kernel("copy");
    auto input = clbuf::BufferGPU<int>::adopt(ours, cl::Buffer(context, CL_MEM_READ_ONLY, 4)());
    auto output = clbuf::BufferGPU<int>::adopt(ours, cl::Buffer(context, CL_MEM_WRITE_ONLY, 4)());
    input.upload({7});
    copy(clbuf::Range{1}, input, output);
    CHECK(output.download() == std::vector{7});
    check_throws<clbuf::ArgumentError>([&] { copy(clbuf::Range{1}, input, input); }, {"CL_MEM_READ_ONLY"});
    check_throws<clbuf::ArgumentError>([&] { copy(clbuf::Range{1}, output, output); }, {"CL_MEM_WRITE_ONLY"});
}

TEST_CASE_FIXTURE(Host, "each side keeps its own way of reporting errors") {
    const auto ours = clbuf::Context::adopt(context(), queue());
    CHECK_THROWS_AS(cl::Buffer(context, CL_MEM_READ_WRITE, 0), cl::Error);
    CHECK_THROWS_AS(cl::Program(context, "not OpenCL", true), cl::Error);
    CHECK_THROWS_AS(clbuf::Module::from_source(ours, "not OpenCL"), clbuf::BuildError);
    const auto oversized = clbuf::Context::adopt(context(), queue(), {.configure = [](clbuf::Device& facts) {
                                                     facts.global_memory = facts.max_allocation = std::size_t{1} << 60U;
                                                 }});
    CHECK_THROWS_AS(clbuf::BufferGPU<char>(oversized, std::size_t{1} << 50U, clbuf::uninitialized), clbuf::OutOfMemory);
}

TEST_CASE_FIXTURE(Host, "handles that do not belong together are refused") {
    const clbuf::Context other;
    const cl::CommandQueue unordered(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    check_throws<clbuf::ArgumentError>([&] { clbuf::Context::adopt(other.native(), queue()); }, {"another cl_context"});
    check_throws<clbuf::ArgumentError>([&] { clbuf::Context::adopt(context(), unordered()); }, {"out-of-order"});
    check_throws<clbuf::ArgumentError>([&] { clbuf::Context::adopt(context(), queue(), {.profile = true}); },
                                       {"CL_QUEUE_PROFILING_ENABLE"});
    check_throws<clbuf::ArgumentError>([&] { clbuf::BufferGPU<int>::adopt(other, memory()); },
                                       {"not a buffer of this context"});
    const auto ours = clbuf::Context::adopt(context(), queue());
    check_throws<clbuf::ArgumentError>([&] { clbuf::BufferGPU<int>::adopt(ours, memory(), {.element_size = 3}); },
                                       {"4096 bytes", "12-byte"});
}
