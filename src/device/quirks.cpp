// The one place where the host's code recognises a driver. cl/clbuf/compiler.cl does the same for kernels.

#include "device/quirks.hpp"

#include <charconv>

namespace clbuf::detail {
namespace {

/// PoCL's other devices, such as a remote one, can report the very same name, type and memory. Only the last "HSTR" of
/// the version text tells which of PoCL's drivers is in this process.
bool is_local_pocl_cpu(std::string_view version_text) {
    constexpr std::string_view label = "HSTR: ";
    const std::size_t found = version_text.rfind(label);
    const std::string_view driver = found == std::string_view::npos ? "" : version_text.substr(found + label.size());
    return driver.starts_with("cpu") || driver.starts_with("pthread") || driver.starts_with("basic");
}

Quirks pocl_quirks(Version version, bool is_local_cpu) {
    return {.tested = is_local_cpu && version == Version{3, 1},
            .aborts_on_late_allocation = is_local_cpu,
            .image_copies_need_root = true,
            .runs_a_kernel_singly = is_local_cpu && version.major > 3,
            .builds_one_at_a_time = true,
            .compiles_for_binary = true,
            .hides_private_memory = true,
            .groups_share_a_stack = is_local_cpu,
            .misreads_image_typedefs = true,
            .mappings_persist = is_local_cpu};
}

Quirks nvidia_quirks(Version version) {
    return {.tested = version.major == 580,
            .allocates_on_root_write = true,
            .minds_overlaps = true,
            .needs_a_parameter = true,
            .groups_keep_running = true};
}

/// In 22.3, clFinish and blocking calls return at once after a clFlush. 25.0 miscompiles structs that are passed by
/// value. Both faults are in the code that all of Mesa's devices share, and neither is in 26.1.
Quirks rusticl_quirks(Version version) {
    if (version < Version{26, 1}) {
        return {.refusal = "Mesa's rusticl gives wrong results before version 26.1. Install a newer Mesa, the "
                           "GPU maker's own OpenCL driver, or PoCL"};
    }
    return {};
}

} // namespace

Quirks quirks_of(const Device& device, std::string_view version_text) {
    const Version version = parse_version(device.driver_version);
    if (device.platform == "Portable Computing Language") {
        return pocl_quirks(version, is_local_pocl_cpu(version_text));
    }
    if (device.platform.starts_with("NVIDIA")) {
        return nvidia_quirks(version);
    }
    if (device.platform == "rusticl") {
        return rusticl_quirks(version);
    }
    return {.tested = device.driver_version == "Oclgrind 21.10",
            .hides_private_memory = device.driver_version.starts_with("Oclgrind")};
}

bool is_emulator(std::string_view name) {
    // It calls itself a CPU, but silently ends a work-item's loops after 65,535 rounds.
    return name.starts_with("llvmpipe");
}

Version parse_version(std::string_view text) {
    Version version;
    const char* const end = text.data() + text.size();
    const char* const dot = std::from_chars(text.data(), end, version.major).ptr;
    std::from_chars(dot == end ? end : dot + 1, end, version.minor);
    return version;
}

} // namespace clbuf::detail
