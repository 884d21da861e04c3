#pragma once

// Child processes. Boost.Process is slow to compile, so only process.cpp includes it.

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf::os {

/// Looks for a program in the folders of PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Carries messages between a process and one child. One thread may send while another receives.
class Channel {
public:
    /// Makes the parent's end, which is then given to a `Process`.
    Channel();
    /// Makes the child's end, from the `address` of the parent's.
    explicit Channel(const std::string& address);
    ~Channel();

    std::string address() const;

    /// A message holds no zero byte.
    void send(std::string_view message);
    /// Waits for a message. Returns nothing once the other end has hung up or died.
    std::optional<std::string> receive();
    /// Sends no more.
    void hang_up();

private:
    friend class Process;

    struct Pipes;
    std::unique_ptr<Pipes> pipes_;
};

struct ProcessOptions {
    /// The child's working folder; by default the parent's.
    std::filesystem::path folder;
    /// Variables to set for the child, on top of the parent's.
    std::map<std::string, std::string> environment;
    /// A file for the child's standard output; by default it shares the parent's streams.
    std::filesystem::path output;
    /// With `output`, a file for standard error; by default the same file.
    std::filesystem::path errors;
    Channel* channel = nullptr;
};

/// How a process ended.
struct Ending {
    /// The exit status. After a signal, it is 128 plus the signal's number.
    int status = 0;
    /// The signal or exception that ended it, in words; empty if it exited.
    std::string crash;
    /// Whether it crashed on memory that was not its own.
    bool stray_access = false;
};

/// A child process, which is killed with this object if it is still there.
class Process {
public:
    /// `words` are the program and its arguments. A program with no folder is looked for in PATH.
    explicit Process(std::vector<std::string> words, const ProcessOptions& options = {});
    ~Process();

    Ending wait();

private:
    struct Child;
    std::unique_ptr<Child> child_;
};

} // namespace clbuf::os
