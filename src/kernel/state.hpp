#pragma once

#include "context/engine.hpp"
#include "kernel/source.hpp"

#include <map>

namespace clbuf::detail {

/// One kernel of a build.
struct Entry {
    cl::Kernel handle;
    KernelInfo info;
};

/// What a recipe compiled to.
struct Build {
    cl::Program program;
    std::map<std::string, Entry, std::less<>> kernels;
};

struct ModuleState {
    std::shared_ptr<Engine> engine;
    Recipe recipe;
    Build build;
};

struct KernelState {
    std::shared_ptr<ModuleState> module;
    std::string name;
    /// The engine's lock guards it, and with it the arguments that are set on its handle.
    Entry* entry;
};

} // namespace clbuf::detail
