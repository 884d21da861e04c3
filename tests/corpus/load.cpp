// Usage: corpus-load driver|clbuf FILE.cl FLAGS
// Builds a file with plain OpenCL calls, or with clbuf, which then binds arguments to each kernel. It prints the number
// of kernels and how many were bound, and exits with 1 if the file does not build.

#include <clbuf/clbuf.hpp>

#define CL_TARGET_OPENCL_VERSION 120 // NOLINT(readability-identifier-naming)
#include <CL/cl.h>

#include <algorithm>
#include <deque>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

int build_with_driver(const std::filesystem::path& file, const char* flags) {
    cl_device_id device = clbuf::select_device().native;
    std::ostringstream contents;
    contents << std::ifstream(file, std::ios::binary).rdbuf();
    const std::string text = contents.str();
    const char* start = text.c_str();
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &start, nullptr, nullptr);
    if (clBuildProgram(program, 1, &device, flags, nullptr, nullptr) != CL_SUCCESS) {
        return 1;
    }
    std::size_t kernels = 0;
    clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, nullptr);
    std::cout << kernels << " 0\n";
    return 0;
}

/// Launches no work-items, with an argument of the type that each parameter is said to have. That makes every check,
/// and the driver judges the size of each value.
void bind_arguments(const clbuf::Context& context, const clbuf::Kernel& kernel) {
    std::deque<clbuf::Buffer> buffers;
    std::deque<clbuf::Image> images;
    std::deque<std::vector<std::byte>> values;
    const clbuf::Sampler sampler;
    std::vector<clbuf::Argument> arguments;
    for (const clbuf::Parameter& parameter : kernel.info().parameters) {
        const clbuf::ValueType type = parameter.type.size != 0 ? parameter.type : clbuf::value_type_of<char>;
        if (parameter.is_image()) {
            const auto size = parameter.image_dimensions == 3 ? clbuf::ImageSize{2, 2, 2} : clbuf::ImageSize{2, 2};
            arguments.emplace_back(images.emplace_back(context, size, clbuf::ImageFormat{}));
        } else if (parameter.is_sampler) {
            arguments.emplace_back(sampler);
        } else if (parameter.space == clbuf::AddressSpace::none) {
            arguments.push_back(clbuf::Argument::value(type, values.emplace_back(type.size).data()));
        } else if (parameter.space == clbuf::AddressSpace::local) {
            arguments.push_back(clbuf::Argument::local(type, 1));
        } else {
            arguments.emplace_back(buffers.emplace_back(context, type, 1));
        }
    }
    kernel.launch(clbuf::Range{0, 0, 0}, arguments);
}

int build_with_clbuf(const std::filesystem::path& file, const char* flags) {
    const clbuf::Context context;
    const auto module = clbuf::Module::load(context, file, {.flags = flags});
    const std::vector<std::string> names = module.kernel_names();
    const auto binds = [&](const std::string& name) {
        try {
            bind_arguments(context, module.kernel(name));
            return true;
        } catch (const clbuf::Error& error) {
            std::cerr << error.what() << '\n';
            return false;
        }
    };
    std::cout << names.size() << ' ' << std::ranges::count_if(names, binds) << '\n';
    return 0;
}

} // namespace

int main(int count, char** words) {
    if (count != 4) {
        std::cerr << "usage: corpus-load driver|clbuf FILE.cl FLAGS\n";
        return 2;
    }
    try {
        return (std::string_view(words[1]) == "driver" ? build_with_driver : build_with_clbuf)(words[2], words[3]);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
