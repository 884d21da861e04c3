#pragma once

#include <clbuf/device.hpp>

namespace clbuf::detail {

/// The facts of any device, such as a host's. A sub-device has its root's number.
Device describe_device(cl_device_id id);

} // namespace clbuf::detail
