#pragma once

// The one place where OpenCL is included.

// NOLINTBEGIN(readability-identifier-naming)
#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120

// OpenCL-CLHPP is all inline, and its macros change what that code does. Under its usual namespace, a static link
// would merge our copy with a host's that was compiled with other settings.
#define cl clbuf_cl
#include <CL/opencl.hpp>
#undef cl
// NOLINTEND(readability-identifier-naming)

#include <string>
#include <string_view>

namespace clbuf::detail {

namespace cl = ::clbuf_cl;

/// Names a status, such as "CL_OUT_OF_RESOURCES (-5)".
std::string error_name(cl_int status);

/// Whether a status says that memory ran out.
bool is_out_of_memory(cl_int status) noexcept;

/// Throws DriverError. `subject` says what the call was working on.
[[noreturn]] void throw_driver_error(cl_int status, std::string_view call, std::string_view subject);

inline void check(cl_int status, std::string_view call, std::string_view subject = {}) {
    if (status != CL_SUCCESS) [[unlikely]] {
        throw_driver_error(status, call, subject);
    }
}

/// Asks the driver for one fact about an OpenCL object.
template <class T, class Object>
T query(const Object& object, cl_uint fact) {
    T value{};
    check(object.getInfo(fact, &value), "an OpenCL info query");
    return value;
}

} // namespace clbuf::detail
