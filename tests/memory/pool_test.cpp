#include "memory/bytes.hpp"
#include "support/errors.hpp"
#include "support/raw_opencl.hpp"

#include <clbuf/clbuf.hpp>

#include <sstream>

#include <random>

using namespace clbuf;
using test::bytes;
using test::check_throws;
using test::describe_as_nvidia;
using test::mib;

TEST_CASE("a steady workload asks the driver for nothing once warm") {
    const Context context;
    BufferGPU<char> kept(context);
    const auto frame = [&] {
        for (const std::size_t size : {100 * mib, 3 * mib, std::size_t{5000}, 40 * mib}) {
            kept.resize(size / 100);
            std::vector<BufferGPU<char>> many;
            for (std::size_t part = 0; part < 100 * mib / size && part < 50; ++part) {
                many.push_back(bytes(context, size));
                many.back().view(0, 1).fill(1);
            }
        }
    };
    for (int warm_up = 0; warm_up < 3; ++warm_up) {
        frame();
    }
    const MemoryStats warm = context.stats();
    frame();
    frame();
    CHECK(context.stats().driver_allocations == warm.driver_allocations);
    CHECK(context.stats().sub_buffers_created == warm.sub_buffers_created);
    CHECK(context.stats().bytes_moved == 0);
}

TEST_CASE("small buffers share an allocation, and trim gives idle ones back") {
    const Context context;
    std::vector<BufferGPU<char>> small;
    std::generate_n(std::back_inserter(small), 1000, [&] { return bytes(context, 100); });
    CHECK(context.stats().driver_allocations == 1);
    CHECK(context.stats().live_buffers == 1000);
    small.clear();
    CHECK(context.stats().bytes_in_use == 0);
    CHECK(context.stats().bytes_held > 0);
    context.trim();
    CHECK(context.stats().bytes_held == 0);
}

TEST_CASE("a small buffer does not pin a huge idle allocation") {
    const Context context;
    bytes(context, 256 * mib);
    const auto small = bytes(context, 1000);
    context.trim();
    CHECK(context.stats().bytes_held < 8 * mib);
}

TEST_CASE("a growing buffer leaves no trail of idle allocations") {
    const Context context;
    BufferGPU<char> growing(context);
    for (std::size_t size = mib; size < 200 * mib; size += mib) {
        growing.resize(size, uninitialized);
    }
    CHECK(context.stats().bytes_held < 2 * growing.capacity());
}

TEST_CASE("a budget holds, idle memory is given back first, and the error names the largest holders") {
    const Context context({.memory_budget = 64 * mib});
    bytes(context, 40 * mib);
    bytes(context, 64 * mib);
    const auto mesh = bytes(context, 50 * mib, "mesh");
    BufferGPU<char> kept(context, std::vector<char>{1, 2}, {.name = "kept"});
    check_throws<OutOfMemory>([&] { kept.resize(20 * mib); },
                              {"20 MiB", "'kept'", "budget is 64 MiB", "'mesh' (50 MiB)"});
    CHECK(kept.download() == std::vector<char>{1, 2});
    CHECK(context.stats().peak_bytes_held <= 64 * mib);
}

TEST_CASE("growth that cannot be geometric is exact") {
    const Context context({.memory_budget = 21 * mib + 1});
    auto values = bytes(context, 10 * mib);
    values.resize(11 * mib);
    CHECK(values.capacity() == 11 * mib);
}

TEST_CASE("without pooling, each buffer is its own allocation of its exact size") {
    const Context context({.pooling = false});
    const auto kept = bytes(context, 3);
    bytes(context, 5);
    CHECK(context.stats().driver_allocations == 2);
    CHECK(context.stats().bytes_held == 3);
}

TEST_CASE("views that never repeat do not pile up sub-buffers, nor lose the handles in use") {
    ContextOptions options{.guard = false};
    SUBCASE("on this driver") {}
    SUBCASE("on one that minds overlaps") {
        options.configure = describe_as_nvidia;
    }
    const Context context(options);
    const std::size_t step = context.device().base_alignment;
    auto values = bytes(context, 300 * step);
    values.fill(0);
    cl_mem lent = values.view(step, 1).native();
    values.view(2 * step, 1).borrow();
    const std::size_t before = context.stats().sub_buffers_created;
    constexpr std::size_t views = 20'000;
    for (std::size_t index = 0; index < views; ++index) {
        values.view(index % 200 * step, 2 + index / 200 * step).borrow();
    }
    values.view(0, 2).borrow();
    CHECK(context.stats().sub_buffers_created > before + views);
    CHECK(values.view(step, 1).native() == lent);
    values.view(0, 2).fill(3);
    CHECK(values.view(1, 2).download() == std::vector<char>{3, 0});
}

TEST_CASE("overlapping sub-buffers stay few where the driver minds them, while handles come and go") {
    const Context context({.configure = describe_as_nvidia, .guard = false});
    const std::size_t step = context.device().base_alignment;
    const auto sub_buffers_alive = [](cl_mem any) {
        cl_mem root = nullptr;
        cl_uint references = 0;
        clGetMemObjectInfo(any, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &root, nullptr);
        clGetMemObjectInfo(root, CL_MEM_REFERENCE_COUNT, sizeof references, &references, nullptr);
        return references; // where a driver counts them at all
    };
    auto kept = bytes(context, step);
    cl_mem lent = kept.native();
    std::array held{bytes(context, step), bytes(context, step)};
    std::mt19937 random(1);
    for (std::size_t round = 0; round < 2000; ++round) {
        bytes(context, (1 + random() % 400) * step).fill(1);
        BufferGPU<char>& renewed = held.at(round % 2);
        renewed = bytes(context, (1 + random() % 400) * step);
        renewed.native();
    }
    context.finish();
    CHECK(context.stats().sub_buffers_created > 3000);
    CHECK(sub_buffers_alive(lent) < 300);
    CHECK(kept.native() == lent);
}

TEST_CASE("the report lists live buffers, largest first, and the fragmentation") {
    const Context context;
    auto hole = bytes(context, mib / 2);
    BufferGPU<float> points(context, 1024, {.element_size = 3, .name = "points"});
    const auto large = bytes(context, mib, "large");
    points.resize(10);
    hole.release();

    const MemoryReport report = context.memory_report();
    REQUIRE(report.buffers.size() == 2);
    CHECK(report.buffers[0].name == "large");
    CHECK(report.buffers[1].count == 10);
    CHECK(report.buffers[1].capacity == 1024);
    CHECK(report.stats.peak_bytes_in_use == report.stats.bytes_in_use + mib / 2);
    CHECK(report.largest_idle_block == mib / 2);
    CHECK(report.fragmentation == doctest::Approx(0.494).epsilon(0.001));
    CHECK((std::ostringstream() << report).str().find("buffer 'points': 10 of 1024 elements") != std::string::npos);
}
