#pragma once

#include "context/engine.hpp"

#include <string>

namespace clbuf::detail {

/// Compiles a text that has no includes. Throws BuildError, with the diagnostics under `title`.
cl::Program compile(Engine& engine, const std::string& text, const std::string& flags, std::string_view title);

} // namespace clbuf::detail
