#include "harness.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>
#include <span>
#include <stdexcept>

namespace clbuf::bench {
namespace {

struct Registered {
    void (*run)(const Context&);
    bool by_default;
};

std::map<std::string_view, Registered>& suites() {
    static std::map<std::string_view, Registered> all;
    return all;
}

std::vector<std::string_view> filters;

int print_usage() {
    std::cerr << "Usage: clbuf-bench [SUITE]... [--only TEXT]...\nCLBUF_DEVICE picks the device. Suites:\n";
    for (const auto& [name, suite] : suites()) {
        std::cerr << "  " << name << (suite.by_default ? "\n" : " (only when named)\n");
    }
    return 2;
}

int run_suites(std::span<char*> arguments) {
    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (const std::string_view word = arguments[index]; word == "--only" && index + 1 < arguments.size()) {
            filters.emplace_back(arguments[++index]);
        } else if (suites().contains(word)) {
            names.push_back(word);
        } else {
            return print_usage();
        }
    }
    for (const auto& [name, suite] : suites()) {
        if (names.empty() ? suite.by_default : std::ranges::count(names, name) > 0) {
            const Context context;
            std::cout << fmt::format("\n== {} on {}, driver {}", name, context.device().description(),
                                     context.device().driver_version)
                      << std::endl;
            suite.run(context);
        }
    }
    return 0;
}

} // namespace

Suite::Suite(std::string_view name, void (*run)(const Context&), bool by_default) noexcept {
    suites().emplace(name, Registered{run, by_default});
}

bool wanted(std::string_view work) {
    return std::ranges::all_of(filters,
                               [&](std::string_view text) { return work.find(text) != std::string_view::npos; });
}

std::filesystem::path mesh_folder() {
    const char* folder = std::getenv("CLBUF_TEST_MESHES");
    if (folder == nullptr) {
        throw std::runtime_error("set CLBUF_TEST_MESHES to the folder of test meshes");
    }
    return folder;
}

std::vector<double> times_ms(const std::function<void()>& work, Repeats repeats, const std::function<void()>& prepare) {
    using Clock = std::chrono::steady_clock;
    const auto timed = [&] {
        if (prepare) {
            prepare();
        }
        const auto start = Clock::now();
        work();
        return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    };
    timed();
    std::vector<double> times;
    const auto deadline = Clock::now() + std::chrono::duration<double>(repeats.seconds);
    while (std::ssize(times) < repeats.at_least || Clock::now() < deadline) {
        times.push_back(timed());
    }
    return times;
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(std::lround(share * static_cast<double>(values.size() - 1)));
}

double median_ms(const Context& context, const std::function<void()>& work, Repeats repeats,
                 const std::function<void()>& prepare) {
    const auto to_the_end = [&context](const std::function<void()>& step) -> std::function<void()> {
        return [&context, &step] {
            step();
            context.finish();
        };
    };
    return quantile(times_ms(to_the_end(work), repeats, prepare ? to_the_end(prepare) : nullptr), 0.5);
}

void report(const Row& row) {
    const bool is_rate = row.unit.ends_with("/s") || row.unit == "%";
    const double speedup = is_rate ? row.value / row.peer_value : row.peer_value / row.value;
    std::string line = fmt::format("{:<52}{:>9.4g} {:<5}", row.work, row.value, row.unit);
    if (!row.peer.empty()) {
        line += fmt::format(" | {} {:.4g}: {:.2f}x", row.peer, row.peer_value, speedup);
    }
    if (row.target) {
        line += fmt::format(" | target {:g}: {}", *row.target,
                            (is_rate ? row.value >= *row.target : row.value <= *row.target) ? "met" : "MISSED");
    }
    if (row.target_speedup && !row.peer.empty()) {
        line += fmt::format(" | target {:.3g}x: {}", *row.target_speedup,
                            speedup >= *row.target_speedup ? "met" : "MISSED");
    }
    std::cout << line << std::endl;
}

void require(bool right, std::string_view what) {
    if (!right) {
        throw std::runtime_error(fmt::format("wrong result: {}", what));
    }
}

} // namespace clbuf::bench

int main(int argc, char** argv) {
    try {
        return clbuf::bench::run_suites({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::cerr << "clbuf-bench: " << error.what() << '\n';
        return 1;
    }
}
