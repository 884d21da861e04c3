#pragma once

// A study keeps a device busy from several threads, so that one can read a file while another waits for its results.

#include <clbuf/mesh/monitor.hpp>

#include <optional>
#include <string>

namespace clbuf::mesh::detail {

/// How many threads to use for one device. Zero means the calling thread alone.
unsigned lane_count(std::optional<unsigned> wanted);

/// Calls `step` again and again on each of `lanes` threads, until it returns false there. Lane 0 is this thread.
/// The first exception requests a stop of the others, and is thrown on.
void run_lanes(std::size_t lanes, const std::stop_token& stop,
               const std::function<bool(std::size_t lane, const std::stop_token& stop)>& step);

/// Runs one mesh's step, and gives the reason if its input made it fail. Errors of the driver or compiler pass through.
std::optional<std::string> failure_of(const std::function<void()>& step);

} // namespace clbuf::mesh::detail
