#pragma once

#include <clbuf/context.hpp>
#include <clbuf/kernel.hpp>
#include <clbuf/sources.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf {

namespace detail {
struct ModuleState;
} // namespace detail

/// How to build a module. An `#include` is looked for beside the including file, then in `sources`, then in
/// `include_folders`.
struct ModuleOptions {
    /// Macros, by name.
    std::map<std::string, std::string> defines;
    std::vector<std::filesystem::path> include_folders;
    /// Files in memory to include from.
    std::vector<Sources> sources;
    /// Options for the OpenCL compiler, such as "-cl-fast-relaxed-math".
    std::string flags;
};

/// OpenCL C, built for a context's device. Copies share it, and any thread may use it.
/// Code that does not compile throws BuildError, with the file and line of each fault.
class Module {
public:
    /// Builds a file on disk.
    static Module load(const Context& context, const std::filesystem::path& file, const ModuleOptions& options = {});

    /// Builds one of a set of files in memory, which may include the others.
    static Module load(const Context& context, const Sources& sources, std::string_view file,
                       const ModuleOptions& options = {});

    /// Builds text. Diagnostics call it "<source>".
    static Module from_source(const Context& context, std::string_view text, const ModuleOptions& options = {});

    Module(const Module&) = default;
    Module& operator=(const Module&) = default;

    /// The kernel of that name. It keeps the module alive.
    Kernel kernel(std::string_view name) const;

    /// In alphabetical order.
    std::vector<std::string> kernel_names() const;

private:
    explicit Module(std::shared_ptr<detail::ModuleState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::ModuleState> state_;
};

} // namespace clbuf
