#pragma once

#include "base/disk_store.hpp"
#include "kernel/program.hpp"

#include <list>

namespace clbuf::detail {

/// A context's built programs, kept on disk between runs. Thread-safe.
/// Asking a driver for a binary can take longer than the build, so new programs wait in memory until save().
class ProgramCache {
public:
    explicit ProgramCache(std::shared_ptr<Engine> engine);
    ProgramCache(const ProgramCache&) = delete;
    ProgramCache& operator=(const ProgramCache&) = delete;
    ~ProgramCache() { save(); }

    /// The program of these files, from the cache or else from the compiler.
    Program get(const SourceFiles& sources);

    /// Says that a program is not worth saving any more.
    void forget(const cl::Program& program);

    /// Writes what is waiting. A failure is only logged. Unless `all` is set, a program that awaits its second use
    /// gets an empty entry, which tells a later run that it has been built before.
    void save(bool all = false) noexcept;

    /// Held throughout a reload of any of the context's modules, and taken before any other lock.
    std::mutex reloading;

private:
    struct Unsaved {
        std::string key;
        Program program;
        /// Whether its binary takes so long to make that only another use of the module would repay it.
        bool awaits_second_use;
    };

    std::optional<Program> find_unsaved(const std::string& key);

    std::shared_ptr<Engine> engine_;
    std::optional<DiskStore> store_;
    std::mutex mutex_;
    std::list<Unsaved> unsaved_;
    DrainAtExit save_at_exit_;
};

} // namespace clbuf::detail
