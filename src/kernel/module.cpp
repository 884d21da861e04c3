#include "context/state.hpp"
#include "kernel/program.hpp"
#include "kernel/signature.hpp"
#include "kernel/state.hpp"

namespace clbuf {

using namespace detail;

namespace {

Build build(Engine& engine, const Recipe& recipe) {
    const FlatSource source = flatten(recipe);
    Build built{.program = compile(engine, source.text, recipe.options.flags, recipe.file.string())};

    std::vector<cl::Kernel> handles;
    if (query<std::size_t>(built.program, CL_PROGRAM_NUM_KERNELS) > 0) {
        check(built.program.createKernels(&handles), "clCreateKernelsInProgram", recipe.file.string());
    }
    std::map<std::string, std::size_t> sizes;
    for (cl::Kernel& handle : handles) {
        KernelInfo info = describe_kernel(handle, engine.device);
        for (const Parameter& parameter : info.parameters) {
            if (needs_probe(parameter)) {
                sizes.emplace(parameter.type_name, 0);
            }
        }
        built.kernels.try_emplace(std::string(info.name), Entry{std::move(handle), info});
    }

    if (!sizes.empty()) {
        probe_sizes(engine, source.text, recipe.options.flags, sizes);
        for (auto& [name, entry] : built.kernels) {
            for (Parameter& parameter : entry.info.parameters) {
                parameter.type.size = needs_probe(parameter) ? sizes.at(parameter.type_name) : parameter.type.size;
            }
        }
    }
    return built;
}

std::shared_ptr<ModuleState> make_module(const Context& context, Recipe recipe) {
    const auto& engine = Access::state(context)->engine;
    Build built = build(*engine, recipe);
    return make_driver_object<ModuleState>(ModuleState{engine, std::move(recipe), std::move(built)});
}

} // namespace

Module Module::load(const Context& context, const std::filesystem::path& file, const ModuleOptions& options) {
    return Module(make_module(context, {file, false, options}));
}

Module Module::load(const Context& context, const Sources& sources, std::string_view file,
                    const ModuleOptions& options) {
    Recipe recipe{file, true, options};
    recipe.options.sources.insert(recipe.options.sources.begin(), sources);
    return Module(make_module(context, std::move(recipe)));
}

Module Module::from_source(const Context& context, std::string_view text, const ModuleOptions& options) {
    constexpr std::string_view name = "<source>";
    return load(context, Sources{{name, text}}, name, options);
}

Kernel Module::kernel(std::string_view name) const {
    const auto found = state_->build.kernels.find(name);
    if (found == state_->build.kernels.end()) {
        const std::vector<std::string> names = kernel_names();
        fail("'{}' has no kernel '{}'; it has {}", state_->recipe.file.string(), name,
             names.empty() ? "none" : joined(names, ", "));
    }
    return Kernel(std::make_shared<KernelState>(KernelState{state_, found->first, &found->second}));
}

std::vector<std::string> Module::kernel_names() const {
    std::vector<std::string> names;
    for (const auto& [name, entry] : state_->build.kernels) {
        names.push_back(name);
    }
    return names;
}

const std::string& Kernel::name() const noexcept {
    return state_->name;
}

KernelInfo Kernel::info() const {
    const auto lock = state_->module->engine->enter();
    return state_->entry->info;
}

} // namespace clbuf
