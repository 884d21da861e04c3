#pragma once

#include "input.hpp"
#include "jobs.hpp"
#include "mesh_values.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <set>

namespace clbuf::cli {

/// The file that a VALUE reads, if any.
std::optional<std::filesystem::path> file_named_by(std::string_view value);

/// Turns the command line's values into a kernel's inputs. Errors name the parameter.
class Values {
public:
    /// Throws unless each parameter, and nothing else, has a value. The job must outlive this.
    Values(const Context& context, KernelInfo kernel, const RunJob& job, const Context& for_meshes);

    const KernelInfo& kernel() const { return kernel_; }

    /// Throws, with the valid names, if there is none of that name.
    const Parameter& parameter(std::string_view name) const;

    /// Whether it is a pointer that was given `null`.
    bool is_null(const Parameter& parameter) const;
    /// The input of a parameter that takes a buffer, an image or a plain value.
    const Input& input(std::string_view name);
    /// How many values a local parameter is to hold.
    std::size_t local_count(const Parameter& local);
    Sampler sampler(const Parameter& parameter) const;

    /// Counts with commas between them, or numbers with an x between them.
    Shape counts(std::string_view text);

private:
    /// Arithmetic on terms.
    std::size_t count(std::string_view text);
    /// A number, a size of another parameter such as count:NAME, or a size of the work-groups.
    std::size_t term(std::string_view text);
    /// The counts of --global or --local, filled up to three axes.
    Shape axes(const std::string& option, std::string_view text);
    Shape group();

    Input make_image(const Parameter& target, std::string_view text);
    Array make_array(const Parameter& target, std::string_view text);
    /// `lanes` numbers make one value of the parameter.
    Array generate(const Parameter& target, const Layout& item, std::size_t lanes, std::string_view kind,
                   Shape extent) const;

    Context context_;
    KernelInfo kernel_;
    const RunJob& job_;
    MeshValues meshes_;
    std::map<std::string, Input, std::less<>> inputs_;
    /// The parameters and options that are being worked out, or have been.
    std::set<std::string> started_;
};

} // namespace clbuf::cli
