#pragma once

#include "kernel/program.hpp"

namespace clbuf::detail {

/// What the disk cache keeps of a program: its description, without the handle, and the driver's binary.
struct CacheEntry {
    Program program;
    std::string binary;
};

std::string pack(CacheEntry entry);

/// The bytes must be those that pack() gave.
CacheEntry unpack(std::string bytes);

} // namespace clbuf::detail
