#include "context/submitter.hpp"

#include "base/unlocked.hpp"
#include "context/storage.hpp"

namespace clbuf::detail {
namespace {

std::string largest_holders(const Engine& engine) {
    constexpr std::size_t most_named = 5;
    std::string text;
    const std::vector<BufferInfo> buffers = engine.report().buffers;
    for (const BufferInfo& buffer : std::span(buffers).first(std::min(buffers.size(), most_named))) {
        if (buffer.capacity_bytes > 0) {
            text += fmt::format("{} {} ({})", text.empty() ? ". Largest holders:" : ",", buffer_title(buffer.name),
                                byte_size(buffer.capacity_bytes));
        }
    }
    return text;
}

} // namespace

Lease Submitter::allocate(std::size_t size, std::string_view name) {
    try {
        return engine_.pool->take(size, engine_.lanes.several() ? &lane_ : nullptr);
    } catch (const OutOfMemory& error) {
        fail<OutOfMemory>("cannot allocate {} ({} bytes) for {}: {}{}", byte_size(size), size, buffer_title(name),
                          error.what(), largest_holders(engine_));
    }
}

void Submitter::complete(const Label& label, Touch touch, const std::function<cl_int(cl_bool, cl_event*)>& enqueue) {
    order({&touch, 1});
    const std::uint64_t before = lane_.last().ticket;
    cl_command_queue native = queue();
    const bool profiling = engine_.profiler.has_value();
    Profiler::Time called = 0;
    cl::Event event;
    {
        const Unlocked unlocked(lock_);
        if (profiling) {
            // A staged transfer has no one event and is timed here, so leave out the wait for earlier work.
            drain(native, engine_.wait);
            called = Profiler::now();
        }
        const bool blocking = engine_.wait == WaitPolicy::block && !profiling;
        verify(enqueue(blocking ? CL_TRUE : CL_FALSE, blocking ? nullptr : &event()), label);
        if (event() != nullptr) {
            verify(flush_and_await(native, event, engine_.wait), label);
        }
    }
    if (profiling) {
        engine_.profiler->add(label, lane_.index(), called, event);
    }
    if (label.kind == Label::Kind::upload) {
        // A blocking write promises only that the host's memory has been read. Other threads may have used the block
        // meanwhile, and the record of this write will stand for their commands too.
        order({&touch, 1});
        record({&touch, 1});
    } else {
        lane_.note_ended(before);
    }
}

bool Submitter::is_free_for(Touch touch) noexcept {
    const Usage& usage = touch.block->usage;
    return usage.exposed_on == nullptr && all_ended(touch.writes ? usage.used : usage.written);
}

void Submitter::on_host(const Label& label, const std::function<void()>& work) {
    const Profiler::Time called = engine_.profiler ? Profiler::now() : 0;
    work();
    if (engine_.profiler) {
        engine_.profiler->add(label, lane_.index(), called, {});
    }
}

void Submitter::record(std::span<const Touch> touches, cl::Event event) {
    const bool has_event = event() != nullptr;
    const Stamp stamp = has_event ? lane_.issue(std::move(event)) : lane_.issue();
    for (const Touch& touch : touches) {
        Usage& usage = touch.block->usage;
        if (touch.writes) {
            usage.written.reset(stamp);
            usage.used.reset(stamp);
        } else {
            usage.used.add(stamp);
        }
    }
    if (engine_.lanes.several()) {
        has_event ? check(clFlush(queue()), "clFlush") : lane_.checkpoint();
    }
    for (const Touch& touch : touches) {
        if (Lane* const exposed_on = touch.block->usage.exposed_on) [[unlikely]] {
            exposed_on->order_after(stamp);
        }
    }
}

void Submitter::throw_failure(cl_int status, const Label& label) {
    constexpr std::array actions{"the launch", "an upload", "a download", "a copy", "a fill", "a mapping"};
    throw_driver_error(status, actions.at(static_cast<std::size_t>(label.kind)),
                       label.kind == Label::Kind::kernel ? fmt::format("kernel '{}'", label.name)
                                                         : buffer_title(label.name));
}

} // namespace clbuf::detail
