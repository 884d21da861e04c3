#include "runner.hpp"

#include "../whole_file.hpp"
#include "npy.hpp"
#include "sweep.hpp"

#include <algorithm>
#include <iostream>

namespace clbuf::cli {

void Runner::operator()() {
    if (!context_) {
        // A kernel under edit is seldom run twice, so caching it would only delay the exit.
        context_.emplace(ContextOptions{.cache_folder = "", .profile = true});
    }
    const RunJob job = job_->sweeps.empty() ? *job_ : sweep(*context_, *job_);
    Trial trial(*context_, job);
    if (const std::string warnings = trial.warnings(); !warnings.empty()) {
        tell(warnings);
    }
    Outputs outputs = trial.run();
    for (const auto& [name, output] : outputs) {
        std::cout << summary(name, output);
        report_change(name, output);
        if (const auto file = job.outputs.find(name); file != job.outputs.end()) {
            write_whole(file->second, to_npy(output));
        }
    }
    last_outputs_ = std::move(outputs);

    std::string unexpected;
    for (const auto& [name, output] : last_outputs_) {
        if (const auto file = job.expected.find(name); file != job.expected.end()) {
            const Differences found = check_expected(*context_, job, name, output);
            std::cout << (found.count == 0 ? fmt::format("{} matches {}\n", name, printable(file->second))
                                           : fmt::format("{} does not match {}: {}\n{}", name, printable(file->second),
                                                         found.headline(), found.first));
            unexpected = found.count > 0 && unexpected.empty() ? name : unexpected;
        }
    }
    std::cout.flush();

    report_time(trial.time());
    if (!job.trace.empty()) {
        context_->write_trace(job.trace);
    }
    if (!unexpected.empty()) {
        reject("'{}' is not as expected", unexpected);
    }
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
