#pragma once

#include "device/profiler.hpp"

#include <clbuf/device.hpp>

#include <filesystem>

namespace clbuf::detail {

// Traces are in Chrome's JSON format: a process for each context, a thread for each queue, and a memory counter.

/// Throws ArgumentError if the file cannot be written. It leaves the file's contents alone.
void require_trace_file(const std::filesystem::path& file);

/// Writes a trace of one context.
void write_trace(const std::filesystem::path& file, const Profiler& profiler, const Device& device);

/// Writes a trace of this context and of all earlier ones that this process has added to the file.
void add_to_trace(const std::filesystem::path& file, const Profiler& profiler, const Device& device);

} // namespace clbuf::detail
