#include "kernel/state.hpp"

#include "kernel/matching.hpp"
#include "kernel/source.hpp"

namespace clbuf::detail {
namespace {

Build build_text(ProgramCache& cache, const Recipe& recipe, const std::string& text) {
    return {cache.get(text, recipe.options.flags, recipe.file.string()), text};
}

} // namespace

Build::Build(Program program, std::string flattened)
    : text(std::move(flattened)), handle(std::move(program.handle)), warnings(std::move(program.warnings)) {
    for (const KernelInfo& info : program.kernels) {
        cl_int status = CL_SUCCESS;
        cl::Kernel kernel(handle, info.name.c_str(), &status);
        check(status, "clCreateKernel", info.name);
        // See with_fillers().
        if (info.parameters.empty() && query<cl_uint>(kernel, CL_KERNEL_NUM_ARGS) == 1) {
            check(kernel.setArg(0, cl_int{0}), "clSetKernelArg", info.name);
        }
        kernels.try_emplace(info.name, Entry{std::move(kernel), info});
    }
}

ModuleState::ModuleState(std::shared_ptr<Engine> owner, std::shared_ptr<ProgramCache> programs, Recipe given)
    : engine(std::move(owner)), cache(std::move(programs)), recipe(std::move(given)),
      build(build_text(*cache, recipe, flatten(recipe))) {}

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

// Comparing texts, not times, sees a save by rename, two saves within one tick, and a new file that hides an include.
bool ModuleState::reload_if_changed() {
    const std::lock_guard lock(reloading);
    engine->enter().unlock();
    std::string text;
    try {
        text = flatten(recipe);
    } catch (const Error& error) {
        if (std::exchange(last_attempt, error.what()) == error.what()) {
            return false;
        }
        throw BuildError(error.what());
    }
    if (text == build.text) {
        return std::exchange(last_attempt, std::nullopt).has_value();
    }
    if (std::exchange(last_attempt, text) == text) {
        return false;
    }
    Build fresh = build_text(*cache, recipe, text);
    try {
        replace_build(fresh);
    } catch (const ArgumentError& error) {
        cache->forget(fresh.handle);
        fail<BuildError>("'{}' no longer suits a kernel that is in use: {}", recipe.file.string(), error.what());
    }
    cache->forget(fresh.handle); // now the old build
    last_attempt.reset();
    return true;
}

void ModuleState::replace_build(Build& fresh) {
    const std::lock_guard lock(mutex);
    for (const KernelState* user : users) {
        user->entry_in(fresh);
    }
    const auto launches = engine->enter();
    std::swap(build, fresh);
    for (KernelState* user : users) {
        user->entry = &entry_in(build, user->name);
    }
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
