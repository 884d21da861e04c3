#include "sweep.hpp"

#include "../messages.hpp"
#include "debug.hpp"
#include "literals.hpp"
#include "os/program.hpp"
#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

namespace clbuf::cli {
namespace {

constexpr std::string_view unlike_first = "is not as in the first";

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

/// Says how an output differs from its --expect file, if one does.
std::string unexpected_in(const Context& context, const RunJob& job, const Outputs& outputs) {
    for (const auto& [name, array] : outputs) {
        if (job.expected.contains(name)) {
            if (const Differences found = check_expected(job, name, array, context.device().max_allocation);
                found.count > 0) {
                return fmt::format("{} is not as expected: {}", name, found.headline());
            }
        }
    }
    return "";
}

/// Says how one of the other outputs differs from the first right combination's, if one does.
std::string change_in(const RunJob& job, const Outputs& outputs, const Outputs& first) {
    for (const auto& [name, array] : outputs) {
        const auto reference = std::ranges::find(first, name, &Outputs::value_type::first);
        if (reference == first.end() || job.expected.contains(name) || job.ignored.contains(name)) {
            continue;
        }
        std::string change = fmt::format("it is {}, not {}", array.type_name(), reference->second.type_name());
        if (array.item.fields.size() == reference->second.item.fields.size() &&
            array.shape == reference->second.shape) {
            const Differences found = differences(name, array, reference->second, job.tolerance);
            change = found.count > 0 ? found.headline() : "";
        }
        if (!change.empty()) {
            return fmt::format("{0} {1}: {2}; --ignore {0} allows that", name, unlike_first, change);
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
            variant.fault = unexpected_in(context, job, outputs);
            if (variant.fault.empty()) {
                variant.fault = change_in(job, outputs, first ? *first : first.emplace(outputs));
            }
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
    if (std::ranges::any_of(variants,
                            [](const Variant& each) { return each.fault.find(unlike_first) != std::string::npos; })) {
        tell("The combinations disagree, and the first one is taken to be right. --expect or --debug can check that.");
    }
    std::cout << "\nbest: " << variants.front().label << '\n';
    return variants.front().job;
}

void debug_sweep(const RunJob& job) {
    std::size_t checked = 0;
    for (const Variant& variant : combinations(job)) {
        tell(fmt::format("trying {}", variant.label));
        try {
            const os::SilentOutput silent;
            run_simulated(variant.job);
            ++checked;
        } catch (const FaultsFound& faults) {
            reject<FaultsFound>("{}, with {}", faults.what(), variant.label);
        } catch (const std::runtime_error& error) {
            tell(fmt::format("  it did not run: {}", one_line(error.what())));
        }
    }
    if (checked == 0) {
        reject("no combination ran");
    }
    std::cout << fmt::format("no faults found in {} combination{}\n", checked, checked == 1 ? "" : "s");
}

} // namespace clbuf::cli
