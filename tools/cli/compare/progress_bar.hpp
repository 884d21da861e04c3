#pragma once

#include <clbuf/mesh/monitor.hpp>

namespace clbuf::cli {

/// A bar on standard error, if that is a terminal. It is wiped at the end of the scope.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    mesh::Monitor monitor();

private:
    bool is_terminal_;
    int percent_ = -1;
};

} // namespace clbuf::cli
