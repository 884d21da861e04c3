#pragma once

#include <clbuf/device.hpp>

namespace clbuf::detail {

/// What is known of a device's driver. `version_text` is its whole CL_DEVICE_VERSION.
Quirks quirks_of(const Device& device, std::string_view version_text);

/// Whether a device of this name is a GPU done in software.
bool is_emulator(std::string_view name);

/// The first two numbers of text such as "25.0.7-2".
Version parse_version(std::string_view text);

} // namespace clbuf::detail
