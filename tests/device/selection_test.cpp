#include "support/environment.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <sstream>

using namespace clbuf;
using test::check_throws;
using test::ScopedVariable;

// The suite runs with two PoCL devices, so that there is a choice to make.

TEST_CASE("an emulator is taken only when it is named") {
    const auto as_emulator = [](Device& device) { device.type = DeviceType::emulator; };
    CHECK_THROWS_AS(select_device({.device = "best", .configure = as_emulator}), ArgumentError);
    CHECK(select_device({.device = "emulator", .configure = as_emulator}).type == DeviceType::emulator);
}

TEST_CASE("devices have their facts, an order and a printed form") {
    const std::vector<Device> all = devices();
    REQUIRE(all.size() >= 2);
    CHECK(std::ranges::is_sorted(all));
    CHECK(device_count(DeviceType::cpu) + device_count(DeviceType::gpu) + device_count(DeviceType::accelerator) +
              device_count(DeviceType::emulator) ==
          all.size());
    for (const Device& device : all) {
        CHECK(device.opencl_version >= Version{1, 2});
        CHECK(device.max_allocation <= device.global_memory);
        CHECK(device.base_alignment >= 128);
        CHECK(device.printf_buffer_size > 0);
        CHECK_FALSE(device.has_extension("cl_khr"));
        CHECK(device.has_extension(device.extensions.back()));
        CHECK((std::ostringstream() << device).str().starts_with(std::to_string(device.number) + ": " + device.name));
    }
}

TEST_CASE("a GPU comes before a CPU, whatever their order") {
    for (const Device& promoted : devices()) {
        const auto configure = [&](Device& device) {
            device.type = device == promoted ? DeviceType::gpu : DeviceType::cpu;
        };
        CHECK(select_device({.device = "best", .configure = configure}) == promoted);
    }
}

TEST_CASE("a device is chosen by number, type or name, and an option beats the environment") {
    const Device last = devices().back();
    const ScopedVariable variable("CLBUF_DEVICE", std::to_string(last.number) + " ");
    CHECK(Context().device() == last);
    CHECK(select_device({.device = devices().front()}).number == 0);
    CHECK(select_device({.device = "CPU"}).type == DeviceType::cpu);
    CHECK(select_device({.device = DeviceType::cpu}).type == DeviceType::cpu);
    CHECK(select_device({.device = last.name.substr(1)}).name == last.name);
    check_throws<ArgumentError>([] { Context({.device = "abacus"}); }, {"'abacus'", last.name});
    check_throws<ArgumentError>([] { Context({.device = "99"}); }, {"'99'"});
}

TEST_CASE("a job can be spread over all suitable devices of the best one's type") {
    const ScopedVariable variable("CLBUF_DEVICE", " CPU");
    CHECK(select_devices().size() == device_count(DeviceType::cpu));
    CHECK(select_devices().front() == select_device());
    CHECK(select_devices({.device = "1"}) == std::vector{devices()[1]});
    const auto promote = [](Device& device) { device.type = device.number == 1 ? DeviceType::gpu : DeviceType::cpu; };
    CHECK(select_devices({.device = "best", .configure = promote}) == std::vector{devices()[1]});
}

TEST_CASE("a device is found by predicate or comparator") {
    CHECK(find_device([](const Device& device) { return device.number == 1; })->number == 1);
    CHECK_FALSE(find_device([](const Device&) { return true; }, DeviceType::accelerator));
    CHECK(best_device(std::greater()) == devices().back());
    CHECK(best_device(std::less(), DeviceType::cpu) == devices(DeviceType::cpu).front());
}

TEST_CASE("the allow-list narrows every kind of selection") {
    const ScopedVariable any_device("CLBUF_DEVICE", "");
    const ScopedVariable variable("CLBUF_ALLOWED_DEVICES", " 1, ");
    CHECK(allowed_device_count() == 1);
    CHECK(best_device()->number == 1);
    CHECK(select_device({.allowed_devices = {{0}}}).number == 0);
    check_throws<ArgumentError>([] { Context({.device = "0"}); }, {"allow-list"});

    allow_devices({{0, 1}});
    {
        const Context first({.device = next_unused_device().value()});
        const Context second({.device = next_unused_device().value()});
        CHECK(first.device() != second.device());
        CHECK_FALSE(next_unused_device());
        first.release();
        CHECK(next_unused_device() == first.device());
    }
    check_throws<ArgumentError>([] { allow_devices({{99}}); }, {"device 99"});
    allow_devices(std::nullopt);

    const ScopedVariable wrong("CLBUF_ALLOWED_DEVICES", "first");
    check_throws<ArgumentError>([] { allowed_devices(); }, {"CLBUF_ALLOWED_DEVICES", "'first'"});
    const ScopedVariable gap("CLBUF_ALLOWED_DEVICES", "0,,1");
    check_throws<ArgumentError>([] { allowed_devices(); }, {"CLBUF_ALLOWED_DEVICES", "'0,,1'"});
}

TEST_CASE("an unmet requirement says what is missing") {
    const Requirements required{.opencl_version = {9, 1}, .extensions = {"cl_magic"}, .memory = std::size_t{1} << 50U};
    check_throws<ArgumentError>([&] { Context({.require = required}); }, {"OpenCL 9.1", "cl_magic", "1 PiB"});
}

TEST_CASE("the library obeys the configurator") {
    std::size_t calls = 0;
    const Context context({.configure = [&](Device& device) {
        ++calls;
        device.max_allocation = 4096;
        device.max_work_group_size = 8;
        device.base_alignment = 1024;
    }});
    CHECK(calls == device_count());
    check_throws<OutOfMemory>([&] { BufferGPU<char>(context, 4097); }, {"largest allocation is 4 KiB"});
    CHECK_FALSE(BufferGPU<char>(context, 4096).view(512, 1).is_aligned());
    const Kernel idle = Module::from_source(context, "kernel void idle(int unused) {}").kernel("idle");
    check_throws<ArgumentError>([&] { idle(Range{16}.groups_of(16), 0); }, {"allows 8"});
    check_throws<ArgumentError>([] { Context({.configure = [](Device& device) { device.base_alignment = 1; }}); },
                                {"base alignment"});
}
