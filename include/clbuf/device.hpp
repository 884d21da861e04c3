#pragma once

#include <clbuf/native.hpp>

#include <array>
#include <compare>
#include <cstddef>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clbuf {

/// The kinds of device, in order of preference. An emulator is a GPU done in software: Mesa's llvmpipe.
enum class DeviceType { gpu, accelerator, cpu, emulator };

/// The enumerator's name.
std::string_view to_string(DeviceType type);

/// An OpenCL version, such as {1, 2}.
struct Version {
    int major = 0;
    int minor = 0;

    bool operator==(const Version&) const = default;
    std::strong_ordering operator<=>(const Version&) const = default; // NOLINT(modernize-use-nullptr): a false alarm
};

/// The facts about one OpenCL device. Memory sizes are in bytes.
struct Device {
    std::size_t number = 0; ///< Its place in devices(), which is also its identity and its order.
    DeviceType type = DeviceType::cpu;
    std::string name;
    std::string vendor;
    std::string platform;
    std::string driver_version;
    Version opencl_version; ///< What the runtime supports on this device.
    std::size_t compute_units = 0;
    std::size_t local_memory = 0;
    std::size_t constant_memory = 0; ///< The largest `constant` argument.
    std::size_t global_memory = 0;
    std::size_t max_allocation = 0;
    std::size_t max_work_group_size = 0;
    std::array<std::size_t, 3> max_work_item_sizes{};
    std::size_t base_alignment = 0; ///< A view that starts at a multiple of this is a true sub-buffer.
    std::size_t printf_buffer_size = 0;
    bool fp64 = false;
    bool shares_host_memory = false;
    std::vector<std::string> extensions;
    cl_device_id native = nullptr;

    bool has_extension(std::string_view extension) const;

    /// One line: name, type, compute units and memory.
    std::string description() const;

    bool operator==(const Device& other) const noexcept { return number == other.number; }
    std::strong_ordering operator<=>(const Device& other) const noexcept { return number <=> other.number; }
};

/// Prints the number and the description.
std::ostream& operator<<(std::ostream& stream, const Device& device);

/// One type of device, or any.
using DeviceFilter = std::optional<DeviceType>;

/// The devices of every platform, allowed or not. Empty when no driver is installed.
std::vector<Device> devices(DeviceFilter type = {});
std::size_t device_count(DeviceFilter type = {});

/// Limits this process to the devices with these numbers, in place of CLBUF_ALLOWED_DEVICES.
/// `std::nullopt` withdraws the call. Contexts that already exist are not affected.
void allow_devices(std::optional<std::vector<std::size_t>> numbers);

/// The devices that selection may return.
std::vector<Device> allowed_devices(DeviceFilter type = {});
std::size_t allowed_device_count(DeviceFilter type = {});

/// The first allowed device that satisfies `predicate`.
std::optional<Device> find_device(const std::function<bool(const Device&)>& predicate, DeviceFilter type = {});

/// The default ranking: by type, then a device with memory of its own, then compute units, then memory.
bool is_better(const Device& first, const Device& second);

/// The allowed device that sorts first under `better`.
std::optional<Device> best_device(const std::function<bool(const Device&, const Device&)>& better = is_better,
                                  DeviceFilter type = {});

/// The best allowed device that no live context of this process uses.
std::optional<Device> next_unused_device(DeviceFilter type = {});

/// A device, the best of a type, or text: "best", a type's name, a device number, or part of a device's,
/// vendor's or platform's name. Left empty, it is the text in CLBUF_DEVICE, or else "best".
using DeviceChoice = std::variant<std::monostate, Device, DeviceType, std::string>;

/// What a device must offer to be chosen.
struct Requirements {
    Version opencl_version{1, 2};
    std::vector<std::string> extensions;
    std::size_t memory = 0; ///< Bytes of global memory.
};

} // namespace clbuf
