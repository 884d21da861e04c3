#pragma once

#include <string>
#include <vector>

namespace clbuf::test {

struct Outcome {
    int status; ///< The exit status, or 128 plus the signal.
    std::string out;
    std::string err;
};

/// Runs a program to its end. Leading NAME=VALUE words set its environment.
Outcome run_program(const std::vector<std::string>& words);

/// Runs the clbuf command that the CLBUF_COMMAND variable names.
Outcome run_clbuf(std::vector<std::string> arguments, const std::vector<std::string>& environment = {});

/// The NAME=VALUE that lets a child process see the same OpenCL drivers as this one; empty if it needs none.
const std::string& drivers_for_child();

} // namespace clbuf::test
