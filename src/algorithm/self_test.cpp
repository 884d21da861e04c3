// Runs self-tests, and keeps their verdicts. The checks themselves are in known_answers.cpp and in the mesh library.

#include "context/state.hpp"
#include "device/verdicts.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <exception>
#include <mutex>
#include <ostream>

namespace clbuf {
namespace detail {
namespace {

/// A context with the same device, facts and cache, whose builds do not ask for a self-test. The caller may be in the
/// middle of a build on its own context, and that one's profile and memory figures are the application's.
Context trial_context(const Context& context) {
    Engine& engine = *Access::state(context)->engine;
    const cl::CommandQueue queue = make_queue(engine.driver_context(), engine.device.native, false);
    const auto copy_facts = [&](Device& device) {
        device = engine.device;
        device.quirks.tested = true;
    };
    return Context::adopt(context.native(), queue(),
                          {.configure = copy_facts,
                           .guard = false,
                           .cache_folder = engine.builds.cache_folder,
                           .cache_limit = engine.builds.cache_limit,
                           .kernel_folders = std::vector<std::filesystem::path>(),
                           .transfer_threads = 0,
                           .callback_thread = false,
                           .trace_file = ""});
}

Verdicts verdicts_for(const Context& context) {
    const BuildSettings& settings = Access::state(context)->engine->builds;
    return {settings.cache_folder, settings.cache_limit};
}

std::string digest_of_kernels(const Sources& kernels) {
    std::string all;
    for (const auto& [path, text] : kernels.files()) {
        all += text;
    }
    return fmt::format("{:016x}", std::hash<std::string>()(all));
}

/// Threads that build modules side by side wait for one self-test of each library.
struct SelfTestLocks {
    explicit SelfTestLocks(const Context& /*context*/) {}
    std::array<std::mutex, 2> by_library;
};

struct Trial {
    std::vector<CheckResult> results;
    std::string first_wrong_answer;
    std::exception_ptr first_error;
};

Trial run_trial(const Context& context, const SelfTest& test) {
    const Context own = trial_context(context);
    Trial trial;
    for (const KnownAnswer& known : test.checks) {
        const auto start = std::chrono::steady_clock::now();
        CheckResult& result = trial.results.emplace_back(CheckResult{.name = std::string(known.name)});
        try {
            result.failure = known.run(own);
            if (!result.failure.empty() && trial.first_wrong_answer.empty()) {
                trial.first_wrong_answer = fmt::format("{}: {}", result.name, result.failure);
            }
        } catch (const Error& error) {
            result.failure = error.what();
            trial.first_error = trial.first_error ? trial.first_error : std::current_exception();
        }
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    // An error, such as a lack of memory, may be gone the next time, so it settles nothing.
    const bool is_wrong = !trial.first_wrong_answer.empty();
    if (!context.device().quirks.tested && (is_wrong || !trial.first_error)) {
        const Verdict verdict{!is_wrong, is_wrong ? trial.first_wrong_answer : digest_of_kernels(test.kernels)};
        Access::state(context)->engine->log.absorb("while saving a self-test's verdict", [&] {
            verdicts_for(context).remember(context.device(), test.library, verdict);
        });
    }
    return trial;
}

} // namespace

std::vector<CheckResult> run_self_test(const Context& context, const SelfTest& test) {
    return run_trial(context, test).results;
}

void require_self_test(const Context& context, const SelfTest& test) {
    const Device& device = context.device();
    if (device.quirks.tested) {
        return;
    }
    const std::lock_guard lock(context.cached<SelfTestLocks>().by_library.at(static_cast<std::size_t>(test.library)));
    if (const auto verdict = verdicts_for(context).recall(device, test.library);
        verdict && verdict->passed && verdict->detail == digest_of_kernels(test.kernels)) {
        return;
    }
    const Trial trial = run_trial(context, test);
    if (!trial.first_wrong_answer.empty()) {
        fail<Error>("{} gives wrong results with {} driver {} ({}). Update the driver, or use another device",
                    device.name, device.platform, device.driver_version, trial.first_wrong_answer);
    }
    if (trial.first_error) {
        std::rethrow_exception(trial.first_error);
    }
}

std::string first_mismatch(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance) {
    if (actual.size() != expected.size()) {
        return fmt::format("there are {} values, not {}", actual.size(), expected.size());
    }
    const auto [found, wanted] = std::ranges::mismatch(
        actual, expected, [&](double first, double second) { return std::abs(first - second) <= tolerance; });
    return found == actual.end() ? "" : fmt::format("value {} is {}, not {}", found - actual.begin(), *found, *wanted);
}

} // namespace detail

bool Verification::passed() const {
    return std::ranges::all_of(checks, &std::string::empty, &CheckResult::failure);
}

std::ostream& operator<<(std::ostream& stream, const Verification& verification) {
    const Device& device = verification.device;
    stream << fmt::format("device   {}\ndriver   {} {}, OpenCL {}.{}, {}\n", device.description(), device.platform,
                          device.driver_version, device.opencl_version.major, device.opencl_version.minor,
                          device.quirks.tested ? "a tested version" : "an untested version");
    for (const CheckResult& result : verification.checks) {
        stream << fmt::format("{:<9}{:<18}{:6.2f} s{}{}\n", result.failure.empty() ? "ok" : "FAILED", result.name,
                              result.seconds, result.failure.empty() ? "" : "  ", result.failure);
    }
    return stream;
}

} // namespace clbuf
