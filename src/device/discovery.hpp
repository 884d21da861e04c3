#pragma once

#include <clbuf/device.hpp>

namespace clbuf::detail {

/// Reads the facts of any device, such as a host application's. A sub-device gets the number of its root device.
Device describe_device(cl_device_id id);

} // namespace clbuf::detail
