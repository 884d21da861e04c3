#include "faulty_driver.hpp"

#include "os/program.hpp"
#include "support/real_opencl.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace clbuf::test {
namespace {

std::atomic<Fault*> active_fault{nullptr};
std::atomic<std::ptrdiff_t> references{0};
std::function<void()> on_wait;

[[maybe_unused]] const bool with_two_pocl_devices = (os::suggest_environment("POCL_DEVICES", "pthread basic"), true);

void note_wait(bool waits = true) {
    if (waits && on_wait) {
        on_wait();
    }
}

bool fails(Call call) {
    Fault* const fault = active_fault;
    return fault != nullptr && fault->strikes(call);
}

template <class Function, class... Arguments>
auto create(Call call, cl_int failure, Function* real, cl_int* status, Arguments... arguments) {
    decltype(real(arguments..., status)) object = nullptr;
    if (!fails(call)) {
        object = real(arguments..., status);
    } else if (status != nullptr) {
        *status = failure;
    }
    references += object != nullptr ? 1 : 0;
    return object;
}

template <class Function, class... Arguments>
cl_int enqueue(Function* real, cl_event* event, Arguments... arguments) {
    const cl_int status = fails(Call::enqueue) ? CL_OUT_OF_RESOURCES : (*real)(arguments..., event);
    references += status == CL_SUCCESS && event != nullptr ? 1 : 0;
    return status;
}

} // namespace

Fault::Fault(Call kind, std::size_t first, std::size_t last) : kind_(kind), first_(first), last_(last) {
    active_fault = this;
}

Fault::~Fault() {
    active_fault = nullptr;
}

bool Fault::strikes(Call call) noexcept {
    if (call != kind_) {
        return false;
    }
    const std::size_t number = std::atomic_ref(calls_)++;
    return number >= first_ && number <= last_;
}

OnWait::OnWait(std::function<void()> call) {
    on_wait = std::move(call);
}

OnWait::~OnWait() {
    on_wait = nullptr;
}

std::ptrdiff_t live_references() {
    return references;
}

} // namespace clbuf::test

// NOLINTBEGIN: OpenCL's headers fix these names.
using namespace clbuf::test;

#define COUNTED(Name, Type)                                                                                            \
    cl_int clRetain##Name(Type object) {                                                                               \
        ++references;                                                                                                  \
        return REAL(clRetain##Name)(object);                                                                           \
    }                                                                                                                  \
    cl_int clRelease##Name(Type object) {                                                                              \
        --references;                                                                                                  \
        return REAL(clRelease##Name)(object);                                                                          \
    }

COUNTED(Context, cl_context)
COUNTED(CommandQueue, cl_command_queue)
COUNTED(MemObject, cl_mem)
COUNTED(Program, cl_program)
COUNTED(Kernel, cl_kernel)
COUNTED(Event, cl_event)

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data, cl_int* status) {
    return create(Call::setup, CL_OUT_OF_HOST_MEMORY, REAL(clCreateContext), status, properties, count, devices, notify,
                  data);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* status) {
    return create(Call::setup, CL_OUT_OF_HOST_MEMORY, REAL(clCreateCommandQueue), status, context, device, properties);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
    note_wait();
    return create(Call::allocation, CL_MEM_OBJECT_ALLOCATION_FAILURE, REAL(clCreateBuffer), status, context, flags,
                  size, host);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* host, cl_int* status) {
    note_wait();
    return create(Call::allocation, CL_MEM_OBJECT_ALLOCATION_FAILURE, REAL(clCreateImage), status, context, flags,
                  format, description, host);
}

