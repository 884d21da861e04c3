#pragma once

#include "kernel/state.hpp"

namespace clbuf::detail {

/// Rebuilds those of a context's modules whose files have changed: all of them, or on BuildError none, since they may
/// share a struct. Returns whether a change took effect.
bool reload_together(std::span<const std::shared_ptr<ModuleState>> modules);

} // namespace clbuf::detail
