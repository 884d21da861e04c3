#pragma once

#include "device/profiler.hpp"

#include <clbuf/device.hpp>

#include <filesystem>
#include <functional>

namespace clbuf::detail {

// Traces are in Chrome's JSON format: a process for each context, a thread for each queue, and a memory counter.

/// Gives a context's events, as those of the process with this number.
using TraceEvents = std::function<std::string(std::size_t process)>;

/// Brings a profiler up to date, and words what it has recorded.
std::string trace_events(Profiler& profiler, const Device& device, std::size_t process);

// These throw ArgumentError if the file cannot be written, and then leave what it held.

void require_trace_file(const std::filesystem::path& file);

/// Writes a trace of one context.
void write_trace(const std::filesystem::path& file, const TraceEvents& events);

/// Writes a trace of this context and of all earlier ones that this process has added to the file.
void add_to_trace(const std::filesystem::path& file, const TraceEvents& events);

} // namespace clbuf::detail
