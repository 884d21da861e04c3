#include "device/verdicts.hpp"

#include "base/disk_store.hpp"
#include "base/immortal.hpp"
#include "base/text.hpp"

#include <map>
#include <mutex>

namespace clbuf::detail {
namespace {

constexpr std::string_view pass_mark = "passed ";

struct ProcessVerdicts {
    std::mutex mutex;
    std::map<std::pair<std::size_t, std::string>, Verdict> by_number_and_key;
};

/// A new version of the driver starts afresh.
std::string verdict_key(const Device& device, Library library) {
    return fmt::format("clbuf verdict 1\n{}\n{}\n{}\n{}", static_cast<int>(library), device.platform, device.name,
                       device.driver_version);
}

} // namespace

std::optional<Verdict> Verdicts::recall(const Device& device, Library library) const {
    const std::string key = verdict_key(device, library);
    {
        auto& process = immortal<ProcessVerdicts>();
        const std::lock_guard lock(process.mutex);
        if (const auto found = process.by_number_and_key.find({device.number, key});
            found != process.by_number_and_key.end()) {
            return found->second;
        }
    }
    const auto stored = folder_.empty() ? std::nullopt : DiskStore(folder_, limit_).read(key);
    if (!stored) {
        return std::nullopt;
    }
    const bool passed = stored->starts_with(pass_mark);
    return Verdict{passed, stored->substr(passed ? pass_mark.size() : 0)};
}

void Verdicts::remember(const Device& device, Library library, const Verdict& verdict) const {
    const std::string key = verdict_key(device, library);
    {
        auto& process = immortal<ProcessVerdicts>();
        const std::lock_guard lock(process.mutex);
        process.by_number_and_key[{device.number, key}] = verdict;
    }
    if (const DiskStore store(folder_, limit_); !folder_.empty() && store.prepare()) {
        store.write(key, std::string(verdict.passed ? pass_mark : "") + verdict.detail);
    }
}

std::string Verdicts::failure_of(const Device& device) const {
    for (const Library library : {Library::core, Library::mesh}) {
        if (const auto verdict = device.quirks.tested ? std::nullopt : recall(device, library);
            verdict && !verdict->passed) {
            return verdict->detail;
        }
    }
    return "";
}

} // namespace clbuf::detail
