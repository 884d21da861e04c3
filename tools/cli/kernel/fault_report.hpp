#pragma once

#include "oclgrind_log.hpp"
#include "source_text.hpp"

namespace clbuf::cli {

/// A buffer, an image or a piece of local memory that a kernel is given.
struct KernelMemory {
    const Parameter* parameter;
    /// Its address under Oclgrind, if that is known.
    std::optional<std::uint64_t> address;
    std::size_t value_bytes = 1;
    std::size_t values = 0;
};

/// Oclgrind keeps the number of an allocation in the top bits of an address, and the offset in the rest.
inline constexpr int oclgrind_offset_bits = 48;

/// Prints Oclgrind's messages in the user's terms, each fault once.
class FaultReport {
public:
    FaultReport(const SourceText& source, std::vector<KernelMemory> memories)
        : source_(source), memories_(std::move(memories)) {}

    void add(const OclgrindMessage& message);
    /// Adds a fault that has been put into words already.
    void add(const OclgrindMessage::Site& site, const std::string& text) { print({site}, text, ""); }
    /// Oclgrind does not say which const buffer was written, so those faults wait for the list of the changed ones.
    void finish(const std::vector<std::string>& changed_inputs);

    std::size_t count() const { return printed_.size(); }

private:
    using Sites = std::vector<OclgrindMessage::Site>;

    const KernelMemory* memory_in(const OclgrindMessage& message) const;
    /// The only one of those that `is_candidate` accepts or, of several, the only one that the source line mentions.
    const KernelMemory* sole(const Sites& sites, const std::function<bool(const Parameter&)>& is_candidate) const;
    void add_stray_access(const OclgrindMessage& message);
    void add_race(const OclgrindMessage& message);
    /// Prints `fault` and `example`, unless that fault has been printed for these lines.
    void print(const Sites& sites, const std::string& fault, const std::string& example);

    const SourceText& source_;
    std::vector<KernelMemory> memories_;
    std::set<std::string> printed_;
    std::set<std::string> lines_with_overruns_;
    std::map<std::string, OclgrindMessage> const_writes_;
};

} // namespace clbuf::cli
