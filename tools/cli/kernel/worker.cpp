#include "worker.hpp"

#include "../messages.hpp"

#include <clbuf/error.hpp>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace clbuf::cli {
namespace {

/// A reply is one of these, a message and a zero byte.
enum Verdict : char { job_done = 'd', job_failed = 'f', job_misused = 'u', driver_failed = 'x' };

std::string attempt(const Worker::Job& job) {
    try {
        job();
        if (!std::cout.flush()) {
            reject("cannot write to standard output");
        }
        return {job_done};
    } catch (const std::exception& error) {
        std::cout.flush();
        const Verdict verdict = dynamic_cast<const UsageError*>(&error) != nullptr    ? job_misused
                                : dynamic_cast<const DriverError*>(&error) != nullptr ? driver_failed
                                                                                      : job_failed;
        return std::string{verdict}.append(error.what());
    }
}

void serve(int channel, const Worker::Job& job) {
    for (char request = 0; recv(channel, &request, 1, 0) == 1;) {
        const std::string reply = attempt(job);
        send(channel, reply.c_str(), reply.size() + 1, MSG_NOSIGNAL);
    }
}

} // namespace

Worker::Worker(Job job) {
    std::array<int, 2> ends{};
    std::cout.flush();
    const pid_t parent = getpid();
    child_ = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (child_ < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process for the kernel");
    }
    if (child_ == 0) {
        // A kernel that hangs must not outlive the command.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        if (getppid() == parent) {
            serve(ends[1], job);
        }
        job = nullptr;
        std::exit(0);
    }
    close(ends[1]);
    channel_ = ends[0];
}

Worker::~Worker() {
    if (child_ > 0) {
        kill(child_, SIGKILL);
        waitpid(child_, nullptr, 0);
    }
    close(channel_);
}

void Worker::request() {
    busy_ = true;
    send(channel_, "r", 1, MSG_NOSIGNAL);
}

bool Worker::wait(std::chrono::milliseconds patience) {
    pollfd watched{.fd = channel_, .events = POLLIN};
    if (poll(&watched, 1, static_cast<int>(patience.count())) <= 0) {
        return false;
    }
    busy_ = false;
    std::string reply;
    for (std::array<char, 4096> part{}; !reply.ends_with('\0');) {
        const ssize_t size = recv(channel_, part.data(), part.size(), 0);
        if (size <= 0) {
            reap();
            reject("the run ended without a result");
        }
        reply.append(part.data(), size);
    }
    usable_ = reply.front() != driver_failed;
    if (reply.front() == job_misused) {
        throw UsageError(&reply[1]);
    }
    if (reply.front() != job_done) {
        throw std::runtime_error(&reply[1]);
    }
    return true;
}

void Worker::dismiss() {
    shutdown(channel_, SHUT_WR);
    reap();
}

void Worker::reap() {
    usable_ = false;
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    if (WIFSIGNALED(status)) {
        const bool stray_access = WTERMSIG(status) == SIGSEGV || WTERMSIG(status) == SIGBUS;
        reject("the run crashed: {}{}", strsignal(WTERMSIG(status)),
               stray_access ? "; the kernel probably went far outside its buffers" : "");
    }
    if (WEXITSTATUS(status) != 0) {
        reject("the run crashed, with exit status {}", WEXITSTATUS(status));
    }
}

} // namespace clbuf::cli
