#include "base/logger.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <mutex>

namespace clbuf::detail {
namespace {

// Both in the order of LogLevel.
constexpr std::array<std::string_view, 5> level_names{"debug", "info", "warning", "error", "off"};
constexpr std::array spdlog_levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};

class CallbackSink final : public spdlog::sinks::base_sink<std::mutex> {
public:
    explicit CallbackSink(decltype(LogOptions::callback) callback) : callback_(std::move(callback)) {}

private:
    void sink_it_(const spdlog::details::log_msg& message) override {
        const auto level = std::ranges::find(spdlog_levels, message.level) - spdlog_levels.begin();
        callback_(static_cast<LogLevel>(level), {message.payload.data(), message.payload.size()});
    }
    void flush_() override {}

    decltype(LogOptions::callback) callback_;
};

std::optional<LogLevel> level_from_environment() {
    const auto name = environment("CLBUF_LOG");
    if (!name) {
        return std::nullopt;
    }
    const auto* const found = std::ranges::find(level_names, lower_case(*name));
    if (found == level_names.end()) {
        fail("CLBUF_LOG is '{}'; use one of: {}", *name, joined(level_names, ", "));
    }
    return static_cast<LogLevel>(found - level_names.begin());
}

} // namespace

Logger::Logger(const LogOptions& options) : target_(options.logger) {
    const auto level = options.level ? options.level : level_from_environment();
    if (target_) {
        level_ = level.value_or(LogLevel::debug);
    } else if (options.callback || level) {
        level_ = level.value_or(LogLevel::info);
        const spdlog::sink_ptr sink = options.callback
                                          ? spdlog::sink_ptr(std::make_shared<CallbackSink>(options.callback))
                                          : std::make_shared<spdlog::sinks::stderr_sink_mt>();
        target_ = std::make_shared<spdlog::logger>("clbuf", sink);
        target_->set_level(spdlog::level::debug);
        target_->set_error_handler([](const std::string&) {}); // spdlog's own handler prints
    }
}

void Logger::write(LogLevel level, std::string_view message) const {
    target_->log(spdlog_levels.at(static_cast<std::size_t>(level)),
                 spdlog::string_view_t(message.data(), message.size()));
}

void Logger::absorb(std::string_view what, const std::function<void()>& work) const noexcept {
    try {
        work();
    } catch (const std::exception& error) {
        (*this)(LogLevel::error, "{}: {}", what, error.what());
    } catch (...) {
        (*this)(LogLevel::error, "{}: an unknown exception", what);
    }
}

} // namespace clbuf::detail
