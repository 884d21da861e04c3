#pragma once

#include "os/process.hpp"

#include <string>
#include <vector>

namespace clbuf::test {

struct Outcome {
    int status; ///< The exit status, or 128 plus the signal.
    std::string out;
    std::string err;
};

/// Starts a program. Leading NAME=VALUE words set its environment.
os::Process start_program(std::vector<std::string> words, os::ProcessOptions options);

/// Runs such a program to its end.
Outcome run_program(const std::vector<std::string>& words);

/// The program that the CLBUF_COMMAND variable names.
std::string clbuf_command();

/// Runs that to its end.
Outcome run_clbuf(std::vector<std::string> arguments, const std::vector<std::string>& environment = {});

} // namespace clbuf::test
