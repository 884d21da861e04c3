#include "context/evacuation.hpp"

#include "memory/slab_sources.hpp"

namespace clbuf::detail {
namespace {

using Lock = Engine::Lock;

std::vector<Storage*> buffers_in(const Slab& slab) {
    std::vector<Storage*> buffers;
    for (const Block* block = slab.first; block != nullptr; block = block->after) {
        if (block->owner != nullptr) {
            buffers.push_back(static_cast<Storage*>(block->owner));
        }
    }
    return buffers;
}

/// Empties one slab. A buffer is copied only once all commands on it have ended, and calls on it wait meanwhile. So the
/// copies need no place in any queue's order, and the buffer's ordering record stays true.
class Evacuation {
public:
    Evacuation(Engine& engine, Slab& slab) : engine_(engine), source_(&slab) {}
    Evacuation(const Evacuation&) = delete;
    Evacuation& operator=(const Evacuation&) = delete;

    ~Evacuation() {
        const Lock lock(engine_, std::nothrow);
        for (const Move& move : moves_) {
            lock->pool->give_back_uncounted(*move.target);
        }
        for (Storage* const buffer : held_) {
            buffer->moving = false;
        }
        for (Slab* const slab : {source_, spill_}) {
            if (slab != nullptr) {
                slab->closed = false;
            }
        }
        lock.notify();
    }

    void run() {
        if (!hold_buffers()) {
            return;
        }
        move_into_idle_blocks();
        if (!move_into_new_slab()) {
            move_into_spill_slab();
            free_source();
            source_ = std::exchange(spill_, nullptr);
            move_into_new_slab();
        }
        free_source();
    }

private:
    struct Move {
        Storage* buffer;
        Block* target;
    };

    /// Waits until nothing uses the slab, and holds back new calls on its buffers. Those that are busy are held first,
    /// so that calls on the others do not wait for their work. Returns false if one of them cannot be moved.
    bool hold_buffers() {
        for (;;) {
            VectorClock pending;
            {
                const Lock lock(
                    engine_, [this](const Engine::State&) { return std::ranges::none_of(held_, &Storage::transfers); });
                if (!can_be_emptied(*source_)) {
                    return false;
                }
                const std::vector<Storage*> buffers = buffers_in(*source_);
                pending = commands_on(*source_);
                const bool is_quiet = all_ended(pending) && std::ranges::none_of(buffers, &Storage::transfers);
                for (Storage* const buffer : buffers) {
                    if (!buffer->moving && (is_quiet || buffer->block->is_busy())) {
                        held_.push_back(buffer);
                        buffer->moving = true;
                    }
                }
                if (is_quiet) {
                    return true;
                }
            }
            engine_.await(pending);
        }
    }

    void move_into_idle_blocks() {
        {
            const Lock lock(engine_);
            for (Storage* const buffer : held_) {
                if (Block* const idle = lock->pool->find_quiet(buffer->block->size)) {
                    plan_move(lock, *buffer, *idle);
                }
            }
        }
        make_moves();
    }

    /// Returns false if there is no room for it while the source exists. From a spill slab, it throws instead.
    bool move_into_new_slab() {
        const std::size_t size = source_->bytes_in_use;
        if (size == 0) {
            return true;
        }
        if (!Lock(engine_)->pool->reserve(size, source_)) {
            return false;
        }
        try {
            add_reserved_slab(engine_, size, [this](const Lock& lock, Block& idle) { plan_to_fill(lock, idle); });
        } catch (const OutOfMemory&) {
            if (source_->is_spill()) {
                throw;
            }
            return false;
        }
        make_moves();
        return true;
    }

    void move_into_spill_slab() {
        std::unique_ptr<Slab> spill = make_spill_slab(source_->bytes_in_use);
        {
            const Lock lock(engine_);
            Block& idle = lock->pool->add(std::move(spill));
            spill_ = idle.slab;
            spill_->closed = true;
            plan_to_fill(lock, idle);
        }
        make_moves();
    }

    /// Lays out all buffers that are left in the source, one after another.
    void plan_to_fill(const Lock& lock, Block& whole_slab) {
        Block* idle = &whole_slab;
        for (Storage* const buffer : held_) {
            plan_move(lock, *buffer, *idle);
            idle = idle->after;
        }
    }

