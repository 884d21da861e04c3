#include "debug.hpp"

#include "fault_report.hpp"
#include "literals.hpp"
#include "os/process.hpp"
#include "os/program.hpp"

#include <clbuf/buffer.hpp>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdlib>
#include <future>

namespace clbuf::cli {
namespace {

/// A context on Oclgrind, with its log. Oclgrind reads its settings from the environment as each context starts.
struct Simulator {
    struct Checks {
        bool races = false;
        bool uninitialized = false;
    };

    explicit Simulator(Checks checks) : context(start(checks, log.path())) { log.open(); }

    static Context start(Checks checks, const std::filesystem::path& log_file) {
        os::set_environment("OCLGRIND_LOG", log_file.string());
        os::set_environment("OCLGRIND_DATA_RACES", checks.races ? "1" : "0");
        os::set_environment("OCLGRIND_UNINITIALIZED", checks.uninitialized ? "1" : "0");
        return Context({.device = std::string("Oclgrind"),
                        .allowed_devices = std::vector<std::size_t>{0},
                        .guard = false,
                        .pooling = false,
                        .cache_folder = ""});
    }

    OclgrindLog log;
    Context context;
};

/// Where Oclgrind has put the kernel's memory. It names only addresses in its messages.
std::vector<KernelMemory> locate_memory(const Context& context, const Trial& trial) {
    const Kernel locate =
        Module::from_source(context, "kernel void locate(global const void* in, global ulong* at) { *at = (ulong)in; }")
            .kernel("locate");
    BufferGPU<std::uint64_t> address(context, 1);
    std::vector<KernelMemory> memories;
    std::uint64_t locals = 0;
    for (std::size_t index = 0; index < trial.arguments().size(); ++index) {
        const Argument& argument = trial.arguments()[index];
        KernelMemory memory{&trial.kernel().parameters[index]};
        if (argument.view() != nullptr) {
            locate(Range{1}, *argument.view(), address);
            memory = {memory.parameter, address.download().front(), argument.type().size, argument.view()->count()};
        } else if (argument.kind() == Argument::Kind::memory) {
            memory.address = 0;
        } else if (argument.kind() == Argument::Kind::local && trial.kernel().local_memory == 0) {
            // Local arguments are numbered in order. The kernel's own arrays may come before them or after.
            memory = {memory.parameter, ++locals << oclgrind_offset_bits, argument.type().size, argument.count()};
        }
        memories.push_back(memory);
    }
    return memories;
}

/// Launches, and passes on the messages meanwhile, so that they are seen even if the kernel never ends.
Outputs launch_and_follow(Trial& trial, OclgrindLog& log, const std::function<void(const OclgrindMessage&)>& take) {
    // Oclgrind's checks keep state in the thread that made the context, so it is the reading that takes another.
    std::promise<void> end;
    auto reading = std::async(std::launch::async, [&, ended = end.get_future()] {
        while (ended.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
            std::ranges::for_each(log.read(), take);
        }
        std::ranges::for_each(log.read(), take);
        std::ranges::for_each(log.read(), take); // The second reading gives the last message.
    });
    Outputs outputs;
    {
        const std::promise<void> ends_with_scope = std::move(end);
        outputs = trial.launch_unguarded();
    }
    reading.get();
    return outputs;
}

/// The compiler's warnings of variables that are used before they are set, but for those in other kernels.
std::vector<std::pair<OclgrindMessage::Site, std::string>> unset_variables(const Context& context, const RunJob& job,
                                                                           const SourceText& source) {
    // Oclgrind ignores -W options, so a pragma has to ask for the warning.
    const std::string text = fmt::format("#pragma clang diagnostic ignored \"-Weverything\"\n"
                                         "#pragma clang diagnostic warning \"-Wuninitialized\"\n#include \"{}\"\n",
                                         absolute(job.file).generic_string());
    const Module module = Module::from_source(context, text, with_library_sources(context, job.build));
    const std::string warnings = module.warnings();
    constexpr std::string_view marker = ": warning: ";
    std::vector<std::pair<OclgrindMessage::Site, std::string>> found;
    for (const std::string_view line : split_at(warnings, "\n")) {
        const std::size_t end = line.find(marker);
        if (end != std::string_view::npos && line.find("' is ", end) != line.npos &&
            line.find(" uninitialized ", end) != line.npos) {
            const std::size_t column = line.rfind(':', end - 1);
            const std::size_t number = line.rfind(':', column - 1);
            found.push_back(
                {{std::string(line.substr(0, number)), parse_count(line.substr(number + 1, column - number - 1))},
                 std::string(line.substr(end + marker.size()))});
        }
    }
    for (const std::string& kernel : module.kernel_names()) {
        std::erase_if(found, [&](const auto& warning) {
            return kernel != job.kernel && source.is_within(kernel, warning.first.file, warning.first.line);
        });
    }
    return found;
}

/// Oclgrind's own check takes much right code for wrong, such as normalize() of a float3, or a struct with padding.
/// So it only confirms that a warning concerns this launch.
bool meets_unset_values(const RunJob& job, const Context& for_meshes) {
    const os::SilentOutput silent;
    Simulator simulator({.uninitialized = true});
    Trial trial(simulator.context, job, for_meshes);
    bool has_met = false;
    launch_and_follow(trial, simulator.log, [&](const OclgrindMessage&) { has_met = true; });
    return has_met;
}

} // namespace

std::vector<std::string> oclgrind_launcher() {
    const auto program = os::find_program("oclgrind");
    if (!program) {
        reject("--debug needs the program oclgrind, which is not in PATH; install the package oclgrind");
    }
    // The limits are wide, so that what runs on a real device runs here too.
    return {program->string(),
            "--max-errors",
            "100000",
            "--global-mem-size",
            std::to_string(simulated_memory),
            "--local-mem-size",
            "4194304",
            "--constant-mem-size",
            "16777216",
            "--max-wgsize",
            "4096"};
}

Outputs run_simulated(const RunJob& given) {
    // This is read before a Simulator changes it.
    static const bool checks_all_values = [] {
        const char* const setting = std::getenv("OCLGRIND_UNINITIALIZED");
        return setting != nullptr && std::string_view(setting) == "1";
    }();
    RunJob job = given;
    // The optimiser would merge lines, and drop faulty accesses. Inlining leaves marks that Oclgrind cannot run.
    job.build.flags += " -cl-opt-disable -Dalways_inline= -D__always_inline__=";
    const Simulator for_meshes({});
    Simulator simulator({.races = true, .uninitialized = checks_all_values});
    Trial trial(simulator.context, job, for_meshes.context);
    trial.tell_warnings();
    const SourceText source(job);
    FaultReport faults(source, locate_memory(simulator.context, trial));

    Outputs outputs = launch_and_follow(trial, simulator.log, [&](const auto& message) { faults.add(message); });
    faults.finish(trial.changed_inputs());
    if (const auto unset = unset_variables(for_meshes.context, job, source);
        !unset.empty() && faults.count() == 0 && meets_unset_values(job, for_meshes.context)) {
        for (const auto& [site, text] : unset) {
            faults.add(site, text);
        }
    }
    if (faults.count() > 0) {
        reject<FaultsFound>("found {} fault{} in kernel '{}'", faults.count(), faults.count() == 1 ? "" : "s",
                            job.kernel);
    }
    return outputs;
}

Buffer read_only_buffer(const Context& context, ValueType type, std::size_t count, const std::string& name) {
    cl_int status = CL_SUCCESS;
    const std::unique_ptr<_cl_mem, decltype(&clReleaseMemObject)> memory(
        clCreateBuffer(context.native(), CL_MEM_READ_ONLY, count * type.size, nullptr, &status), clReleaseMemObject);
    if (status != CL_SUCCESS) {
        reject("Oclgrind has no room for the {} bytes of '{}'", count * type.size, name);
    }
    return {context, memory.get(), type, {.name = name}};
}

} // namespace clbuf::cli
