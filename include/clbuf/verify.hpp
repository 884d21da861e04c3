#pragma once

#include <clbuf/context.hpp>
#include <clbuf/export.hpp>
#include <clbuf/sources.hpp>

#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf {

/// The outcome of one job whose answer is known.
struct CheckResult {
    std::string name;
    std::string failure; ///< What went wrong. It is empty if the answer was right.
    double seconds = 0;
};

/// The outcome of a self-test. It prints as a report that can be pasted into a bug.
struct CLBUF_API Verification {
    Device device;
    std::vector<CheckResult> checks;

    bool passed() const;
};

CLBUF_API std::ostream& operator<<(std::ostream& stream, const Verification& verification);

/// Checks transfers, the ordering of queues and the primitives on the context's device. Wrong answers and errors go
/// into the result. It works on a queue and a few MiB of memory of its own. mesh::verify_all() checks meshes too.
CLBUF_API Verification verify(const Context& context);

namespace detail {

/// A job whose answer is known. `run` says what is wrong with the device's answer, if anything is.
struct KnownAnswer {
    std::string_view name;
    std::string (*run)(const Context&);
};

enum class Library { core, mesh };

/// One library's part of the self-test.
struct SelfTest {
    Library library;
    const Sources& kernels;
    std::span<const KnownAnswer> checks;
};

CLBUF_API std::vector<CheckResult> run_self_test(const Context& context, const SelfTest& test);

/// A library calls this before it builds a kernel of its own. On an untested driver that has not yet passed the
/// self-test, it runs it, and throws if an answer is wrong.
CLBUF_API void require_self_test(const Context& context, const SelfTest& test);

/// Describes the first value that is further than `tolerance` from the expected one. It is empty if there is none.
CLBUF_API std::string first_mismatch(const std::vector<double>& actual, const std::vector<double>& expected,
                                     double tolerance = 0);

} // namespace detail
} // namespace clbuf
