#pragma once

#include "array_report.hpp"

#include <clbuf/module.hpp>

#include <map>
#include <optional>
#include <set>

namespace clbuf::cli {

/// `options`, with the libraries' own kernels there to be included.
ModuleOptions with_library_sources(const Context& context, ModuleOptions options);

/// `clbuf check`. Throws after the last file if any did not build.
void check_files(const std::vector<std::string>& files, const ModuleOptions& options);

/// The VALUE of each NAME=VALUE.
using Assignments = std::map<std::string, std::string, std::less<>>;

/// Ends the message of a fault whose line is not known.
inline constexpr std::string_view debug_hint = "\nRun it with --debug to find the line.";

/// What `clbuf run` is to do.
struct RunJob {
    std::filesystem::path file;
    std::string kernel;
    ModuleOptions build;

    /// Counts with commas between them. The last two may be empty.
    std::string global;
    std::string local;
    std::string offset;
    bool round_up = false;

    Assignments values;
    /// Files, by parameter.
    Assignments outputs;
    Assignments expected;
    /// The outputs that may differ from one launch to the next.
    std::set<std::string> ignored;
    Tolerance tolerance{.relative = 1e-5, .absolute = 1e-8};

    /// By default, as many as fit in a short time.
    std::optional<std::size_t> repeats;
    /// Lists of values to try, by macro or for "local".
    Assignments sweeps;
    std::filesystem::path trace;
    bool watch = false;
    bool debug = false;
    /// Seconds; 0 for no limit.
    double timeout = 0;
};

/// `clbuf run`. Its worker parses the same job from `arguments`.
void run_kernel(const RunJob& job, const std::vector<std::string>& arguments);

/// That worker, which takes its requests from the channel at `address`.
void work_on_kernel(const RunJob& job, const std::string& address);

} // namespace clbuf::cli
