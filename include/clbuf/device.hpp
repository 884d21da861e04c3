#pragma once

#include <clbuf/export.hpp>
#include <clbuf/native.hpp>
#include <clbuf/quirks.hpp>

#include <array>
#include <compare>
#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clbuf {

/// The kinds of device, in order of preference. An emulator is a GPU done in software: Mesa's llvmpipe.
enum class DeviceType { gpu, accelerator, cpu, emulator };

/// The type's name, such as "gpu".
CLBUF_API std::string_view to_string(DeviceType type);

/// An OpenCL version, such as {1, 2}.
struct Version {
    int major = 0;
    int minor = 0;

    bool operator==(const Version&) const = default;
    std::strong_ordering operator<=>(const Version&) const = default; // NOLINT(modernize-use-nullptr): a false alarm
};

/// The facts about one OpenCL device. Memory sizes are in bytes.
struct CLBUF_API Device {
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
    std::size_t max_allocation = 0; ///< The size of the largest possible buffer.
    std::size_t max_work_group_size = 0;
    std::array<std::size_t, 3> max_work_item_sizes{};
    std::size_t base_alignment = 0; ///< A view that starts at a multiple of this is a true sub-buffer.
    std::size_t printf_buffer_size = 0;
    bool fp64 = false;                         ///< Whether kernels can use `double`.
    bool shares_host_memory = false;           ///< Whether the device works in the host's own memory, as a CPU does.
    bool has_images = false;                   ///< Whether it has images and samplers.
    std::array<std::size_t, 2> max_image_2d{}; ///< The largest width and height, in pixels.
    std::array<std::size_t, 3> max_image_3d{};
    std::vector<std::string> extensions;
    cl_device_id native = nullptr;
    Quirks quirks;

    bool has_extension(std::string_view extension) const;

    /// Gives the name, type, compute units and memory on one line.
    std::string description() const;

    bool operator==(const Device& other) const noexcept { return number == other.number; }
    std::strong_ordering operator<=>(const Device& other) const noexcept { return number <=> other.number; }
};

/// Prints the number and the description.
CLBUF_API std::ostream& operator<<(std::ostream& stream, const Device& device);

/// Restricts a search to one type of device. Left empty, it allows any.
using DeviceFilter = std::optional<DeviceType>;

/// The devices of every platform, whether this process is allowed to use them or not. There are none if no driver is
/// installed. <clbuf/selection.hpp> has the ways to choose among them.
CLBUF_API std::vector<Device> devices(DeviceFilter type = {});
CLBUF_API std::size_t device_count(DeviceFilter type = {});

/// Says which device to use: that very device, the best of a type, or text. The text is "best", a type's name, a device
/// number, or part of a device's, vendor's or platform's name. An empty choice stands for the text in CLBUF_DEVICE, or
/// else "best".
using DeviceChoice = std::variant<std::monostate, Device, DeviceType, std::string>;

/// What a device must offer to be chosen.
struct Requirements {
    Version opencl_version{1, 2};
    std::vector<std::string> extensions;
    std::size_t memory = 0; ///< The least global memory, in bytes.
};

} // namespace clbuf
