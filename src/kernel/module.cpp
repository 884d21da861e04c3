#include "context/state.hpp"
#include "kernel/reload.hpp"
#include "os/os.hpp"

namespace clbuf {

using namespace detail;

namespace {

/// What the modules of one context have in common.
class ContextModules {
public:
    explicit ContextModules(const Context& context)
        : engine_(Access::state(context)->engine), cache_(make_driver_object<ProgramCache>(engine_)) {}

    std::shared_ptr<ModuleState> make(const std::filesystem::path& file, bool in_memory, ModuleOptions options) {
        Recipe recipe(file, in_memory, std::move(options), engine_->builds.kernel_folders);
        auto made = make_driver_object<ModuleState>(engine_, cache_, std::move(recipe));
        const std::lock_guard lock(mutex_);
        std::erase_if(modules_, std::mem_fn(&std::weak_ptr<ModuleState>::expired));
        modules_.push_back(made);
        return made;
    }

    std::vector<std::shared_ptr<ModuleState>> all() {
        const std::lock_guard lock(mutex_);
        std::vector<std::shared_ptr<ModuleState>> live;
        std::ranges::transform(modules_, std::back_inserter(live), &std::weak_ptr<ModuleState>::lock);
        std::erase(live, nullptr);
        return live;
    }

    ProgramCache& cache() const { return *cache_; }

private:
    std::shared_ptr<Engine> engine_;
    std::shared_ptr<ProgramCache> cache_;
    std::mutex mutex_;
    std::vector<std::weak_ptr<ModuleState>> modules_;
};

} // namespace

Module Module::load(const Context& context, const std::filesystem::path& file, const ModuleOptions& options) {
    return Module(context.cached<ContextModules>().make(file, false, options));
}

Module Module::load(const Context& context, const Sources& sources, std::string_view file,
                    const ModuleOptions& options) {
    ModuleOptions with_sources = options;
    with_sources.sources.insert(with_sources.sources.begin(), sources);
    return Module(context.cached<ContextModules>().make(os::to_path(file), true, std::move(with_sources)));
}

Module Module::from_source(const Context& context, std::string_view text, const ModuleOptions& options) {
    constexpr std::string_view name = "<source>";
    return load(context, Sources{{name, text}}, name, options);
}

Kernel Module::kernel(std::string_view name) const {
    return {std::make_shared<KernelState>(state_, name, std::nullopt), state_->engine->guard};
}

Kernel detail::bind_kernel(const Module& module, std::string_view name, std::span<const Declared> parameters) {
    const std::shared_ptr<ModuleState>& state = Access::state(module);
    return Access::make<Kernel>(std::make_shared<KernelState>(state, name, parameters), state->engine->guard);
}

std::vector<std::string> Module::kernel_names() const {
    const std::lock_guard lock(state_->mutex);
    std::vector<std::string> names;
    for (const auto& [name, entry] : state_->build.kernels) {
        names.push_back(name);
    }
    return names;
}

std::string Module::warnings() const {
    const std::lock_guard lock(state_->mutex);
    return state_->build.warnings;
}

cl_program Module::native() const {
    const std::lock_guard lock(state_->mutex);
    return state_->build.handle();
}

bool Module::reload_if_changed() const {
    return reload_together({&state_, 1});
}

bool reload_if_changed(const Context& context) {
    return reload_together(context.cached<ContextModules>().all());
}

void save_modules(const Context& context) {
    context.cached<ContextModules>().cache().save(true);
}

const std::string& Kernel::name() const noexcept {
    return state_->name;
}

cl_kernel Kernel::native() const {
    const Engine::Lock lock(*state_->module->engine);
    return state_->entry->handle();
}

KernelInfo Kernel::info() const {
    const Engine::Lock lock(*state_->module->engine);
    return state_->entry->info;
}

} // namespace clbuf
