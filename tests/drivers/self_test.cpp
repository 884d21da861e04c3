#include "mock_driver.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/mesh.hpp>

#include <sstream>

using namespace clbuf;

namespace {

float sum_on(const Context& context) {
    return reduce(BufferGPU<float>(context, std::vector{1.F, 2.F, 4.F}));
}

/// Verdicts last as long as the process, so each test has a driver version of its own, for both devices.
ContextOptions untested(const std::string& version, const char* choice, const std::filesystem::path& cache = {}) {
    const auto describe = [version](Device& device) {
        device.driver_version = version;
        device.quirks.tested = false;
    };
    return {.device = choice, .configure = describe, .cache_folder = cache};
}

} // namespace

TEST_CASE("a tested driver runs no self-test") {
    test::MockDriver driver;
    CHECK(sum_on(Context({.device = "1", .configure = [](Device& device) { device.quirks.tested = true; }})) == 7);
    CHECK_FALSE(driver.launched.contains("scan"));
}

TEST_CASE("an untested driver runs the self-test once") {
    test::MockDriver driver;
    CHECK(sum_on(Context(untested("sound", "0"))) == 7);
    CHECK(driver.launched.contains("scan"));
    driver.launched.clear();
    CHECK(sum_on(Context(untested("sound", "0"))) == 7);
    CHECK_FALSE(driver.launched.contains("scan"));
}

TEST_CASE("a driver that corrupts a sum gives an error, and the cache remembers it") {
    const test::TempFolder cache;
    test::MockDriver driver;
    driver.corrupted_kernel = "reduce_chunks";
    driver.corrupted_parameter = "result";
    const Context context(untested("6.66", "0", cache.path()));
    test::check_throws<Error>([&] { sum_on(context); }, {context.device().name, "driver 6.66", "sum: value 0 is 42"});

    // This process knows only of the first device. The cache speaks for every device like it.
    CHECK(select_device(untested("6.66", "cpu")).number == 1);
    test::check_throws<ArgumentError>([&] { select_device(untested("6.66", "cpu", cache.path())); },
                                      {"failed its self-test"});
    CHECK(select_device(untested("6.67", "cpu", cache.path())).number == 0);
}

TEST_CASE("a device that corrupts a query is passed over until it passes again") {
    test::MockDriver driver;
    driver.corrupted_kernel = "closest_points";
    driver.corrupted_parameter = "hits";
    const Context context({.device = "cpu"});
    REQUIRE(context.device().number == 0);
    const mesh::Mesh triangle{{{0, 0, 0}, {3, 0, 0}, {0, 4, 0}}, {{0, 1, 2}}};
    test::check_throws<Error>([&] { mesh::compare(context, triangle, triangle); }, {"driver 9.9", "closest points"});
    CHECK(select_device({.device = "cpu"}).number == 1);
    CHECK(best_device(is_better, DeviceType::cpu) == devices().at(1));

    const Verification verification = mesh::verify_all(context);
    CHECK_FALSE(verification.passed());
    CHECK((std::ostringstream() << verification).str().find("FAILED   closest points") != std::string::npos);

    driver.corrupted_kernel.clear();
    CHECK(mesh::verify_all(Context({.device = "0"})).passed());
    CHECK(select_device({.device = "cpu"}).number == 0);
}
