// Which devices this process may use, and which it is using.

#include "base/immortal.hpp"
#include "base/text.hpp"
#include "device/selection.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace clbuf::detail {
namespace {

using Numbers = std::optional<std::vector<std::size_t>>;

struct ProcessDevices {
    std::mutex mutex;
    Numbers allowed;
    std::multiset<std::size_t> in_use;
};

Numbers allowed_by_environment() {
    const auto list = environment("CLBUF_ALLOWED_DEVICES");
    if (!list) {
        return std::nullopt;
    }
    std::vector<std::size_t> numbers;
    for (const std::string& part : split(*list, ',')) {
        const auto number = parse_number(trimmed(part));
        if (!number) {
            fail("CLBUF_ALLOWED_DEVICES is '{}'; give device numbers, such as 0,2", *list);
        }
        numbers.push_back(*number);
    }
    return numbers;
}

Numbers allowed_numbers() {
    auto& process = immortal<ProcessDevices>();
    const std::lock_guard lock(process.mutex);
    return process.allowed ? process.allowed : allowed_by_environment();
}

} // namespace

DeviceClaim::DeviceClaim(const Device& device) : number_(device.number) {
    auto& process = immortal<ProcessDevices>();
    const std::lock_guard lock(process.mutex);
    process.in_use.insert(number_);
}

DeviceClaim::~DeviceClaim() {
    auto& process = immortal<ProcessDevices>();
    const std::lock_guard lock(process.mutex);
    process.in_use.erase(process.in_use.find(number_));
}

} // namespace clbuf::detail

namespace clbuf {

void allow_devices(std::optional<std::vector<std::size_t>> numbers) {
    for (const std::size_t number : numbers.value_or(std::vector<std::size_t>())) {
        if (number >= device_count()) {
            detail::fail("cannot allow device {}: there are {}, numbered from 0", number, device_count());
        }
    }
    auto& process = detail::immortal<detail::ProcessDevices>();
    const std::lock_guard lock(process.mutex);
    process.allowed = std::move(numbers);
}

std::vector<Device> allowed_devices(DeviceFilter type) {
    std::vector<Device> found = devices(type);
    if (const auto numbers = detail::allowed_numbers()) {
        std::erase_if(found, [&](const Device& device) { return std::ranges::count(*numbers, device.number) == 0; });
    }
    return found;
}

std::size_t allowed_device_count(DeviceFilter type) {
    return allowed_devices(type).size();
}

std::optional<Device> next_unused_device(DeviceFilter type) {
    std::vector<Device> found = detail::candidates(type);
    auto& process = detail::immortal<detail::ProcessDevices>();
    const std::lock_guard lock(process.mutex);
    std::erase_if(found, [&](const Device& device) { return process.in_use.contains(device.number); });
    return found.empty() ? std::nullopt : std::optional(*std::ranges::min_element(found, is_better));
}

} // namespace clbuf
