#include "input.hpp"
#include "jobs.hpp"

#include "os/program.hpp"

#include <clbuf/algorithm.hpp>
#ifdef CLBUF_HAS_MESH
#include <clbuf/mesh/bvh.hpp>
#endif

#include <iostream>
#include <set>

namespace clbuf::cli {
namespace {

/// A line for each of a kernel's types whose name does not say what it is.
std::string explain_types(const KernelInfo& kernel) {
    std::string lines;
    std::set<std::string> explained;
    for (const Parameter& parameter : kernel.parameters) {
        const std::string& name = parameter.type_name;
        const bool is_struct =
            !lane_layout(parameter) && !parameter.is_image() && !parameter.is_sampler && name != "void";
        if ((is_struct || name != parameter.resolved_name) && explained.insert(name).second) {
            lines += fmt::format("    {} is {}\n", name,
                                 name != parameter.resolved_name ? parameter.resolved_name
                                 : parameter.type.size == 0      ? "opaque"
                                                                 : fmt::format("{} bytes", parameter.type.size));
        }
    }
    return lines;
}

void list_kernels(const std::string& file, const Module& module, const Quirks& quirks) {
    const std::vector<std::string> names = module.kernel_names();
    std::cout << fmt::format("{}: {} kernel{}\n", printable(file), names.size(), names.size() == 1 ? "" : "s");
    for (const std::string& name : names) {
        const KernelInfo info = module.kernel(name).info();
        const std::string groups = info.required_group[0] != 0
                                       ? fmt::format("required work-group {}", listed(info.required_group, " x "))
                                       : fmt::format("largest work-group {}", info.max_work_group_size);
        const std::string private_memory =
            quirks.hides_private_memory ? "not reported" : fmt::format("{} bytes", info.private_memory);
        std::cout << fmt::format("  {}\n{}    local memory {} bytes, private memory {}, {}\n", info.signature(),
                                 explain_types(info), info.local_memory, private_memory, groups);
    }
    std::cout.flush();
}

} // namespace

ModuleOptions with_library_sources([[maybe_unused]] const Context& context, ModuleOptions options) {
    options.sources.push_back(algorithm_kernels());
#ifdef CLBUF_HAS_MESH
    options = mesh::Bvh::module_options(context, std::move(options));
#endif
    return options;
}

void check_files(const std::vector<std::string>& files, const ModuleOptions& options) {
    // A driver that answers from its own cache gives no warnings, or those of an older text.
    os::suggest_environment("POCL_KERNEL_CACHE", "0");
    os::suggest_environment("CUDA_CACHE_DISABLE", "1");
    const Context context({.cache_folder = ""});
    const ModuleOptions build = with_library_sources(context, options);
    std::size_t failed = 0;
    for (const std::string& file : files) {
        try {
            const Module module = Module::load(context, file, build);
            if (const std::string warnings = module.warnings(); !warnings.empty()) {
                tell(warnings);
            }
            list_kernels(file, module, context.device().quirks);
        } catch (const Error& error) {
            tell(error.what());
            ++failed;
        }
    }
    if (failed > 0) {
        reject("{} did not build",
               files.size() == 1 ? "the file" : fmt::format("{} of {} files", failed, files.size()));
    }
}

} // namespace clbuf::cli
