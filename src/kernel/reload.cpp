#include "kernel/reload.hpp"

#include <list>

namespace clbuf::detail {
namespace {

/// One module on its way to a new build.
class Reload {
public:
    // Comparing contents, not times, sees a save by rename, two saves within one tick, and a file that hides an
    // include.
    explicit Reload(ModuleState& module) : module_(module) {
        try {
            seen_ = sources_.emplace(module.recipe).fingerprint();
        } catch (const Error& error) {
            seen_ = error.what();
        }
    }
    Reload(const Reload&) = delete;
    Reload& operator=(const Reload&) = delete;

    ~Reload() {
        if (spare_) {
            module_.cache->forget(spare_->handle);
        }
    }

    bool is_new() const { return seen_ != module_.last_seen; }
    bool is_outdated() const { return seen_ != module_.build.fingerprint; }
    bool failed_before() const { return module_.failed; }

    void compile() {
        module_.last_seen = seen_;
        module_.failed = is_outdated(); // until check() has passed
        if (!sources_) {
            throw BuildError(seen_);
        }
        if (is_outdated()) {
            spare_ = module_.compile(*sources_);
            module_.last_seen = spare_->fingerprint;
        }
    }

    /// Sees that the new build suits every kernel in use, and lets none be added.
    void check() {
        if (!spare_) {
            return;
        }
        users_lock_ = std::unique_lock(module_.mutex);
        try {
            for (const KernelState* user : module_.users) {
                user->entry_in(*spare_);
            }
        } catch (const ArgumentError& error) {
            fail<BuildError>("'{}' no longer suits a kernel that is in use: {}", module_.recipe.file.string(),
                             error.what());
        }
        module_.failed = false;
    }

    /// Needs the engine's lock.
    void swap_in() {
        if (spare_) {
            std::swap(module_.build, *spare_);
            for (KernelState* user : module_.users) {
                user->entry = &module_.entry_in(module_.build, user->name);
            }
        }
    }

private:
    ModuleState& module_;
    std::optional<SourceFiles> sources_;
    std::string seen_;           ///< Their fingerprint, or why they cannot be read.
    std::optional<Build> spare_; ///< The new build, and after the swap the old one.
    std::unique_lock<std::mutex> users_lock_;
};

} // namespace

bool reload_together(std::span<const std::shared_ptr<ModuleState>> modules) {
    if (modules.empty()) {
        return false;
    }
    Engine& engine = *modules.front()->engine;
    engine.require_usable();
    const std::lock_guard lock(modules.front()->cache->reloading);
    std::list<Reload> reloads;
    for (const auto& module : modules) {
        reloads.emplace_back(*module);
    }
    const auto any = [&](auto fact) { return std::ranges::any_of(reloads, fact); };
    // A fault is thrown once. Modules that it held back go ahead when it is out of the way.
    if (!any(&Reload::is_new) && (any(&Reload::failed_before) || !any(&Reload::is_outdated))) {
        return false;
    }

    std::vector<std::string> faults;
    for (const auto step : {&Reload::compile, &Reload::check}) {
        for (Reload& reload : reloads) {
            try {
                (reload.*step)();
            } catch (const BuildError& error) {
                // One file is often built with several sets of defines.
                if (std::ranges::count(faults, error.what()) == 0) {
                    faults.emplace_back(error.what());
                }
            }
        }
    }
    if (!faults.empty()) {
        throw BuildError(joined(faults, "\n"));
    }
    const Engine::Lock no_launches(engine);
    std::ranges::for_each(reloads, &Reload::swap_in);
    return true;
}

} // namespace clbuf::detail
