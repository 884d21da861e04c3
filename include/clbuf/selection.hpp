#pragma once

#include <clbuf/context_options.hpp>
#include <clbuf/device.hpp>
#include <clbuf/export.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace clbuf {

/// Limits this process to the devices with these numbers, in place of CLBUF_ALLOWED_DEVICES. Passing `std::nullopt`
/// undoes that. Contexts that already exist are not affected.
CLBUF_API void allow_devices(std::optional<std::vector<std::size_t>> numbers);

/// The devices that this process is allowed to use.
CLBUF_API std::vector<Device> allowed_devices(DeviceFilter type = {});
CLBUF_API std::size_t allowed_device_count(DeviceFilter type = {});

/// The default ranking: by type, then a device with memory of its own, then compute units, then memory.
CLBUF_API bool is_better(const Device& first, const Device& second);

// The functions below choose among the allowed devices. They pass over a driver that is refused or has failed its
// self-test, and over an emulator unless it is asked for.

/// The first device that satisfies `predicate`.
CLBUF_API std::optional<Device> find_device(const std::function<bool(const Device&)>& predicate,
                                            DeviceFilter type = {});

/// The device that sorts first under `better`.
CLBUF_API std::optional<Device> best_device(const std::function<bool(const Device&, const Device&)>& better = is_better,
                                            DeviceFilter type = {});

/// The best device that no live context of this process uses.
CLBUF_API std::optional<Device> next_unused_device(DeviceFilter type = {});

/// The device that a context with these options would take, as their configurator leaves it.
/// If no device suits, it throws ArgumentError, which says what is wrong with each.
CLBUF_API Device select_device(const ContextOptions& options = {});

/// That device, followed by the others of its type that suit the options too, best first: the devices to spread a job
/// over. Choosing a device by its number gives that one alone.
CLBUF_API std::vector<Device> select_devices(const ContextOptions& options = {});

} // namespace clbuf
