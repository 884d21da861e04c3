#pragma once

#include <clbuf/context.hpp>
#include <clbuf/export.hpp>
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

/// How to build a module. The driver's preprocessor looks for an `#include` beside the including file, in
/// `include_folders`, in the flags' `-I` folders, beside the main file, and then in `sources`.
struct ModuleOptions {
    /// The macros to define, each with its value.
    std::map<std::string, std::string> defines;
    std::vector<std::filesystem::path> include_folders;
    /// Sets of files in memory, which the code may include.
    std::vector<Sources> sources;
    /// Options for the OpenCL compiler, such as "-cl-fast-relaxed-math".
    std::string flags;
};

/// OpenCL C, built for a context's device. Copies share it, and any thread may use it.
/// Code that does not compile throws BuildError, with the file and line of each fault.
class CLBUF_API Module {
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

    /// Returns the kernel of that name, which keeps the module alive. Throws ArgumentError if there is none.
    Kernel kernel(std::string_view name) const;

    /// The names of the module's kernels, in alphabetical order.
    std::vector<std::string> kernel_names() const;

    /// The compiler's warnings, as `file:line:column: warning: message` lines.
    std::string warnings() const;

    /// The driver's program, which is valid until the module is reloaded. The caller must not release it.
    cl_program native() const;

    /// Rebuilds if a file or an include has changed, and moves every Kernel of this module to the new code.
    /// An edit that does not compile, removes a kernel in use or breaks a TypedKernel throws BuildError, once, and the
    /// last good build stays. Returns true when a change took effect, which includes undoing a broken edit.
    bool reload_if_changed() const;

private:
    friend detail::Access;

    explicit Module(std::shared_ptr<detail::ModuleState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::ModuleState> state_;
};

/// Reloads every live module of a context, the library's own too. If one fails, none changes, and one BuildError
/// reports all that failed.
CLBUF_API bool reload_if_changed(const Context& context);

/// Writes newly built modules to the disk cache now. Otherwise that waits until the context and its modules are gone,
/// or the process exits, so that it never delays a result. On a driver that `compiles_for_binary`, it also waits for a
/// second run that builds the module.
CLBUF_API void save_modules(const Context& context);

/// The paths on disk that loading `file` may read, or tries and finds nothing at: what a file watcher has to watch.
/// Where macros make up an include's name, a new file adds to the list, so watch the folders too.
CLBUF_API std::vector<std::filesystem::path> source_paths(const std::filesystem::path& file,
                                                          const ModuleOptions& options = {});

namespace detail {
/// Returns a kernel whose signature must match `parameters`, now and after each reload. Those must outlive it.
CLBUF_API Kernel bind_kernel(const Module& module, std::string_view name, std::span<const Declared> parameters);
} // namespace detail

} // namespace clbuf
