#include "runner.hpp"

#include "array_files.hpp"
#include "debug.hpp"
#include "sweep.hpp"

#include <algorithm>
#include <iostream>

namespace clbuf::cli {

void Runner::operator()() {
    std::string unexpected;
    if (!job_->debug) {
        unexpected = run_on_device();
    } else if (job_->sweeps.empty()) {
        unexpected = report_outputs(*job_, run_simulated(*job_));
        std::cout << "no faults found\n";
    } else {
        debug_sweep(*job_);
    }
    if (!unexpected.empty()) {
        reject("'{}' is not as expected", unexpected);
    }
}

std::string Runner::run_on_device() {
    if (!context_) {
        // A kernel under edit is seldom run twice, so caching it would only delay the exit.
        context_.emplace(ContextOptions{.cache_folder = "", .profile = true});
    }
    const RunJob job = job_->sweeps.empty() ? *job_ : sweep(*context_, *job_);
    Trial trial(*context_, job);
    trial.tell_warnings();
    std::string unexpected = report_outputs(job, trial.run());
    report_time(trial.time());
    if (!job.trace.empty()) {
        context_->write_trace(job.trace);
    }
    return unexpected;
}

std::string Runner::report_outputs(const RunJob& job, Outputs outputs) {
    for (const auto& [name, output] : outputs) {
        std::cout << summary(name, output);
        report_change(name, output);
    }
    last_outputs_ = std::move(outputs);

    for (const auto& [name, output] : last_outputs_) {
        if (const auto file = job.outputs.find(name); file != job.outputs.end()) {
            write_array(file->second, output);
        }
    }
    std::string unexpected;
    for (const auto& [name, output] : last_outputs_) {
        if (const auto file = job.expected.find(name); file != job.expected.end()) {
            const Differences found =
                check_expected(job, name, output, context_ ? context_->device().max_allocation : simulated_memory);
            std::cout << (found.count == 0 ? fmt::format("{} matches {}\n", name, printable(file->second))
                                           : fmt::format("{} does not match {}: {}\n{}", name, printable(file->second),
                                                         found.headline(), found.first));
            unexpected = found.count > 0 && unexpected.empty() ? name : unexpected;
        }
    }
    std::cout.flush();
    return unexpected;
}

void Runner::report_change(const std::string& name, const Array& output) const {
    const auto found = std::ranges::find(last_outputs_, name, &Outputs::value_type::first);
    if (found == last_outputs_.end()) {
        return;
    }
    const Array& last = found->second;
    if (last.item.descr != output.item.descr || last.shape != output.shape) {
        std::cout << fmt::format("  changed: it was {}\n", last.type_name());
    } else if (const Differences change =
                   last.bytes == output.bytes ? Differences() : differences(name, output, last, {});
               change.count > 0) {
        std::cout << fmt::format("  changed: {}\n", change.headline());
    } else {
        std::cout << "  unchanged\n";
    }
}

void Runner::report_time(const Timing& timing) {
    if (timing.repeats == 0) {
        return;
    }
    const double last = std::exchange(last_timing_, timing).median_ms;
    const std::string change =
        last > 0 ? fmt::format(" ({:+.0f}% from {:.4g} ms)", 100 * (timing.median_ms / last - 1), last) : "";
    std::cout << fmt::format("time: {:.4g} ms{}, median of {} on {}\n", timing.median_ms, change, timing.repeats,
                             context_->device().name);
}

} // namespace clbuf::cli
