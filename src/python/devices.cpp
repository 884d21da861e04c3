#include "devices.hpp"

#include "call.hpp"
#include "values.hpp"

#include <clbuf/selection.hpp>

namespace clbuf::python {
namespace {

py::object sizes_object(std::span<const std::size_t> sizes) {
    return py::tuple(list_of(sizes, [](std::size_t size) { return py::int_(size); }));
}

py::object list_devices(Given type, Given allowed) {
    DeviceFilter filter;
    if (!type.is_none()) {
        filter = static_cast<DeviceType>(to_choice(type, "type", {"gpu", "accelerator", "cpu", "emulator"}));
    }
    const auto list = to_flag(allowed, "allowed") ? allowed_devices : devices;
    return list_of(without_gil([&] { return list(filter); }), device_object);
}

} // namespace

py::object device_object(const Device& device) {
    return record("Device",
                  {{"number", device.number},
                   {"type", std::string(to_string(device.type))},
                   {"name", device.name},
                   {"vendor", device.vendor},
                   {"platform", device.platform},
                   {"driver_version", device.driver_version},
                   {"opencl_version", py::make_tuple(device.opencl_version.major, device.opencl_version.minor)},
                   {"compute_units", device.compute_units},
                   {"local_memory", device.local_memory},
                   {"constant_memory", device.constant_memory},
                   {"global_memory", device.global_memory},
                   {"max_allocation", device.max_allocation},
                   {"max_work_group_size", device.max_work_group_size},
                   {"max_work_item_sizes", sizes_object(device.max_work_item_sizes)},
                   {"base_alignment", device.base_alignment},
                   {"fp64", device.fp64},
                   {"shares_host_memory", device.shares_host_memory},
                   {"has_images", device.has_images},
                   {"max_image_2d", sizes_object(device.max_image_2d)},
                   {"max_image_3d", sizes_object(device.max_image_3d)},
                   {"extensions", py::tuple(list_of(device.extensions, text_object))},
                   {"description", device.description()}});
}

DeviceChoice to_device_choice(py::handle given) {
    if (given.is_none()) {
        return {};
    }
    if (PyUnicode_Check(given.ptr())) {
        return to_text(given, "device");
    }
    const bool is_device = py::isinstance(given, from_package("clbuf.results", "Device"));
    return std::to_string(is_device ? to_count(given.attr("number"), "device") : to_count(given, "device"));
}

void bind_devices(py::module_& module) {
    define(module, "devices", "Lists the devices of every platform, or only those that this process is allowed to use.",
           list_devices, unset("type"), py::kw_only(), "allowed"_a = false);
    define(
        module, "allow_devices", "Limits new contexts to the devices with these numbers. None undoes that.",
        [](Given numbers) -> py::object {
            allow_devices(maybe(to_counts, numbers, "numbers"));
            return py::none();
        },
        "numbers"_a);
}

} // namespace clbuf::python
