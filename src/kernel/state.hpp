#pragma once

#include "device/ordering.hpp"
#include "kernel/program_cache.hpp"
#include "kernel/source_files.hpp"

#include <map>
#include <set>

namespace clbuf::detail {

/// One kernel of a build.
struct Entry {
    cl::Kernel handle;
    KernelInfo info;
    /// Orders its launches, on a driver that cannot run two of them at once.
    Usage launches{};
};

/// What a recipe compiled to.
struct Build {
    Build(Program program, const SourceFiles& sources);

    /// That of its sources, or empty if they changed during the build.
    std::string fingerprint;
    cl::Program handle;
    std::string warnings;
    std::map<std::string, Entry, std::less<>> kernels;
};

struct ModuleState {
    ModuleState(std::shared_ptr<Engine> owner, std::shared_ptr<ProgramCache> programs, Recipe given);

    Build compile(const SourceFiles& sources) const;
    /// Throws, with the valid names, if `from` has no such kernel.
    Entry& entry_in(Build& from, std::string_view name) const;

    const std::shared_ptr<Engine> engine;
    const std::shared_ptr<ProgramCache> cache;
    const Recipe recipe;

    /// Guards what follows, and is taken before the engine's lock.
    std::mutex mutex;
    Build build;
    std::set<KernelState*> users;

    // Only a reload uses these, and a context has one at a time.
    std::string last_seen; ///< The fingerprint that the last reload found, or the error from reading the files.
    bool failed = false;   ///< Whether that reload was refused.
};

/// What the copies of a Kernel share. A reload must leave it with a kernel that suits it.
struct KernelState {
    KernelState(std::shared_ptr<ModuleState> owner, std::string_view kernel,
                std::optional<std::span<const Declared>> declared_as);
    KernelState(const KernelState&) = delete;
    KernelState& operator=(const KernelState&) = delete;
    ~KernelState();

    /// Finds its kernel in `build`. Throws if that is missing, or differs from what was declared.
    Entry& entry_in(Build& build) const;

    const std::shared_ptr<ModuleState> module;
    const std::string name;
    /// A TypedKernel's parameters.
    const std::optional<std::span<const Declared>> declared;
    /// The engine's lock guards it, and with it the arguments that are set on its handle.
    Entry* entry = nullptr;
};

} // namespace clbuf::detail
