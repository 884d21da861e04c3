#pragma once

#include "kernel/source_files.hpp"

namespace clbuf::detail {

/// A module as one text that needs no other file: the defines first, and each include in its place.
/// `#line` directives keep the user's files and lines. Drivers differ on paths with spaces, byte-order marks and
/// includes from memory, and never see any this way.
std::string flatten(const Recipe& recipe);

} // namespace clbuf::detail
