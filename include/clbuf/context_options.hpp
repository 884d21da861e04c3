#pragma once

#include <clbuf/device.hpp>
#include <clbuf/log.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

namespace clbuf {

/// What a thread does while it waits for the device.
enum class WaitPolicy {
    automatic, ///< On a CPU device, polls for a moment before it blocks, which halves the time of a small job.
    block,     ///< Leaves the wait to the driver.
    yield,     ///< Polls, and offers the core to other threads in between.
    spin,      ///< Polls without a pause.
};

/// A context's settings. An option that is set beats its environment variable.
struct ContextOptions {
    /// Which device to use; by default CLBUF_DEVICE, or else the best.
    DeviceChoice device;
    /// The device numbers to choose from, in place of the process's allow-list.
    std::optional<std::vector<std::size_t>> allowed_devices;
    /// Devices that do not meet these requirements are passed over.
    Requirements require;
    /// The configurator, which is called on each detected device before one is chosen. It may correct or narrow the
    /// device's facts, such as its limits, and the library obeys them as it leaves them.
    std::function<void(Device&)> configure;

    /// The most device memory to hold, in bytes; by default the device's global memory.
    std::optional<std::size_t> memory_budget;
    /// How many bytes of pinned host memory the context may hold for transfers. At this limit, starting another
    /// asynchronous transfer waits for earlier ones. The application's live PinnedBuffers come on top of it.
    std::size_t pinned_limit = std::size_t{256} << 20;
    /// Catches kernels that write outside their arguments, and poisons uninitialized memory; by default CLBUF_GUARD.
    std::optional<bool> guard;
    /// When false, each buffer is a driver allocation of its exact size, for tools that check bounds.
    /// CLBUF_POOLING=0 has the same effect.
    bool pooling = true;

    /// Where built modules are kept between runs; an empty path keeps none. By default CLBUF_CACHE_DIR (which may be
    /// "off"), or else `clbuf` in the user's cache folder.
    std::optional<std::filesystem::path> cache_folder;
    /// The most bytes to keep in the cache folder. The modules that were used longest ago go first.
    std::size_t cache_limit = std::size_t{256} << 20;
    /// Folders whose files stand in for embedded kernels of the same relative path, so that those can be edited and
    /// reloaded. By default the colon-separated list in CLBUF_KERNEL_DIR.
    std::optional<std::vector<std::filesystem::path>> kernel_folders;

    /// What a thread does while it waits for the device.
    WaitPolicy wait = WaitPolicy::automatic;
    /// How many threads carry large transfers through pinned memory, which may be 0. The default suits the host's
    /// cores.
    std::optional<unsigned> transfer_threads;
    /// When false, no thread is started for completion callbacks, and they run inside Context::finish().
    bool callback_thread = true;

    /// Records each command's device time, for Context::profile() and Context::write_trace().
    bool profile = false;
    /// Profiles, and writes a trace here when the context ends; by default CLBUF_TRACE. An empty path means none.
    std::optional<std::filesystem::path> trace_file;

    /// Where the context's messages go.
    LogOptions log;
};

} // namespace clbuf
