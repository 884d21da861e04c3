#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace spdlog {
class logger;
} // namespace spdlog

namespace clbuf {

/// How much a context reports. `debug` includes the device at the start, each driver allocation and each build.
enum class LogLevel { debug, info, warning, error, off };

/// Where a context's messages go. With nothing set here and no CLBUF_LOG, they go nowhere.
struct LogOptions {
    /// The application's spdlog logger. Its own level applies too.
    std::shared_ptr<spdlog::logger> logger;
    /// Receives the messages if there is no logger. It may be called on any thread, and must not call into the context.
    std::function<void(LogLevel, std::string_view)> callback;
    /// The least level to report; by default CLBUF_LOG. A level with no logger or callback selects standard error.
    std::optional<LogLevel> level;
};

} // namespace clbuf
