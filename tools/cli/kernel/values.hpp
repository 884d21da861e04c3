#pragma once

#include "input.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <set>

namespace clbuf::cli {

/// The VALUE of each NAME=VALUE.
using Assignments = std::map<std::string, std::string, std::less<>>;

/// The file that a VALUE reads, if any.
std::optional<std::filesystem::path> file_named_by(std::string_view value);

/// Turns the command line's values into a kernel's inputs. Errors name the parameter.
class Values {
public:
    /// Throws unless each parameter, and nothing else, has a value. No array may exceed `limit` bytes.
    Values(KernelInfo kernel, const Assignments& given, std::size_t limit);

    const KernelInfo& kernel() const { return kernel_; }

    /// Throws, with the valid names, if there is none of that name.
    const Parameter& parameter(std::string_view name) const;

    /// The input of a parameter that is not local memory.
    const Input& input(std::string_view name);
    /// How many values a local parameter is to hold.
    std::size_t local_count(const Parameter& local);

    /// Counts with commas between them, or numbers with an x between them.
    Shape counts(std::string_view text);

private:
    /// A number, count:NAME or size:NAME.
    std::size_t count(std::string_view text);
    Array make_array(const Parameter& target, std::string_view text);
    Array generate(const Parameter& target, const std::optional<Layout>& lane, std::string_view kind,
                   std::string_view size);

    KernelInfo kernel_;
    const Assignments& given_;
    std::size_t limit_;
    std::map<std::string, Input, std::less<>> inputs_;
    std::set<std::string> started_;
};

} // namespace clbuf::cli
