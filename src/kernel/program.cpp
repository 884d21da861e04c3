#include "kernel/program.hpp"

#include "base/immortal.hpp"
#include "kernel/diagnostics.hpp"

#include <chrono>

namespace clbuf::detail {
namespace {

cl_int run_build(const Engine& engine, const cl::Program& program, const std::string& flags,
                 bool with_argument_info = true) {
    const std::string options = (with_argument_info ? "-cl-kernel-arg-info " : "") + flags;
    struct BuildMutex : std::mutex {};
    std::unique_lock alone(immortal<BuildMutex>(), std::defer_lock);
    if (engine.device.quirks.builds_one_at_a_time) {
        alone.lock();
    }
    const cl_int status = clBuildProgram(program(), 1, &engine.device.native, options.c_str(), nullptr, nullptr);
    renew_exit_hook();
    return status;
}

/// The driver names an include that it cannot find, but not where it looked.
std::string where_includes_lie(const std::string& log, const Recipe& recipe) {
    if (log.find("file not found") == std::string::npos) {
        return "";
    }
    std::string note = "\nnote: includes are looked for beside the including file";
    for (const std::filesystem::path& folder : recipe.options.include_folders) {
        note += fmt::format(", in '{}'", folder.string());
    }
    return note;
}

} // namespace

Program compile(Engine& engine, const CompilerInput& input, const std::string& text, bool with_argument_info) {
    const Recipe& recipe = input.sources().recipe();
    const std::string title = recipe.file.string();
    const std::string& flags = recipe.options.flags;
    const auto start = std::chrono::steady_clock::now();
    cl_int status = CL_SUCCESS;
    cl::Program program(engine.driver_context(), text, false, &status);
    check(status, "clCreateProgramWithSource", title);
    status = run_build(engine, program, input.options(), with_argument_info);
    std::string log;
    program.getBuildInfo(cl::Device(engine.device.native, true), CL_PROGRAM_BUILD_LOG, &log);
    log = input.with_users_paths(readable_log(log, text));
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_BINARY) {
        fail<BuildError>("'{}' did not build{}: {}\n{}{}", title, flags.empty() ? "" : " with " + flags,
                         error_name(status), log, where_includes_lie(log, recipe));
    }
    check(status, "clBuildProgram", title);
    engine.log(LogLevel::debug, "built '{}' in {:.1f} ms", title,
               std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    return {.handle = std::move(program), .warnings = std::move(log)};
}

std::string binary_of(const cl::Program& program) {
    // An adopted context may have several devices, and the program is built for one.
    std::vector<std::vector<unsigned char>> binaries;
    check(program.getInfo(CL_PROGRAM_BINARIES, &binaries), "the query for a program's binary");
    const auto built = std::ranges::find_if(binaries, [](const auto& binary) { return !binary.empty(); });
    return built != binaries.end() ? std::string(built->begin(), built->end()) : "";
}

std::optional<cl::Program> from_binary(Engine& engine, std::string_view binary, const std::string& flags) {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    cl_int status = CL_SUCCESS;
    cl::Program program(clCreateProgramWithBinary(engine.driver_context()(), 1, &engine.device.native, &size, &bytes,
                                                  nullptr, &status));
    const bool built = status == CL_SUCCESS && run_build(engine, program, flags) == CL_SUCCESS;
    return built ? std::optional(std::move(program)) : std::nullopt;
}

} // namespace clbuf::detail
