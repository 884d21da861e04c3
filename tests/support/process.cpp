#include "process.hpp"

#include "files.hpp"

#include <cstdlib>
#include <fcntl.h>
#include <spawn.h>
#include <stdexcept>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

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

Outcome run_program(const std::vector<std::string>& words) {
    std::vector<char*> argv{const_cast<char*>("env")};
    if (!driver_list.empty()) {
        argv.push_back(const_cast<char*>(driver_list.c_str()));
    }
    for (const std::string& word : words) {
        argv.push_back(const_cast<char*>(word.c_str()));
    }
    argv.push_back(nullptr);

    const TempFolder folder;
    const auto out = folder.path() / "out";
    const auto err = folder.path() / "err";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
    pid_t child = 0;
    const int error = posix_spawnp(&child, "env", &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), words.front());
    }
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out), read_file(err)};
}

Outcome run_clbuf(std::vector<std::string> arguments, const std::vector<std::string>& environment) {
    const char* command = std::getenv("CLBUF_COMMAND");
    if (command == nullptr) {
        throw std::runtime_error("set CLBUF_COMMAND to the clbuf program");
    }
    arguments.insert(arguments.begin(), command);
    arguments.insert(arguments.begin(), environment.begin(), environment.end());
    return run_program(arguments);
}

} // namespace clbuf::test
