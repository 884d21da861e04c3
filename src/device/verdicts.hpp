#pragma once

#include <clbuf/verify.hpp>

#include <filesystem>
#include <optional>

namespace clbuf::detail {

/// How a driver fared in one library's self-test.
struct Verdict {
    bool passed = false;
    /// For a pass, a digest of the library's kernels, because it says nothing of others. Otherwise, what went wrong.
    std::string detail;
};

/// The verdicts of this process, and those that earlier ones left in a cache folder. Thread-safe.
class Verdicts {
public:
    /// The folder may be empty, for none.
    Verdicts(std::filesystem::path folder, std::size_t limit) : folder_(std::move(folder)), limit_(limit) {}

    std::optional<Verdict> recall(const Device& device, Library library) const;
    /// Throws if the folder cannot take it, but remembers it for this process all the same.
    void remember(const Device& device, Library library, const Verdict& verdict) const;

    /// What went wrong when an untested driver last failed a self-test. It is empty if nothing did.
    std::string failure_of(const Device& device) const;

private:
    std::filesystem::path folder_;
    std::size_t limit_;
};

} // namespace clbuf::detail
