#include "process.hpp"

#include "files.hpp"

#include <clbuf/os.hpp>

#include <cstdlib>
#include <stdexcept>

namespace clbuf::test {
namespace {

// Some ICD loaders cut this variable short in place, and a child would then see only the first driver.
// The copy is taken before other files' statics ask for devices.
[[gnu::init_priority(101)]] const std::string driver_list = [] {
    const char* drivers = std::getenv("OCL_ICD_FILENAMES");
    return drivers != nullptr ? std::string("OCL_ICD_FILENAMES=") + drivers : "";
}();

} // namespace

const std::string& drivers_for_child() {
    return driver_list;
}

os::Process start_program(std::vector<std::string> words, os::ProcessOptions options) {
    if (!driver_list.empty()) {
        words.insert(words.begin(), driver_list);
    }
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
