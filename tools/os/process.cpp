#include "process.hpp"

#ifdef _WIN32
#include <windows.h>
// Boost uses this annotation, which MinGW lacks.
#ifndef __kernel_entry
#define __kernel_entry
#endif
#endif

// Boost 1.86 moved this interface to a folder of its own.
#define BOOST_PROCESS_USE_STD_FS
#if __has_include(<boost/process/v1.hpp>)
#define BOOST_PROCESS_VERSION 1
#include <boost/process/v1.hpp>
#else
#include <algorithm>
#include <utility>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/cmd.hpp>
#include <boost/process/env.hpp>
#include <boost/process/io.hpp>
#include <boost/process/start_dir.hpp>
#endif

#include <cstdio>
#include <cstring>
#include <sstream>

namespace clbuf::os {
namespace {

namespace bp = boost::process;
namespace fs = std::filesystem;
using Handle = bp::pipe::native_handle_type;
using NativeChar = fs::path::value_type;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

#ifdef _WIN32

constexpr NativeChar list_separator = ';';
constexpr std::string_view program_suffix = ".exe";
const Handle no_handle = INVALID_HANDLE_VALUE;

void set_inherited(Handle handle, bool inherited) {
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, inherited ? HANDLE_FLAG_INHERIT : 0);
}

File create_file(const fs::path& path) {
    return {_wfopen(path.c_str(), L"ab"), std::fclose};
}

/// Boost's own quoting loses empty words, and backslashes that come before a quote.
auto command_of(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        line += line.empty() ? "\"" : " \"";
        std::size_t backslashes = 0;
        for (const char letter : word) {
            line.append(letter == '"' ? backslashes + 1 : 0, '\\') += letter;
            backslashes = letter == '\\' ? backslashes + 1 : 0;
        }
        line.append(backslashes, '\\') += '"';
    }
    return bp::cmd = fs::path(line).native();
}

void kill_now(bp::child& child) {
    TerminateProcess(child.native_handle(), EXIT_FAILURE);
}

Ending ending_of(int code) {
    const auto status = static_cast<DWORD>(code);
    if (status < 0x80000000) {
        return {code};
    }
    const bool stray_access = status == EXCEPTION_ACCESS_VIOLATION;
    std::ostringstream words;
    words << "exception 0x" << std::hex << status;
    return {code, stray_access ? "Access violation" : words.str(), stray_access};
}

#else

constexpr NativeChar list_separator = ':';
constexpr std::string_view program_suffix;
constexpr Handle no_handle = -1;

void set_inherited(Handle handle, bool inherited) {
    fcntl(handle, F_SETFD, inherited ? 0 : FD_CLOEXEC);
}

File create_file(const fs::path& path) {
    return {std::fopen(path.c_str(), "ab"), std::fclose};
}

/// Boost takes each word's first letter, so an empty word is given its terminator as one.
std::vector<std::string> command_of(std::vector<std::string> words) {
    std::replace(words.begin(), words.end(), std::string(), std::string(1, '\0'));
    return words;
}

void kill_now(bp::child& child) {
    kill(child.id(), SIGKILL);
}

Ending ending_of(int code) {
    if (!WIFSIGNALED(code)) {
        return {WEXITSTATUS(code)};
    }
    const int signal = WTERMSIG(code);
    return {128 + signal, strsignal(signal), signal == SIGSEGV || signal == SIGBUS};
}

#endif

void close_sink(bp::pipe& pipe) {
    const bp::pipe closes(no_handle, pipe.native_sink());
    pipe.assign_sink(no_handle);
}

File log_file(const fs::path& path) {
    File file = create_file(path);
    if (!file) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    }
    return file;
}

} // namespace

