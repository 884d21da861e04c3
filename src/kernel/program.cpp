#include "kernel/program.hpp"

#include <chrono>

namespace clbuf::detail {

cl::Program compile(Engine& engine, const std::string& text, const std::string& flags, std::string_view title) {
    auto lock = engine.enter();
    const cl::Context context = engine.context;
    lock.unlock();

    const auto start = std::chrono::steady_clock::now();
    cl_int status = CL_SUCCESS;
    cl::Program program(context, text, false, &status);
    check(status, "clCreateProgramWithSource", title);
    const std::string options = "-cl-kernel-arg-info " + flags;
    status = clBuildProgram(program(), 1, &engine.device.native, options.c_str(), nullptr, nullptr);
    renew_exit_hook();
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_BINARY) {
        std::string log;
        program.getBuildInfo(cl::Device(engine.device.native, true), CL_PROGRAM_BUILD_LOG, &log);
        fail<BuildError>("'{}' did not build{}: {}\n{}", title, flags.empty() ? "" : " with " + flags,
                         error_name(status), trimmed(log));
    }
    check(status, "clBuildProgram", title);
    engine.log(LogLevel::debug, "built '{}' in {:.1f} ms", title,
               std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    return program;
}

} // namespace clbuf::detail
