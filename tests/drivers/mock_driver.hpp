#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace clbuf::test {

// This test program defines some of OpenCL's entry points itself, and passes each call on to the real library. It has
// two PoCL devices. The first claims the driver version "9.9", which nobody has tested.

/// While it lives, the driver behaves as its fields say.
struct MockDriver {
    MockDriver();
    MockDriver(const MockDriver&) = delete;
    MockDriver& operator=(const MockDriver&) = delete;
    ~MockDriver();

    /// Gives the most work-items that a kernel of this name can run in a group.
    std::size_t (*group_limit)(const std::string& kernel) = nullptr;

    /// A kernel that uses local memory needs this many bytes more, and fails to launch with over `local_memory` in all.
    std::size_t local_overhead = 0;
    std::size_t local_memory = SIZE_MAX;
    /// Whether the real driver has said of any kernel that it uses local memory. PoCL 5 never does.
    bool has_seen_local_memory = false;

    /// If it is not empty, these replace the platform's name and the driver's version in a newly described device.
    std::string platform;
    std::string driver_version;

    /// After each launch of this kernel, the first word of its parameter of that name is wrong.
    std::string corrupted_kernel;
    std::string corrupted_parameter;

    /// The names of the kernels that have been launched.
    std::set<std::string> launched;
    /// The size of each kernel's groups at its last launch.
    std::map<std::string, std::size_t> last_group;
};

} // namespace clbuf::test
