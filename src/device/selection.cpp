#include "device/selection.hpp"

#include "base/disk_store.hpp"
#include "base/text.hpp"
#include "device/verdicts.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace clbuf::detail {
namespace {

/// A DeviceChoice as text, and the name of the option or variable that it came from.
struct Wish {
    std::string text;
    std::string_view origin;
};

Wish wish_of(const DeviceChoice& choice) {
    constexpr std::string_view option = "the device choice";
    if (const auto* device = std::get_if<Device>(&choice)) {
        return {std::to_string(device->number), option};
    }
    if (const auto* type = std::get_if<DeviceType>(&choice)) {
        return {std::string(to_string(*type)), option};
    }
    if (const auto* text = std::get_if<std::string>(&choice); text != nullptr && !trimmed(*text).empty()) {
        return {std::string(trimmed(*text)), option};
    }
    return {environment("CLBUF_DEVICE").value_or("best"), "CLBUF_DEVICE"};
}

bool is_type_name(std::string_view word) {
    return word == "cpu" || word == "gpu" || word == "accelerator" || word == "emulator";
}

bool matches(const Device& device, std::string_view wish) {
    const std::string word = lower_case(wish);
    if (is_type_name(word)) {
        return word == to_string(device.type);
    }
    // Three digits or more are part of a name, as in "4090".
    if (const auto number = parse_number(word); number && word.size() < 3) {
        return *number == device.number;
    }
    return word == "best" ||
           lower_case(device.name + '\n' + device.vendor + '\n' + device.platform).find(word) != std::string::npos;
}

/// Says why no context may take the device. It is empty if the driver is sound and the device meets the requirements.
std::string shortfall(const Device& device, const Requirements& required) {
    if (!device.quirks.refusal.empty()) {
        return fmt::format("is refused with driver {}: {}", device.driver_version, device.quirks.refusal);
    }
    std::vector<std::string> lacks;
    if (const Version needed = required.opencl_version; device.opencl_version < needed) {
        lacks.push_back(fmt::format("OpenCL {}.{} (it has {}.{})", needed.major, needed.minor,
                                    device.opencl_version.major, device.opencl_version.minor));
    }
    for (const std::string& extension : required.extensions) {
        if (!device.has_extension(extension)) {
            lacks.push_back("the extension " + extension);
        }
    }
    if (device.global_memory < required.memory) {
        lacks.push_back(
            fmt::format("{} of memory (it has {})", byte_size(required.memory), byte_size(device.global_memory)));
    }
    return lacks.empty() ? "" : fmt::format("lacks {}", joined(lacks, " and "));
}

/// An emulator gives wrong results, so no way of choosing a device takes one that was not asked for.
bool is_unwanted_emulator(const Device& device, bool is_asked_for) {
    return device.type == DeviceType::emulator && !is_asked_for;
}

/// What went wrong in the device's last self-test, if anything did.
std::string self_test_failure(const Device& device, const ContextOptions& options) {
    return Verdicts(options.cache_folder ? *options.cache_folder : default_cache_folder(), options.cache_limit)
        .failure_of(device);
}

Device configured(Device device, const ContextOptions& options) {
    if (!options.configure) {
        return device;
    }
    const Device detected = device;
    options.configure(device);
    device.number = detected.number;
    device.native = detected.native;
    if (!std::has_single_bit(device.base_alignment) || device.base_alignment < detected.base_alignment) {
        fail("the configurator set the base alignment of {} to {}; it must be a power of two, {} or more", device.name,
             device.base_alignment, detected.base_alignment);
    }
    if (device.compute_units == 0 || device.max_work_group_size == 0 ||
        std::ranges::min(device.max_work_item_sizes) == 0) {
        fail("the configurator left {} with no compute units or no work-items", device.name);
    }
    return device;
}

} // namespace

std::vector<Device> candidates(DeviceFilter type) {
    std::vector<Device> found = allowed_devices(type);
    std::erase_if(found, [&](const Device& device) {
        return is_unwanted_emulator(device, type.has_value()) || !shortfall(device, {}).empty() ||
               !self_test_failure(device, {}).empty();
    });
    return found;
}

Device accept_device(Device device, const ContextOptions& options) {
    device = configured(std::move(device), options);
    if (const std::string reason = shortfall(device, options.require); !reason.empty()) {
        fail("{} {}", device.description(), reason);
    }
    return device;
}

} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

std::vector<Device> select_devices(const ContextOptions& options) {
    if (device_count() == 0) {
        fail<Error>("no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL to run on the CPU "
                    "(Debian and Ubuntu: apt install pocl-opencl-icd)");
    }
    std::vector<std::size_t> allowed;
    if (options.allowed_devices) {
        allowed = *options.allowed_devices;
    } else {
        std::ranges::transform(allowed_devices(), std::back_inserter(allowed), &Device::number);
    }

    const Wish wish = wish_of(options.device);
    const bool is_automatic = lower_case(wish.text) == "best" || is_type_name(lower_case(wish.text));
    std::vector<Device> suitable;
    std::string reasons;
    for (const Device& detected : devices()) {
        const Device device = configured(detected, options);
        std::string reason = shortfall(device, options.require);
        if (!matches(device, wish.text)) {
            reason = fmt::format("does not match {} '{}'", wish.origin, wish.text);
        } else if (reason.empty() && is_unwanted_emulator(device, lower_case(wish.text) != "best")) {
            reason = "gives wrong results, and is taken only when it is named";
        } else if (std::ranges::count(allowed, device.number) == 0) {
            reason = "is not on the allow-list (CLBUF_ALLOWED_DEVICES)";
        } else if (const std::string failure = self_test_failure(device, options); is_automatic && !failure.empty()) {
            reason = fmt::format(
                "failed its self-test with driver {} ({}); to try again, run `CLBUF_DEVICE={} clbuf devices --verify`",
                device.driver_version, failure, device.number);
        }
        if (reason.empty()) {
            suitable.push_back(device);
        }
        reasons += fmt::format("\n  {}: {} {}", device.number, device.description(), reason);
    }
    if (suitable.empty()) {
        fail("no OpenCL device is suitable:{}", reasons);
    }
    std::ranges::stable_sort(suitable, is_better);
    std::erase_if(suitable, [best = suitable.front().type](const Device& device) { return device.type != best; });
    return suitable;
}

Device select_device(const ContextOptions& options) {
    return select_devices(options).front();
}

bool is_better(const Device& first, const Device& second) {
    return std::tie(first.type, first.shares_host_memory, second.compute_units, second.global_memory) <
           std::tie(second.type, second.shares_host_memory, first.compute_units, first.global_memory);
}

std::optional<Device> find_device(const std::function<bool(const Device&)>& predicate, DeviceFilter type) {
    const std::vector<Device> allowed = candidates(type);
    const auto found = std::ranges::find_if(allowed, predicate);
    return found == allowed.end() ? std::nullopt : std::optional(*found);
}

std::optional<Device> best_device(const std::function<bool(const Device&, const Device&)>& better, DeviceFilter type) {
    const std::vector<Device> allowed = candidates(type);
    return allowed.empty() ? std::nullopt : std::optional(*std::ranges::min_element(allowed, better));
}

} // namespace clbuf