    void plan_move(const Lock& lock, Storage& buffer, Block& idle) {
        moves_.push_back({&buffer, &lock->pool->take_uncounted(idle, buffer.block->size)});
    }

    /// Copies the buffers, and only when all have arrived switches them to their new blocks.
    void make_moves() {
        const cl::CommandQueue queue = engine_.service_queue();
        for (const auto& [buffer, target] : moves_) {
            if (buffer->size > 0) {
                copy(queue, *target, *buffer->block, *buffer);
            }
        }
        const Lock lock(engine_);
        for (const auto& [buffer, target] : std::exchange(moves_, {})) {
            buffer->handle = cl::Buffer();
            lock->pool->give_back_uncounted(*std::exchange(buffer->block, target));
            target->owner = buffer;
            buffer->moving = target->slab->is_spill();
            lock->bytes_moved += buffer->moving ? 0 : buffer->size;
        }
        std::erase_if(held_, [](const Storage* buffer) { return !buffer->moving; });
        lock.notify();
    }

    void copy(const cl::CommandQueue& queue, const Block& to, const Block& from, const Storage& buffer) {
        const auto handle_of = [this](const Block& block) -> cl::Buffer {
            const Lock lock(engine_);
            return block.slab->sub_buffers.at(block.offset, block.size, lock->sub_buffers_created);
        };
        const cl::Buffer source = from.slab->is_spill() ? cl::Buffer() : handle_of(from);
        const cl::Buffer target = to.slab->is_spill() ? cl::Buffer() : handle_of(to);
        const cl_int status =
            source() == nullptr
                ? queue.enqueueWriteBuffer(target, CL_TRUE, 0, buffer.size, from.slab->host + from.offset)
            : target() == nullptr ? queue.enqueueReadBuffer(source, CL_TRUE, 0, buffer.size, to.slab->host + to.offset)
                                  : queue.enqueueCopyBuffer(source, target, 0, 0, buffer.size);
        check(status != CL_SUCCESS ? status : queue.finish(), "a move within the pool", buffer.title());
    }

    void free_source() {
        RetiredSlabs retired = Lock(engine_)->pool->retire(*source_);
        source_ = nullptr;
        engine_.free(std::move(retired));
    }

    Engine& engine_;
    Slab* source_;
    Slab* spill_ = nullptr;
    /// The buffers whose calls are being held back.
    std::vector<Storage*> held_;
    /// The moves whose target blocks have been taken, but that have not been made.
    std::vector<Move> moves_;
};

} // namespace

void add_reserved_slab(Engine& engine, std::size_t size, const std::function<void(const Lock&, Block&)>& use,
                       const ImageLayout* image) {
    engine.log(LogLevel::debug, "allocating {} from the driver", byte_size(size));
    std::unique_ptr<Slab> slab;
    try {
        slab = image != nullptr
                   ? make_image_slab(engine.driver_context(), engine.service_queue(), engine.device, size, *image)
                   : make_device_slab(engine.driver_context(), engine.service_queue(), engine.device, size);
    } catch (...) {
        const std::shared_ptr<PinnedPool> pinned = Lock(engine)->pinned;
        pinned->trim(); // It may be the same memory, and the caller may try again.
        const Lock lock(engine);
        lock->pool->cancel(size);
        lock.notify();
        throw;
    }
    const Lock lock(engine);
    lock.notify();
    use(lock, lock->pool->add(std::move(slab)));
}

bool is_worth_emptying(const Slab& slab) noexcept {
    return slab.is_spill() ? slab.bytes_in_use == 0 : slab.size - slab.bytes_in_use > slab.size / 32;
}

bool can_be_emptied(const Slab& slab) noexcept {
    return std::ranges::all_of(buffers_in(slab), [](const Storage* buffer) { return buffer->fixed_because().empty(); });
}

VectorClock commands_on(const Slab& slab) {
    VectorClock commands;
    for (const Block* block = slab.first; block != nullptr; block = block->after) {
        commands.add(block->commands());
    }
    return commands;
}

void evacuate(Engine& engine, Slab& slab) {
    Evacuation(engine, slab).run();
}

} // namespace clbuf::detail
