#include "device/discovery.hpp"

#include "base/exit.hpp"
#include "base/immortal.hpp"
#include "base/opencl.hpp"
#include "base/text.hpp"
#include "device/quirks.hpp"
#include "os/os.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <ostream>
#include <sstream>

namespace clbuf::detail {
namespace {

template <class Object>
std::string query_text(const Object& object, cl_uint fact) {
    return std::string(trimmed(query<std::string>(object, fact)));
}

DeviceType type_of(const cl::Device& handle) {
    if (is_emulator(query_text(handle, CL_DEVICE_NAME))) {
        return DeviceType::emulator;
    }
    const auto bits = query<cl_device_type>(handle, CL_DEVICE_TYPE);
    // A simulator claims every type; it runs on the CPU.
    if ((bits & CL_DEVICE_TYPE_CPU) != 0) {
        return DeviceType::cpu;
    }
    return (bits & CL_DEVICE_TYPE_GPU) != 0 ? DeviceType::gpu : DeviceType::accelerator;
}

Device read_facts(const cl::Device& handle, std::size_t number) {
    std::istringstream extensions(query_text(handle, CL_DEVICE_EXTENSIONS));
    extensions.imbue(std::locale::classic());
    auto item_sizes = query<std::vector<std::size_t>>(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    item_sizes.resize(3, 1);
    // The specification fixes the form: "OpenCL MAJOR.MINOR anything".
    const std::string version_text = query_text(handle, CL_DEVICE_VERSION);
    Device device{
        .number = number,
        .type = type_of(handle),
        .name = query_text(handle, CL_DEVICE_NAME),
        .vendor = query_text(handle, CL_DEVICE_VENDOR),
        .platform = query_text(cl::Platform(query<cl_platform_id>(handle, CL_DEVICE_PLATFORM)), CL_PLATFORM_NAME),
        .driver_version = query_text(handle, CL_DRIVER_VERSION),
        .opencl_version = parse_version(version_text.substr(version_text.find(' ') + 1)),
        .compute_units = query<cl_uint>(handle, CL_DEVICE_MAX_COMPUTE_UNITS),
        .local_memory = query<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE),
        .constant_memory = query<cl_ulong>(handle, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        .global_memory = query<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_allocation = query<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .max_work_group_size = query<std::size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .max_work_item_sizes = {item_sizes[0], item_sizes[1], item_sizes[2]},
        .base_alignment = query<cl_uint>(handle, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
        .shares_host_memory = query<cl_bool>(handle, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE,
        .extensions = {std::istream_iterator<std::string>(extensions), {}},
        .native = handle(),
    };
    if (device.opencl_version >= Version{1, 2}) {
        device.printf_buffer_size = query<std::size_t>(handle, CL_DEVICE_PRINTF_BUFFER_SIZE);
    }
    device.has_images = query<cl_bool>(handle, CL_DEVICE_IMAGE_SUPPORT) == CL_TRUE;
    if (device.has_images) {
        const auto limit = [&](cl_uint fact) { return query<std::size_t>(handle, fact); };
        device.max_image_2d = {limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT)};
        device.max_image_3d = {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                               limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
    }
    device.fp64 = device.has_extension("cl_khr_fp64");
    device.quirks = quirks_of(device, version_text);
    return device;
}

std::vector<cl::Platform> find_platforms() {
    constexpr const char* driver_list = "OCL_ICD_FILENAMES";
    const std::string drivers = os::variable(driver_list);
    std::vector<cl::Platform> platforms;
    const cl_int status = cl::Platform::get(&platforms);
    // Some ICD loaders cut this list short in place, and a child process would then see only the first driver.
    if (os::variable(driver_list) != drivers) {
        os::set_variable(driver_list, drivers);
    }
    if (status != CL_PLATFORM_NOT_FOUND_KHR) {
        check(status, "clGetPlatformIDs");
    }
    return platforms;
}

std::vector<Device> detect_devices() {
    watch_for_forks();
    std::vector<Device> found;
    for (const cl::Platform& platform : find_platforms()) {
        // A driver whose hardware is absent or broken must not hide the other drivers' devices.
        std::vector<cl::Device> handles;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
        for (const cl::Device& handle : handles) {
            try {
                found.push_back(read_facts(handle, found.size()));
            } catch (const Error&) {
                continue;
            }
        }
    }
    return found;
}

/// Detection runs once, on one thread: some drivers cannot start up on two at a time.
struct Detected {
    std::vector<Device> all = detect_devices();
};

} // namespace

Device describe_device(cl_device_id id) {
    cl_device_id root = id;
    while (auto* const parent = query<cl_device_id>(cl::Device(root, true), CL_DEVICE_PARENT_DEVICE)) {
        root = parent;
    }
    const std::vector<Device>& all = immortal<Detected>().all;
    return read_facts(cl::Device(id, true), std::ranges::find(all, root, &Device::native) - all.begin());
}

} // namespace clbuf::detail

namespace clbuf {

std::vector<Device> devices(DeviceFilter type) {
    std::vector<Device> found = detail::immortal<detail::Detected>().all;
    std::erase_if(found, [&](const Device& device) { return type && device.type != *type; });
    return found;
}

std::size_t device_count(DeviceFilter type) {
    return devices(type).size();
}

std::string_view to_string(DeviceType type) {
    return std::array{"gpu", "accelerator", "cpu", "emulator"}.at(static_cast<std::size_t>(type));
}

bool Device::has_extension(std::string_view extension) const {
    return std::ranges::find(extensions, extension) != extensions.end();
}

std::string Device::description() const {
    return fmt::format("{} ({}, {} compute units, {})", name, to_string(type), compute_units,
                       detail::byte_size(global_memory));
}

std::ostream& operator<<(std::ostream& stream, const Device& device) {
    return stream << fmt::format("{}: {}", device.number, device.description());
}

} // namespace clbuf
