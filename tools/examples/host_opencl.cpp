// clbuf inside an application that has OpenCL objects of its own.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <clbuf/clbuf.hpp>

int main() { // NOLINT(bugprone-exception-escape)
    const cl::Device device(clbuf::select_device().native, true);
    const cl::Context host_context(device);
    const cl::CommandQueue host_queue(host_context, device);
    const cl::Buffer host_memory(host_context, CL_MEM_READ_WRITE, 4 * sizeof(int));

    const auto context = clbuf::Context::adopt(host_context(), host_queue());
    auto theirs = clbuf::BufferGPU<int>::adopt(context, host_memory());
    theirs.fill(3);

    clbuf::BufferGPU<int> ours(context, 4);
    {
        const clbuf::Borrow borrowed = ours.borrow();
        clEnqueueCopyBuffer(borrowed.queue(), host_memory(), borrowed.native(), 0, 0, sizeof(int), 0, nullptr, nullptr);
    }

    return ours.download() == std::vector{3, 0, 0, 0} ? 0 : 1;
}
