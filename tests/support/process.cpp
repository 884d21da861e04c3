#include "process.hpp"

#include "files.hpp"

#include <clbuf/os.hpp>

#include <stdexcept>

namespace clbuf::test {

os::Process start_program(std::vector<std::string> words, os::ProcessOptions options) {
    for (std::size_t equals = 0; (equals = words.at(0).find('=')) != std::string::npos; words.erase(words.begin())) {
        options.environment[words[0].substr(0, equals)] = words[0].substr(equals + 1);
    }
    return os::Process(std::move(words), options);
}

Outcome run_program(const std::vector<std::string>& words) {
    const TempFolder folder;
    const auto out = folder.path() / "out";
    const auto err = folder.path() / "err";
    const int status = start_program(words, {.output = out, .errors = err}).wait().status;
    return {status, read_file(out), read_file(err)};
}

std::string clbuf_command() {
    std::string command = os::variable("CLBUF_COMMAND");
    if (command.empty()) {
        throw std::runtime_error("set CLBUF_COMMAND to the clbuf program");
    }
    return command;
}

Outcome run_clbuf(std::vector<std::string> arguments, const std::vector<std::string>& environment) {
    arguments.insert(arguments.begin(), clbuf_command());
    arguments.insert(arguments.begin(), environment.begin(), environment.end());
    return run_program(arguments);
}

} // namespace clbuf::test
