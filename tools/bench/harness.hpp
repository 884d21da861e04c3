#pragma once

#include <clbuf/context.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf::bench {

/// Registers a suite: `const Suite pool("pool", run_pool);` at namespace scope.
/// A suite that is not `by_default` runs only when it is named.
struct Suite {
    Suite(std::string_view name, void (*run)(const Context&), bool by_default = true) noexcept;
};

/// Whether `--only TEXT` lets this work run: its name must hold every such text.
bool wanted(std::string_view work);

/// The folder named by CLBUF_TEST_MESHES. Throws without it.
std::filesystem::path mesh_folder();

/// After a warm-up, repeats at least `at_least` times, and then until `seconds` have passed.
struct Repeats {
    int at_least = 5;
    double seconds = 0.3;
};

/// Host milliseconds of each repeat of `work`, which must wait for its own end. `prepare` runs untimed before each.
std::vector<double> times_ms(const std::function<void()>& work, Repeats repeats = {},
                             const std::function<void()>& prepare = {});

/// The value below which this share of `values` lies.
double quantile(std::vector<double> values, double share);

/// The median time from the call until the context's queues are finished.
double median_ms(const Context& context, const std::function<void()>& work, Repeats repeats = {},
                 const std::function<void()>& prepare = {});

/// One line of results. With "%" or a unit that ends in "/s", more is better; with any other, less.
struct Row {
    std::string work;
    double value = 0;
    std::string unit = "ms";
    std::string peer;
    double peer_value = 0;
    std::optional<double> target;         ///< The value to reach.
    std::optional<double> target_speedup; ///< Or how many times better than the peer to be.
};

void report(const Row& row);

/// A target that differs between the two kinds of device.
inline std::optional<double> on(const Context& context, std::optional<double> cpu, std::optional<double> gpu) {
    return context.device().type == DeviceType::cpu ? cpu : gpu;
}

/// Every timed result is checked: a wrong one ends the run.
void require(bool right, std::string_view what);

} // namespace clbuf::bench
