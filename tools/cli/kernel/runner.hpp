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
    void report_change(const std::string& name, const Array& output) const;
    void report_time(const Timing& timing);

    const RunJob* job_;
    std::optional<Context> context_;
    Outputs last_outputs_;
    Timing last_timing_;
};

} // namespace clbuf::cli
