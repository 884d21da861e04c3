#pragma once

#include <clbuf/context_options.hpp>

namespace clbuf::detail {

/// Configures a device that is already settled, and checks it against the requirements.
Device accept_device(Device device, const ContextOptions& options);

/// Counts a device as in use while it lives.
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
