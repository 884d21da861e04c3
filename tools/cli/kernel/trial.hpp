#pragma once

#include "values.hpp"

#include <clbuf/image.hpp>

#include <deque>

namespace clbuf::cli {

/// The arrays that a kernel may write, by name, in the order of its parameters.
using Outputs = std::vector<std::pair<std::string, Array>>;

/// What lies beside each buffer, by name. Any other has plain margins, which repeat its ends and so do no harm.
using MarginChoices = std::map<std::string, Margins>;
inline constexpr Margins plain_margins{Margin::edge, Margin::edge};

struct Timing {
    double median_ms = 0;
    std::size_t repeats = 0;
};

/// A job's kernel, built, with its arguments on the device. Each launch starts from the same inputs.
class Trial {
public:
    /// The job must outlive this. Trees, normals and rings are computed in `for_meshes`.
    Trial(const Context& context, const RunJob& job, const Context& for_meshes);
    Trial(const Context& context, const RunJob& job) : Trial(context, job, context) {}

    const RunJob& job() const { return job_; }
    const KernelInfo& kernel() const { return values_.kernel(); }
    /// Prints the compiler's warnings, if there are any.
    void tell_warnings() const;
    /// One for each parameter.
    const std::vector<Argument>& arguments() const { return arguments_; }
    /// The parameters that were given a buffer.
    std::vector<const Parameter*> buffer_parameters() const;

    /// Launches under guard, and then looks for reads outside the buffers. Only the first launch prints.
    Outputs run();
    Outputs launch_guarded(const MarginChoices& margins = {});
    Outputs launch_unguarded() { return launch(kernel_.guarded(false)); }
    /// The names of the const buffers that no longer hold what they were given.
    std::vector<std::string> changed_inputs() const;

    /// Launches without guard or printf. Needs a context that profiles.
    Timing time();

private:
    /// The memory or the value behind one argument.
    struct Slot {
        const Parameter& parameter;
        const Input& input;
        std::string bytes;
        std::optional<Buffer> buffer;
        std::optional<Image> image;

        bool is_output() const { return (buffer || image) && !parameter.is_const; }
        void restore();
        std::string download() const;
    };

    Argument bind(const Parameter& parameter);
    void require_output(const std::string& name) const;
    Range make_range();
    void restore_outputs();
    Outputs launch(const Kernel& kernel);

    Context context_;
    const RunJob& job_;
    Module module_;
    Kernel kernel_;
    Values values_;
    std::deque<Slot> slots_;
    std::deque<Sampler> samplers_;
    std::vector<Argument> arguments_;
    bool has_launched_ = false;
};

/// How an output differs from its --expect file, which may have up to `limit` bytes.
Differences check_expected(const RunJob& job, const std::string& name, const Array& output, std::size_t limit);

} // namespace clbuf::cli
