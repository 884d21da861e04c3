#include "fault_report.hpp"

#include <algorithm>

namespace clbuf::cli {
namespace {

/// Oclgrind's allocations lie so far apart that an access belongs to the nearest.
bool is_near(std::uint64_t address, std::uint64_t start) {
    constexpr std::uint64_t reach = std::uint64_t{1} << (oclgrind_offset_bits - 1);
    return address - start + reach < 2 * reach;
}

std::string title_of(const KernelMemory& memory) {
    const Parameter& parameter = *memory.parameter;
    const bool is_local = parameter.space == AddressSpace::local;
    return fmt::format("{} '{}'",
                       parameter.is_image() ? "image"
                       : is_local           ? "local buffer"
                                            : "buffer",
                       parameter.name);
}

/// The number of the value at an address, which is negative before the start.
std::int64_t offset_in(const KernelMemory& memory, std::uint64_t address) {
    const auto byte = static_cast<std::int64_t>(address - *memory.address);
    const auto size = static_cast<std::int64_t>(memory.value_bytes);
    return byte >= 0 ? byte / size : (byte + 1) / size - 1;
}

/// Such as " (work-item 7)", or " (work-items 1,2 and 3,2)".
std::string work_items_in(const OclgrindMessage& message) {
    std::string list;
    for (std::string_view id : message.work_items) {
        while (id.ends_with(",0")) {
            id.remove_suffix(2);
        }
        list += fmt::format("{}{}", list.empty() ? "" : " and ", id);
    }
    return list.empty() ? "" : fmt::format(" (work-item{} {})", message.work_items.size() > 1 ? "s" : "", list);
}

/// The same for the same lines, in any order.
std::string key_of(const std::vector<OclgrindMessage::Site>& sites) {
    std::set<std::string> places;
    for (const auto& [file, line] : sites) {
        places.insert(fmt::format("{}:{} ", file, line));
    }
    std::string key;
    for (const std::string& place : places) {
        key += place;
    }
    return key;
}

} // namespace

void FaultReport::add(const OclgrindMessage& message) {
    const std::string& headline = message.headline;
    if (headline.starts_with("Invalid write to read-only")) {
        const_writes_.emplace(key_of(message.sites), message);
    } else if (message.address && (headline.starts_with("Invalid read") || headline.starts_with("Invalid write"))) {
        add_stray_access(message);
    } else if (message.address && headline.find("data race") != std::string::npos) {
        add_race(message);
    } else if (headline.starts_with("Index (")) {
        if (!lines_with_overruns_.contains(key_of(message.sites))) {
            print(message.sites, "went outside an array", ": " + lower_case(headline) + work_items_in(message));
        }
    } else if (headline.starts_with("OCLGRIND FATAL ERROR")) {
        print(message.sites, "Oclgrind cannot simulate this", ": " + message.detail);
    } else if (headline.starts_with("Oclgrind: ")) {
        tell(headline); // It has reached its limit of messages.
    } else {
        const KernelMemory* const memory = memory_in(message);
        print(message.sites,
              lower_case(headline.substr(0, headline.find(" address 0x"))) +
                  (memory != nullptr ? ", in " + title_of(*memory) : ""),
              (message.detail.empty() ? "" : ": " + lower_case(message.detail)) + work_items_in(message));
    }
}

void FaultReport::finish(const std::vector<std::string>& changed_inputs) {
    for (const auto& [key, message] : const_writes_) {
        const KernelMemory* const memory = sole(message.sites, [&](const Parameter& parameter) {
            return parameter.is_const &&
                   (changed_inputs.empty() || std::ranges::count(changed_inputs, parameter.name) > 0);
        });
        print(message.sites,
              fmt::format("wrote to {}, which is const", memory != nullptr ? title_of(*memory) : "a buffer"),
              work_items_in(message));
    }
}

const KernelMemory* FaultReport::memory_in(const OclgrindMessage& message) const {
    if (message.is_about_image) {
        return sole(message.sites, [&](const Parameter& parameter) {
            return parameter.is_image() && (!parameter.is_const || message.headline.starts_with("Invalid read"));
        });
    }
    const auto is_there = [&](const KernelMemory& memory) {
        return message.space == (memory.parameter->space == AddressSpace::local ? "local" : "global") &&
               memory.address && is_near(*message.address, *memory.address);
    };
    return sole(message.sites, [&](const Parameter& parameter) {
        return is_there(*std::ranges::find(memories_, &parameter, &KernelMemory::parameter));
    });
}

const KernelMemory* FaultReport::sole(const Sites& sites,
                                      const std::function<bool(const Parameter&)>& is_candidate) const {
    std::vector<const KernelMemory*> candidates;
    for (const KernelMemory& memory : memories_) {
        if (is_candidate(*memory.parameter)) {
            candidates.push_back(&memory);
        }
    }
    if (candidates.size() > 1 && !sites.empty()) {
        const std::string text = source_.line(sites.front().file, sites.front().line).text;
        std::erase_if(candidates, [&](const KernelMemory* memory) { return !mentions(text, memory->parameter->name); });
    }
    return candidates.size() == 1 ? candidates.front() : nullptr;
}

void FaultReport::add_stray_access(const OclgrindMessage& message) {
    lines_with_overruns_.insert(key_of(message.sites));
    const KernelMemory* const memory = memory_in(message);
    std::string where;
    std::string example;
    if (message.space == "global" && is_near(*message.address, 0)) {
        where = memory != nullptr ? fmt::format("through '{}', which is null", memory->parameter->name)
                                  : "through a null pointer";
    } else if (memory == nullptr) {
        where =
            message.is_about_image ? "outside an image" : fmt::format("outside an array in {} memory", message.space);
    } else if (!memory->address) {
        where = "outside " + title_of(*memory);
    } else {
        // An access to a vector may start inside the buffer.
        const std::int64_t first = offset_in(*memory, *message.address);
        where = fmt::format("{} of {}", first < 0 ? "before the start" : "past the end", title_of(*memory));
        example =
            fmt::format(", at offset {}; it has {} values",
                        first < 0 ? first : std::max(first, static_cast<std::int64_t>(memory->values)), memory->values);
    }
    print(message.sites, fmt::format("{} {}", message.headline.starts_with("Invalid read") ? "read" : "wrote", where),
          example + work_items_in(message));
}

void FaultReport::add_race(const OclgrindMessage& message) {
    const KernelMemory* const memory = memory_in(message);
    if (memory != nullptr && memory->parameter->is_const) {
        return; // The fault is the write, which is reported by itself.
    }
    const bool has_offset = memory != nullptr && memory->address;
    print(message.sites, "data race on " + (memory != nullptr ? title_of(*memory) : message.space + " memory"),
          fmt::format("{}: {}, with no barrier between them{}",
                      has_offset ? fmt::format(", at offset {}", offset_in(*memory, *message.address)) : "",
                      message.headline.starts_with("Write-write") ? "two writes" : "a read and a write",
                      work_items_in(message)));
}

void FaultReport::print(const Sites& sites, const std::string& fault, const std::string& example) {
    if (!printed_.insert(key_of(sites) + fault).second) {
        return;
    }
    std::string text = fault + example;
    std::string quoted;
    for (const OclgrindMessage::Site& site : sites) {
        const bool is_first = &site == sites.data();
        if (is_first || key_of({site}) != key_of({sites.front()})) {
            const auto [file, number, code] = source_.line(site.file, site.line);
            text = is_first ? fmt::format("{}:{}: {}", file, number, text)
                            : fmt::format("{}; the other is at {}:{}", text, file, number);
            quoted += code.empty() ? "" : fmt::format("\n{:>6} | {}", number, code);
        }
    }
    tell(text + quoted);
}

} // namespace clbuf::cli
