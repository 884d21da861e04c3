#include "worker.hpp"

#include "../messages.hpp"
#include "jobs.hpp"
#include "os/program.hpp"

#include <clbuf/error.hpp>

#include <cstdlib>
#include <iostream>

namespace clbuf::cli {
namespace {

constexpr std::string_view run_request = "run";
constexpr std::string_view dismissal = "end";

/// A reply is one of these and a message.
enum Verdict : char { job_done = 'd', job_failed = 'f', job_misused = 'u', driver_failed = 'x' };

std::string attempt(const std::function<void()>& job) {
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

} // namespace

void serve_requests(const std::string& address, const std::function<void()>& job) {
    os::Channel channel(address);
    const auto is_asked_to_run = [&channel] {
        const auto request = channel.receive();
        if (!request) {
            std::_Exit(EXIT_FAILURE);
        }
        return *request == run_request;
    };
    // Another thread listens during the job, so that a kernel that hangs does not outlive the command.
    for (bool asked = is_asked_to_run(); asked;) {
        auto next = std::async(std::launch::async, is_asked_to_run);
        channel.send(attempt(job));
        asked = next.get();
    }
}

Worker::Worker(const std::vector<std::string>& arguments, std::vector<std::string> launcher)
    : is_plain_(launcher.empty()) {
    std::vector<std::string> words = std::move(launcher);
    words.insert(words.end(), {os::own_program().string(), worker_command, channel_option, channel_.address()});
    words.insert(words.end(), arguments.begin(), arguments.end());
    process_.emplace(std::move(words), os::ProcessOptions{.channel = &channel_});
}

Worker::~Worker() {
    // Killing a launcher may leave the worker behind it alive, but that ends when the channel does.
    channel_.hang_up();
}

void Worker::request() {
    channel_.send(run_request);
    reply_ = std::async(std::launch::async, [this] { return channel_.receive(); });
}

bool Worker::wait(std::chrono::milliseconds patience) {
    if (reply_.wait_for(patience) != std::future_status::ready) {
        return false;
    }
    const std::optional<std::string> reply = reply_.get();
    if (!reply) {
        reap();
        reject("the run ended without a result");
    }
    usable_ = reply->front() != driver_failed;
    if (reply->front() == job_misused) {
        throw UsageError(reply->substr(1));
    }
    if (reply->front() != job_done) {
        throw std::runtime_error(reply->substr(1));
    }
    return true;
}

void Worker::dismiss() {
    channel_.send(dismissal);
    reap();
}

void Worker::reap() {
    usable_ = false;
    const os::Ending ending = process_->wait();
    const std::string_view hint = is_plain_ ? debug_hint : "";
    if (!ending.crash.empty()) {
        reject("the run crashed: {}{}{}", ending.crash,
               ending.stray_access && is_plain_ ? "; the kernel probably went far outside its buffers" : "", hint);
    }
    if (ending.status != 0) {
        reject("the run crashed, with exit status {}{}", ending.status, hint);
    }
}

} // namespace clbuf::cli
