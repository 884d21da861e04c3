#include "sweep.hpp"

#include "../messages.hpp"
#include "literals.hpp"
#include "os/program.hpp"
#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

namespace clbuf::cli {
namespace {

struct Variant {
    RunJob job;
    std::string label;
    /// Infinite if it did not run.
    double median_ms = INFINITY;
    std::string fault;
};

std::vector<Variant> combinations(const RunJob& job) {
    constexpr std::size_t most = 1000;
    std::vector<Variant> variants{{job}};
    for (const auto& [name, list] : job.sweeps) {
        const std::vector<std::string_view> values = split_at(list, ",");
        if (variants.size() * values.size() > most) {
            reject<UsageError>("a sweep may have up to {} combinations", most);
        }
        for (const Variant& base : std::exchange(variants, {})) {
            for (const std::string_view value : values) {
                Variant& variant = variants.emplace_back(base);
                variant.label += fmt::format("{}{}={}", base.label.empty() ? "" : " ", name, value);
                if (name == "local") {
                    variant.job.local = value;
                } else {
                    variant.job.build.defines[name] = value;
                }
            }
        }
    }
    return variants;
}

std::string fault_in(const Context& context, const RunJob& job, const Outputs& outputs, const Outputs& first) {
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const auto& [name, array] = outputs[index];
        if (job.expected.contains(name) || (job.expected.empty() && index < first.size())) {
            const Differences found = job.expected.empty()
                                          ? differences(name, array, first[index].second, job.tolerance)
                                          : check_expected(context, job, name, array);
            if (found.count > 0) {
                return fmt::format("{} is not as {}: {}", name, job.expected.empty() ? "in the first" : "expected",
                                   found.headline());
            }
        }
    }
    return "";
}

/// Of a build's errors, the first.
std::string one_line(std::string_view message) {
    const std::vector<std::string_view> lines = split_at(message, "\n");
    const auto error = std::ranges::find_if(lines, [](auto line) { return line.find(" error: ") != line.npos; });
    return std::string(error != lines.end() ? *error : lines.front());
}

void print_ranking(const std::vector<Variant>& variants) {
    std::size_t width = 0;
    for (const Variant& variant : variants) {
        width = std::max(width, variant.label.size());
    }
    std::cout << fmt::format("rank  {:<{}}  median ms  ratio\n", "", width);
    std::size_t rank = 0;
    for (const Variant& variant : variants) {
        const std::string time = std::isfinite(variant.median_ms) ? fmt::format("{:.4f}", variant.median_ms) : "-";
        std::cout << fmt::format("{:>4}  {:<{}}  {:>9}  {}\n", variant.fault.empty() ? std::to_string(++rank) : "-",
                                 variant.label, width, time,
                                 variant.fault.empty()
                                     ? fmt::format("{:.2f}", variant.median_ms / variants.front().median_ms)
                                     : printable(variant.fault));
    }
}

} // namespace

RunJob sweep(const Context& context, const RunJob& job) {
    std::vector<Variant> variants = combinations(job);
    std::optional<Outputs> first;
    for (Variant& variant : variants) {
        // A crash or a hang ends the sweep, and this line then names its cause.
        tell(fmt::format("trying {}", variant.label));
        try {
            const os::SilentOutput silent;
            Trial trial(context, variant.job);
            const Outputs outputs = trial.run();
            variant.median_ms = trial.time().median_ms;
            if (!first) {
                first = outputs;
            }
            variant.fault = fault_in(context, job, outputs, *first);
        } catch (const DriverError&) {
            throw; // the context may be beyond use
        } catch (const std::runtime_error& error) {
            variant.fault = one_line(error.what());
        }
    }
    std::ranges::stable_sort(variants, {},
                             [](const Variant& each) { return std::pair(!each.fault.empty(), each.median_ms); });
    print_ranking(variants);
    if (!variants.front().fault.empty()) {
        reject("no combination ran with right results");
    }
    std::cout << "\nbest: " << variants.front().label << '\n';
    return variants.front().job;
}

} // namespace clbuf::cli
