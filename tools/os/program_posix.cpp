#include "program.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <sstream>

namespace clbuf::os {

std::vector<std::string> start_program(int argc, char** argv) {
    return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

const std::filesystem::path& own_program() {
    // It is asked only once, because the answer changes when the file is replaced.
    static const std::filesystem::path program = [] {
#ifdef __APPLE__
        std::uint32_t size = 0;
        _NSGetExecutablePath(nullptr, &size);
        std::string name(size, '\0');
        _NSGetExecutablePath(name.data(), &size);
        return std::filesystem::canonical(name.c_str());
#else
        return std::filesystem::read_symlink("/proc/self/exe");
#endif
    }();
    return program;
}

void set_environment(const std::string& name, const std::optional<std::string>& value) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

std::string file_stamp(const std::filesystem::path& path) {
    struct stat facts {};
    stat(path.c_str(), &facts);
#ifdef __APPLE__
    const timespec changed = facts.st_ctimespec;
#else
    const timespec changed = facts.st_ctim;
#endif
    std::ostringstream stamp;
    stamp << facts.st_ino << ' ' << facts.st_size << ' ' << changed.tv_sec << ' ' << changed.tv_nsec;
    return stamp.str();
}

bool errors_go_to_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

SilentOutput::SilentOutput() : saved_(dup(STDOUT_FILENO)) {
    std::fflush(stdout);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
}

SilentOutput::~SilentOutput() {
    std::fflush(stdout);
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
}

} // namespace clbuf::os
