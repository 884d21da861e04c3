#include "context/transfers.hpp"

#include "base/sizes.hpp"
#include "device/interrupt.hpp"

#include <cstring>

namespace clbuf::detail {
namespace {

using Direction = HostCopy::Direction;

/// The ways in which bytes can travel between ordinary host memory and a buffer.
enum class Route {
    direct,             ///< The host can reach the buffer, and no command is in the way, so this thread copies.
    direct_after_queue, ///< The same, once this thread's queue has caught up.
    queued_copy,        ///< A small upload is copied aside and queued, so that nobody waits.
    bounce,             ///< A small download lands in pinned memory, and is copied from there.
    relay,              ///< Several threads pass a large transfer through pinned memory.
    driver,             ///< The driver's own blocking call does it all.
};

Route choose_route(const Submitter& commands, Direction direction, Place place, const void* host, std::size_t size) {
    // Up to this size, copying an upload aside is cheaper than waiting for the queue.
    constexpr std::size_t largest_queued = 16 * kib;
    const bool uploading = direction == Direction::upload;
    const bool is_reachable = place.on_host() != nullptr;
    if (is_reachable && commands.is_free_for(place.use(uploading))) {
        return Route::direct;
    }
    if (uploading && size <= largest_queued && commands.queue().transfers_in_flight() < most_queued_copies) {
        return Route::queued_copy;
    }
    if (is_reachable) {
        return Route::direct_after_queue;
    }
    if (commands.engine().device.shares_host_memory || commands.lock()->pinned->contains(host, size)) {
        return Route::driver;
    }
    if (size >= Stager::smallest_relayed) {
        return commands.lock()->stager->has_threads() ? Route::relay : Route::driver;
    }
    return uploading ? Route::driver : Route::bounce;
}

void transfer(Direction direction, Place place, std::byte* host, std::size_t size, std::string_view name) {
    const bool uploading = direction == Direction::upload;
    Engine& engine = place.storage->engine;
    BlockingCommand command(*place.storage, {uploading ? Label::Kind::upload : Label::Kind::download, name, size},
                            uploading);
    Route route{};
    std::byte* address = nullptr;
    Stager* stager = nullptr;
    {
        Submitter commands(*place.storage);
        route = choose_route(commands, direction, place, host, size);
        if (route == Route::queued_copy) {
            return commands.upload_copy(place, {host, size}, name);
        }
        address = place.on_host();
        stager = commands.lock()->stager.get();
        address != nullptr ? command.begin_on_host(commands) : command.begin(commands);
    }

    if (route == Route::direct_after_queue) {
        engine.drain(current_queue(engine));
    }
    if (route == Route::direct || route == Route::direct_after_queue) {
        return command.run_on_host([&] { std::memcpy(uploading ? address : host, uploading ? host : address, size); });
    }
    command.run([&](cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_event* event) {
        const HostCopy copy{direction, queue, memory, place.offset, host, size};
        const auto staged = route == Route::relay    ? stager->relay(copy)
                            : route == Route::bounce ? stager->bounce(copy)
                                                     : std::nullopt;
        return staged ? *staged : copy.enqueue(0, size, host, blocking, event);
    });
}

} // namespace

void upload(Place to, const void* host, std::size_t size, std::string_view name) {
    transfer(Direction::upload, to, static_cast<std::byte*>(const_cast<void*>(host)), size, name);
}

void download(Place from, void* host, std::size_t size, std::string_view name) {
    transfer(Direction::download, from, static_cast<std::byte*>(host), size, name);
}

BlockingCommand::~BlockingCommand() {
    if (has_begun_) {
        const Engine::Lock lock(buffer_.engine, std::nothrow);
        memory_ = cl::Buffer();
        --buffer_.transfers;
        lock.notify();
    }
}

void BlockingCommand::begin(Submitter& commands) {
    begin_on_host(commands);
    memory_ = commands.handle(buffer_);
}

void BlockingCommand::begin_on_host(Submitter& commands) {
    commands.order({&use_, 1});
    before_ = queue_.last();
    profiles_ = commands.lock()->profiler.has_value();
    ++buffer_.transfers;
    has_begun_ = true;
}

void BlockingCommand::run(const Enqueue& enqueue) {
    Engine& engine = buffer_.engine;
    if (profiles_ || is_interruptible()) {
        // A relayed transfer has no one event and is timed here, so leave out the wait for earlier work. And once
        // the driver has the host's memory, the wait cannot be given up.
        engine.drain(queue_);
    }
    const Profiler::Time called = profiles_ ? Profiler::now() : 0;
    const bool blocking = engine.wait == WaitPolicy::block && !profiles_;
    cl::Event event;
    check_command(enqueue(queue_.native(), memory_(), blocking ? CL_TRUE : CL_FALSE, blocking ? nullptr : &event()),
                  label_);
    if (event() != nullptr) {
        check_command(flush_and_await(queue_.native(), event, engine.wait), label_);
    }

    Submitter commands(engine);
    if (profiles_) {
        commands.lock()->profiler->add(label_, queue_.index(), called, event);
    }
    if (label_.kind == Label::Kind::upload) {
        // A blocking write promises only that the host's memory has been read. Other threads may have used the buffer
        // meanwhile, and the record of this write will stand for their commands too.
        commands.order({&use_, 1});
        commands.record({&use_, 1});
    } else {
        queue_.note_ended(before_.number);
    }
}

void BlockingCommand::run_on_host(const std::function<void()>& work) {
    const Profiler::Time called = profiles_ ? Profiler::now() : 0;
    work();
    if (profiles_) {
        Engine::Lock(buffer_.engine)->profiler->add(label_, queue_.index(), called, {});
    }
}

} // namespace clbuf::detail
