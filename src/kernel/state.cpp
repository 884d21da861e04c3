#include "kernel/state.hpp"

#include "kernel/matching.hpp"

namespace clbuf::detail {

Build::Build(Program program, const SourceFiles& sources)
    : fingerprint(program.matches_sources ? sources.fingerprint() : ""), handle(std::move(program.handle)),
      warnings(std::move(program.warnings)) {
    for (const KernelInfo& info : program.kernels) {
        cl_int status = CL_SUCCESS;
        cl::Kernel kernel(handle, info.name.c_str(), &status);
        check(status, "clCreateKernel", info.name);
        // See fillers_for() in describe.cpp.
        if (info.parameters.empty() && query<cl_uint>(kernel, CL_KERNEL_NUM_ARGS) == 1) {
            check(kernel.setArg(0, cl_int{0}), "clSetKernelArg", info.name);
        }
        kernels.try_emplace(info.name, Entry{std::move(kernel), info});
    }
}

ModuleState::ModuleState(std::shared_ptr<Engine> owner, std::shared_ptr<ProgramCache> programs, Recipe given)
    : engine(std::move(owner)), cache(std::move(programs)), recipe(std::move(given)),
      build(compile(SourceFiles(recipe))), last_seen(build.fingerprint) {}

Build ModuleState::compile(const SourceFiles& sources) const {
    return {cache->get(sources), sources};
}

Entry& ModuleState::entry_in(Build& from, std::string_view name) const {
    const auto found = from.kernels.find(name);
    if (found == from.kernels.end()) {
        std::vector<std::string_view> names;
        for (const auto& [other, entry] : from.kernels) {
            names.emplace_back(other);
        }
        fail("'{}' has no kernel '{}'; it has {}", recipe.file.string(), name,
             names.empty() ? "none" : joined(names, ", "));
    }
    return found->second;
}

KernelState::KernelState(std::shared_ptr<ModuleState> owner, std::string_view kernel,
                         std::optional<std::span<const Declared>> declared_as)
    : module(std::move(owner)), name(kernel), declared(declared_as) {
    const std::lock_guard lock(module->mutex);
    entry = &entry_in(module->build);
    module->users.insert(this);
}

KernelState::~KernelState() {
    const std::lock_guard lock(module->mutex);
    module->users.erase(this);
}

Entry& KernelState::entry_in(Build& build) const {
    Entry& found = module->entry_in(build, name);
    if (declared) {
        match_declaration(found.info, *declared);
    }
    return found;
}

} // namespace clbuf::detail
