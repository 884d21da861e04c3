#pragma once

#include "kernel/program.hpp"

namespace clbuf::detail {

/// What the disk cache keeps of a program: its description, without the handle, and the driver's binary.
struct CacheEntry {
    Program program;
    std::string binary;
};

/// Turns an entry into bytes for the disk.
std::string pack(CacheEntry entry);

/// Turns bytes back into an entry. They must be exactly those that pack() gave.
CacheEntry unpack(std::string bytes);

} // namespace clbuf::detail