cl_mem clCreateSubBuffer(cl_mem root, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                         cl_int* status) {
    return create(Call::enqueue, CL_OUT_OF_HOST_MEMORY, REAL(clCreateSubBuffer), status, root, flags, type, region);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                                     cl_int* status) {
    return create(Call::setup, CL_OUT_OF_HOST_MEMORY, REAL(clCreateProgramWithSource), status, context, count, texts,
                  lengths);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
    return create(Call::setup, CL_OUT_OF_HOST_MEMORY, REAL(clCreateKernel), status, program, name);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint count, cl_kernel* kernels, cl_uint* made) {
    const cl_int status =
        fails(Call::setup) ? CL_OUT_OF_HOST_MEMORY : REAL(clCreateKernelsInProgram)(program, count, kernels, made);
    references += status == CL_SUCCESS && kernels != nullptr ? count : 0;
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
    return fails(Call::build) ? CL_BUILD_PROGRAM_FAILURE
                              : REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

#define WAITS cl_uint count, const cl_event *waits, cl_event *event

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* group, WAITS) {
    return enqueue(REAL(clEnqueueNDRangeKernel), event, queue, kernel, dimensions, offset, global, group, count, waits);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset, size_t size,
                           void* host, WAITS) {
    note_wait(blocking);
    return enqueue(REAL(clEnqueueReadBuffer), event, queue, memory, blocking, offset, size, host, count, waits);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset, size_t size,
                            const void* host, WAITS) {
    note_wait(blocking);
    return enqueue(REAL(clEnqueueWriteBuffer), event, queue, memory, blocking, offset, size, host, count, waits);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t size, WAITS) {
    return enqueue(REAL(clEnqueueCopyBuffer), event, queue, from, to, from_offset, to_offset, size, count, waits);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem memory, const void* pattern, size_t width, size_t offset,
                           size_t size, WAITS) {
    return enqueue(REAL(clEnqueueFillBuffer), event, queue, memory, pattern, width, offset, size, count, waits);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour, const size_t* origin,
                          const size_t* region, WAITS) {
    return enqueue(REAL(clEnqueueFillImage), event, queue, image, colour, origin, region, count, waits);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                           const size_t* region, size_t row, size_t slice, const void* host, WAITS) {
    note_wait(blocking);
    return enqueue(REAL(clEnqueueWriteImage), event, queue, image, blocking, origin, region, row, slice, host, count,
                   waits);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, WAITS) {
    return enqueue(REAL(clEnqueueMarkerWithWaitList), event, queue, count, waits);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, WAITS) {
    return enqueue(REAL(clEnqueueBarrierWithWaitList), event, queue, count, waits);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t size, WAITS, cl_int* status) {
    note_wait(blocking);
    void* host = nullptr;
    const auto map = [&](cl_event* made) {
        host = REAL(clEnqueueMapBuffer)(queue, memory, blocking, flags, offset, size, count, waits, made, status);
        return *status;
    };
    *status = enqueue(&map, event);
    return host;
}

cl_int clFinish(cl_command_queue queue) {
    note_wait();
    return REAL(clFinish)(queue);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    cl_int progress = CL_COMPLETE;
    REAL(clGetEventInfo)(*events, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, nullptr);
    note_wait(progress > CL_COMPLETE);
    const cl_int status = REAL(clWaitForEvents)(count, events);
    return fails(Call::completion) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info fact, size_t size, void* value, size_t* written) {
    const cl_int status = REAL(clGetEventInfo)(event, fact, size, value, written);
    if (fact == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<cl_int*>(value) == CL_COMPLETE &&
        fails(Call::completion)) {
        *static_cast<cl_int*>(value) = CL_OUT_OF_RESOURCES;
    }
    return status;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info fact, size_t size, void* value, size_t* written) {
    const cl_int status = REAL(clGetDeviceInfo)(device, fact, size, value, written);
    const std::string_view name = fact == CL_DEVICE_NAME && value != nullptr ? static_cast<char*>(value) : "";
    if (name.starts_with("basic") || name.starts_with("cpu-minimal")) {
        std::memcpy(value, "llvmpipe", 8);
    }
    return status;
}
// NOLINTEND
