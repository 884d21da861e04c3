#pragma once

#include "context/engine.hpp"

#include <clbuf/memory.hpp>

namespace clbuf::detail {

MemoryStats memory_stats(const Engine::Lock& lock);
MemoryReport memory_report(const Engine::Lock& lock);

// These give a sentence to add to an OutOfMemory message, or nothing if it would name no buffer.

std::string largest_holders(const Engine::Lock& lock);
/// Names the buffers that keep the pool from giving back idle memory, because it may not move them.
std::string buffers_in_the_way(const Engine::Lock& lock);

} // namespace clbuf::detail
