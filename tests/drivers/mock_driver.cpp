#include "mock_driver.hpp"

#include "os/program.hpp"
#include "support/real_opencl.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace clbuf::test {
namespace {

MockDriver* mock = nullptr;
cl_mem to_corrupt = nullptr;

[[maybe_unused]] const bool with_pocl_alone = (os::suggest_environment("OCL_ICD_VENDORS", "pocl.icd"), true);
[[maybe_unused]] const bool with_two_pocl_devices = (os::set_environment("POCL_DEVICES", "pthread pthread"), true);

std::string name_of(cl_kernel kernel) {
    std::array<char, 256> name{};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    return name.data();
}

std::string parameter_of(cl_kernel kernel, cl_uint index) {
    std::array<char, 256> name{};
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, name.size(), name.data(), nullptr);
    return name.data();
}

std::size_t limit_of(cl_kernel kernel) {
    return mock != nullptr && mock->group_limit != nullptr ? mock->group_limit(name_of(kernel)) : SIZE_MAX;
}

cl_int answer_with(const std::string& text, void* value, std::size_t* written) {
    if (value != nullptr) {
        std::memcpy(value, text.c_str(), text.size() + 1);
    }
    if (written != nullptr) {
        *written = text.size() + 1;
    }
    return CL_SUCCESS;
}

} // namespace

MockDriver::MockDriver() {
    mock = this;
}

MockDriver::~MockDriver() {
    mock = nullptr;
}

} // namespace clbuf::test

// NOLINTBEGIN: OpenCL's headers fix these names.
using namespace clbuf::test;

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info fact, size_t size, void* value, size_t* written) {
    return fact == CL_PLATFORM_NAME && mock != nullptr && !mock->platform.empty()
               ? answer_with(mock->platform, value, written)
               : REAL(clGetPlatformInfo)(platform, fact, size, value, written);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info fact, size_t size, void* value, size_t* written) {
    static const cl_device_id first = device;
    if (fact == CL_DRIVER_VERSION && device == first) {
        return answer_with(mock != nullptr && !mock->driver_version.empty() ? mock->driver_version : "9.9", value,
                           written);
    }
    return REAL(clGetDeviceInfo)(device, fact, size, value, written);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info fact, size_t size,
                                void* value, size_t* written) {
    const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, fact, size, value, written);
    if (auto* const limit = static_cast<size_t*>(value); fact == CL_KERNEL_WORK_GROUP_SIZE && limit != nullptr) {
        *limit = std::min(*limit, limit_of(kernel));
    }
    auto* const bytes = static_cast<cl_ulong*>(value);
    if (mock != nullptr && fact == CL_KERNEL_LOCAL_MEM_SIZE && bytes != nullptr && *bytes > 0) {
        mock->has_seen_local_memory = true;
        *bytes += mock->local_overhead;
    }
    return status;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (mock != nullptr && name_of(kernel) == mock->corrupted_kernel &&
        parameter_of(kernel, index) == mock->corrupted_parameter) {
        to_corrupt = *static_cast<const cl_mem*>(value);
    }
    return REAL(clSetKernelArg)(kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* group, cl_uint count, const cl_event* waits,
                              cl_event* event) {
    const auto launch = [&](cl_event* made) {
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, group, count, waits, made);
    };
    if (mock == nullptr) {
        return launch(event);
    }
    mock->launched.insert(name_of(kernel));
    if (group != nullptr && group[0] > limit_of(kernel)) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    cl_device_id device = nullptr;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr);
    cl_ulong local_bytes = 0;
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, nullptr);
    if (local_bytes > mock->local_memory) {
        return CL_OUT_OF_RESOURCES;
    }
    mock->last_group[name_of(kernel)] = group != nullptr ? group[0] : 0;
    if (name_of(kernel) != mock->corrupted_kernel) {
        return launch(event);
    }
    const float wrong = 42;
    launch(nullptr);
    return clEnqueueFillBuffer(queue, to_corrupt, &wrong, sizeof wrong, 0, sizeof wrong, 0, nullptr, event);
}
// NOLINTEND
