#pragma once

#include "jobs.hpp"

#include <clbuf/raw_buffer.hpp>

#include <deque>

namespace clbuf::cli {

/// The arrays that a kernel may write, by name, in the order of its parameters.
using Outputs = std::vector<std::pair<std::string, Array>>;

struct Timing {
    double median_ms = 0;
    std::size_t repeats = 0;
};

/// A job's kernel, built, with its arguments on the device.
class Trial {
public:
    /// The job must outlive this.
    Trial(const Context& context, const RunJob& job);

    std::string warnings() const { return module_.warnings(); }

    /// Launches once under guard.
    Outputs run();

    /// Launches without guard or printf, from the same inputs each time. Needs a context that profiles.
    Timing time();

private:
    struct Slot {
        const Parameter& parameter;
        const Input& input;
        std::string bytes;
        std::optional<Buffer> buffer;

        bool is_output() const { return buffer && !parameter.is_const; }
        void restore() { buffer->assign({bytes.data(), volume(input.extent), input.type}); }
    };

    void bind(const Parameter& parameter);
    Range make_range();

    Context context_;
    const RunJob& job_;
    Module module_;
    Kernel kernel_;
    Values values_;
    std::deque<Slot> slots_;
    std::vector<Argument> arguments_;
};

/// How an output differs from its --expect file.
Differences check_expected(const Context& context, const RunJob& job, const std::string& name, const Array& output);

} // namespace clbuf::cli
