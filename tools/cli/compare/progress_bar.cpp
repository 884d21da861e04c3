#include "progress_bar.hpp"

#include "os/program.hpp"

#include <spdlog/fmt/fmt.h>

#include <iostream>

namespace clbuf::cli {

ProgressBar::ProgressBar() : is_terminal_(os::errors_go_to_terminal()) {}

ProgressBar::~ProgressBar() {
    if (percent_ >= 0) {
        std::cerr << "\r\x1b[K";
    }
}

mesh::Monitor ProgressBar::monitor() {
    return {[this](double done) {
        if (const int percent = static_cast<int>(100 * done); is_terminal_ && percent != percent_) {
            percent_ = percent;
            std::cerr << fmt::format("\r[{:<40}] {:3}%", std::string(percent * 40 / 100, '#'), percent);
        }
    }};
}

} // namespace clbuf::cli
