#pragma once

#include "trial.hpp"

namespace clbuf::cli {

/// Runs a job and prints its results. From the second time on, it also prints what changed.
class Runner {
public:
    explicit Runner(const RunJob& job) : job_(&job) {}

    /// Throws if the kernel fails, or an output is not as expected.
    void operator()();

private:
    /// Prints and saves the outputs, and returns the name of one that is not as expected, if any.
    std::string report_outputs(const RunJob& job, Outputs outputs);
    /// Returns the same for a run on the real device, which it also times.
    std::string run_on_device();
    void report_change(const std::string& name, const Array& output) const;
    void report_time(const Timing& timing);

    const RunJob* job_;
    std::optional<Context> context_;
    Outputs last_outputs_;
    Timing last_timing_;
};

} // namespace clbuf::cli
