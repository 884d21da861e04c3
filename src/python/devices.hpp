#pragma once

#include "binding.hpp"

#include <clbuf/device.hpp>

namespace clbuf::python {

/// Makes a `clbuf.Device`.
py::object device_object(const Device& device);

/// Takes None, a Device, its number, or text.
DeviceChoice to_device_choice(py::handle given);

} // namespace clbuf::python
