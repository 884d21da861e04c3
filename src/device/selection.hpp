#pragma once

#include <clbuf/selection.hpp>

namespace clbuf::detail {

/// Runs the options' configurator on a device that the host has chosen, and checks it against their requirements.
Device accept_device(Device device, const ContextOptions& options);

/// The allowed devices that a search may return, which leaves out those that a context would not take by itself.
std::vector<Device> candidates(DeviceFilter type);

/// While this object lives, next_unused_device() passes over the device.
class DeviceClaim {
public:
    explicit DeviceClaim(const Device& device);
    DeviceClaim(const DeviceClaim&) = delete;
    DeviceClaim& operator=(const DeviceClaim&) = delete;
    ~DeviceClaim();

private:
    std::size_t number_;
};

} // namespace clbuf::detail
