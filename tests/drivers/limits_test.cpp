#include "mock_driver.hpp"
#include "support/errors.hpp"

#include <clbuf/mesh.hpp>

#include <doctest/doctest.h>

#include <numeric>

using namespace clbuf;

namespace {

constexpr std::size_t local_memory = 32768;

/// The device allows groups of 256, as Mali's and Adreno's do, although their larger kernels cannot run them.
Context open_as_gpu() {
    return Context({.device = "1", .configure = [](Device& device) {
                        device.type = DeviceType::gpu;
                        device.max_work_group_size = 256;
                        device.local_memory = local_memory;
                    }});
}

} // namespace

TEST_CASE("the primitives fit their groups to each kernel's own limit") {
    test::MockDriver driver;
    driver.group_limit = [](const std::string& kernel) -> std::size_t {
        return kernel == "distribute" ? 128 : kernel == "reduce_chunks" ? 48 : 192;
    };
    const Context context = open_as_gpu();
    std::vector<std::uint32_t> values(30'011);
    std::iota(values.rbegin(), values.rend(), 0);
    BufferGPU<std::uint32_t> buffer(context, values);
    CHECK(reduce(buffer) == 30'011U * 30'010 / 2);
    sort(buffer);
    std::ranges::reverse(values);
    CHECK(buffer.download() == values);
    inclusive_scan(buffer, buffer);
    std::partial_sum(values.begin(), values.end(), values.begin());
    CHECK(buffer.download() == values);
}

TEST_CASE("a sort takes smaller groups where the driver adds to its local memory, or else says what is short") {
    test::MockDriver driver;
    driver.local_memory = local_memory;
    const auto group_of_sort = [&](std::size_t overhead) {
        driver.local_overhead = overhead;
        std::vector<std::uint32_t> values(30'011);
        std::iota(values.rbegin(), values.rend(), 0);
        BufferGPU<std::uint32_t> buffer(open_as_gpu(), values);
        sort(buffer);
        std::ranges::reverse(values);
        CHECK(buffer.download() == values);
        return driver.last_group.at("distribute");
    };
    CHECK(group_of_sort(0) == 256);
    if (driver.has_seen_local_memory) {
        CHECK(group_of_sort(local_memory * 5 / 8) < 256);
        test::check_throws<ArgumentError>([&] { group_of_sort(local_memory); }, {"local memory"});
    }
}

TEST_CASE("mesh kernels fit their groups to their own limits") {
    test::MockDriver driver;
    driver.group_limit = [](const std::string&) -> std::size_t { return 48; };
    const mesh::DeviceMesh triangle(open_as_gpu(), {{{0, 0, 0}, {3, 0, 0}, {0, 4, 0}}, {{0, 1, 2}}},
                                    {.origin = mesh::Point{}});
    CHECK(triangle.area() == doctest::Approx(6));
    mesh::RayIntersectionBuffer hits(triangle.context());
    triangle.bvh().closest_points(BufferGPU<float>(triangle.context(), std::vector{1.F, 1.F, 2.F}, {.element_size = 3}),
                                  hits);
    CHECK(hits.download().at(0).distance == doctest::Approx(2));
}

TEST_CASE("groups shrink only where the range allows it") {
    test::MockDriver driver;
    driver.group_limit = [](const std::string&) -> std::size_t { return 48; };
    const Context context = open_as_gpu();
    const Kernel group_size =
        Module::from_source(context, "kernel void k(global uint* size) { atomic_max(size, get_local_size(0)); }")
            .kernel("k");
    for (const auto& [wanted, expected] : {std::pair{256U, 32U}, {48U, 48U}, {80U, 16U}}) {
        BufferGPU<std::uint32_t> size(context, 1);
        group_size(Range{2 * wanted}.groups_of_at_most(wanted), size);
        CHECK(size.download().front() == expected);
    }
    BufferGPU<std::uint32_t> size(context, 1);
    CHECK_THROWS_AS(group_size(Range{256}.groups_of(256), size), ArgumentError);
}