std::optional<fs::path> find_program(const std::string& name) {
    bp::basic_native_environment<NativeChar> environment;
    std::basic_istringstream<NativeChar> folders(environment[fs::path("PATH").native()].to_string());
    for (fs::path::string_type folder; std::getline(folders, folder, list_separator);) {
        const fs::path program = fs::path(folder) / std::string(name).append(program_suffix);
        if (std::error_code unreadable; !folder.empty() && is_regular_file(program, unreadable)) {
            return absolute(program);
        }
    }
    return std::nullopt;
}

/// The parent holds both ends of its outgoing pipe, so that a message to a dead child raises no signal.
struct Channel::Pipes {
    bp::pipe incoming;
    bp::pipe outgoing;
};

Channel::Channel() : pipes_(std::make_unique<Pipes>()) {
    set_inherited(pipes_->incoming.native_source(), false);
    set_inherited(pipes_->outgoing.native_sink(), false);
}

Channel::Channel(const std::string& address) {
    Handle source = no_handle;
    Handle sink = no_handle;
    char comma = 0;
    if (std::istringstream words(address); !(words >> source >> comma >> sink)) {
        throw std::runtime_error("'" + address + "' is not a channel");
    }
    set_inherited(source, false);
    set_inherited(sink, false);
    pipes_ = std::make_unique<Pipes>(Pipes{bp::pipe(source, no_handle), bp::pipe(no_handle, sink)});
}

Channel::~Channel() = default;

std::string Channel::address() const {
    std::ostringstream words;
    words << pipes_->outgoing.native_source() << ',' << pipes_->incoming.native_sink();
    return words.str();
}

void Channel::send(std::string_view message) {
    const std::string bytes(message.substr(0, message.find('\0')));
    pipes_->outgoing.write(bytes.c_str(), static_cast<int>(bytes.size() + 1));
}

std::optional<std::string> Channel::receive() {
    std::string message;
    for (char byte = 0; pipes_->incoming.read(&byte, 1) == 1; message += byte) {
        if (byte == '\0') {
            return message;
        }
    }
    return std::nullopt;
}

void Channel::hang_up() {
    close_sink(pipes_->outgoing);
}

struct Process::Child : bp::child {};

Process::Process(std::vector<std::string> words, const ProcessOptions& options) {
    const fs::path named = words.at(0);
    const auto program = named.has_parent_path() ? absolute(named) : find_program(words[0]);
    if (!program) {
        throw std::runtime_error("cannot find the program '" + words[0] + "'");
    }
    words[0] = program->string();
    bp::basic_environment<NativeChar> environment = bp::basic_native_environment<NativeChar>();
    for (const auto& [name, value] : options.environment) {
        // Boost's `operator[]` reads past the end of shorter variables.
        environment.set(fs::path(name).native(), fs::path(value).native());
    }
    if (options.channel != nullptr) {
        set_inherited(options.channel->pipes_->outgoing.native_source(), true);
        set_inherited(options.channel->pipes_->incoming.native_sink(), true);
    }
    const bool is_logged = !options.output.empty();
    const File output = is_logged ? log_file(options.output) : File(nullptr, std::fclose);
    const File errors = is_logged && !options.errors.empty() ? log_file(options.errors) : File(nullptr, std::fclose);
    std::FILE* const output_stream = output ? output.get() : stdout;
    std::FILE* const error_stream = errors ? errors.get() : output ? output.get() : stderr;
    child_ = std::make_unique<Child>(
        Child{bp::child(command_of(words), environment,
                        bp::start_dir = (options.folder.empty() ? fs::path(".") : options.folder).native(),
                        bp::std_out > output_stream, bp::std_err > error_stream)});
    if (options.channel != nullptr) {
        close_sink(options.channel->pipes_->incoming);
    }
}

Process::~Process() {
    // Boost's own `terminate` does not wait, and so leaves a zombie.
    if (std::error_code ignored; child_->running(ignored)) {
        kill_now(*child_);
        child_->wait(ignored);
    }
}

Ending Process::wait() {
    child_->wait();
    return ending_of(child_->native_exit_code());
}

} // namespace clbuf::os
