#pragma once

#include "base/text.hpp"

#include <clbuf/log.hpp>

namespace clbuf::detail {

/// A context's log. It keeps spdlog's heavy headers in one source file.
class Logger {
public:
    explicit Logger(const LogOptions& options);

    template <class... Values>
    void operator()(LogLevel level, fmt::format_string<Values...> format, Values&&... values) const {
        if (level >= level_) {
            write(level, fmt::format(format, std::forward<Values>(values)...));
        }
    }

    /// Runs `work` and logs what it throws. For destructors and threads, which have nobody to throw to.
    void absorb(std::string_view what, const std::function<void()>& work) const noexcept;

private:
    void write(LogLevel level, std::string_view message) const;

    std::shared_ptr<spdlog::logger> target_;
    LogLevel level_ = LogLevel::off;
};

} // namespace clbuf::detail
