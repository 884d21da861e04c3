#include "context/allocator.hpp"

#include "base/sizes.hpp"
#include "context/evacuation.hpp"
#include "context/report.hpp"

namespace clbuf::detail {
namespace {

using Lock = Engine::Lock;

/// Gives the storage the start of an idle block, if one was found.
bool assign_block(const Lock& lock, Storage& storage, Block* idle, std::size_t size) {
    if (idle != nullptr) {
        storage.attach(lock, &lock->pool->take(*idle, size));
    }
    return idle != nullptr;
}

/// Gives the storage the start of a new slab, for which room has been reserved. Throws OutOfMemory.
void assign_new_slab(Storage& storage, std::size_t size, std::size_t slab_size) {
    add_reserved_slab(
        storage.engine, slab_size, [&](const Lock& lock, Block& idle) { assign_block(lock, storage, &idle, size); },
        storage.image.get());
}

void free_empty_slabs(Engine& engine, bool even_busy) {
    RetiredSlabs empty = Lock(engine)->pool->retire_empty(even_busy);
    engine.free(std::move(empty));
}

/// Tries a new slab of the usual size, then any idle block, however badly it suits, and then a slab of the exact size
/// in place of the empty ones.
bool allocate_without_compaction(Storage& storage, std::size_t size) {
    Engine& engine = storage.engine;
    RetiredSlabs outgrown;
    {
        const Lock lock(engine);
        // With several queues, the commands on a busy slab may be another thread's.
        const bool even_busy = !lock->queues.several();
        outgrown = storage.image ? lock->pool->retire_surplus_images(even_busy, size)
                                 : lock->pool->retire_outgrown(even_busy, size);
    }
    engine.free(std::move(outgrown));

    const auto grow = [&](std::size_t slab_size) {
        {
            const Lock lock(engine);
            if (slab_size > lock->growth_allowance || !lock->pool->reserve(slab_size)) {
                return false;
            }
            lock->growth_allowance -= slab_size;
        }
        try {
            assign_new_slab(storage, size, slab_size);
            return true;
        } catch (const OutOfMemory&) {
            return false;
        }
    };
    const auto reuse = [&] {
        const Lock lock(engine);
        return assign_block(lock, storage, lock->pool->find_any(size, storage.image.get()), size);
    };
    const std::size_t usual_size = [&] {
        const Lock lock(engine);
        const std::size_t room = engine.budget - std::min(engine.budget, lock->pool->committed());
        return std::max(size, std::min(lock->pool->slab_size_for(size), room));
    }();
    if (grow(storage.image ? size : usual_size) || reuse()) {
        return true;
    }
    free_empty_slabs(engine, false);
    return grow(size);
}

/// One thread's turn at compacting the pool. It frees one slab at a time, starting with the emptiest.
class Compaction {
public:
    /// Other threads go on allocating, but together they may take only half of what `request` leaves of the budget.
    /// Otherwise they could scatter memory as fast as this thread gathers it.
    Compaction(Engine& engine, std::size_t request) : engine_(engine), turn_(engine.compaction) {
        const Lock lock(engine);
        lock->growth_allowance = (engine.budget - std::min(engine.budget, lock->pool->counters().in_use + request)) / 2;
    }
    Compaction(const Compaction&) = delete;
    Compaction& operator=(const Compaction&) = delete;
    ~Compaction() { Lock(engine_, std::nothrow)->growth_allowance = unlimited; }

    /// Decides on the next step: to empty a slab, to wait for its commands, or to wait for another thread that is
    /// making or freeing one. Returns false if no step would gain any memory. Otherwise step() must follow.
    bool plan(const Lock& lock) {
        chosen_ = nullptr;
        for (const auto& slab : lock->pool->slabs()) {
            if (is_worth_emptying(*slab) && (chosen_ == nullptr || share_in_use(*slab) < share_in_use(*chosen_)) &&
                can_be_emptied(*slab)) {
                chosen_ = slab.get();
            }
        }
        if (chosen_ == nullptr) {
            return lock->pool->is_changing();
        }
        // The slab's present work is waited for first, while other threads can still use it as they please.
        pending_ = commands_on(*chosen_);
        step_only_waits_ = !step_only_waits_ && !all_ended(pending_);
        chosen_->closed = !step_only_waits_;
        return true;
    }

    void step() {
        if (chosen_ == nullptr) {
            const Lock once_done(engine_, [](const Engine::State& state) { return !state.pool->is_changing(); });
        } else if (step_only_waits_) {
            engine_.await(pending_);
        } else {
            evacuate(engine_, *chosen_);
        }
    }

private:
    static double share_in_use(const Slab& slab) noexcept {
        return static_cast<double>(slab.bytes_in_use) / static_cast<double>(slab.size);
    }

    Engine& engine_;
    const std::lock_guard<std::mutex> turn_;
    Slab* chosen_ = nullptr;
    VectorClock pending_;
    bool step_only_waits_ = false;
};

std::string state_of_budget(const Pool& pool) {
    return fmt::format("the memory budget is {}, of which {} is in use and {} held", byte_size(pool.limits().budget),
                       byte_size(pool.counters().in_use), byte_size(pool.counters().held));
}

/// Frees slabs until the storage fits. Throws OutOfMemory, with the cause, once it is clear that it never will.
void allocate_by_compaction(Storage& storage, std::size_t size) {
    Engine& engine = storage.engine;
    Compaction compaction(engine, size);
    // What the driver said, if it has refused a slab since the last step.
    std::string refusal;
    for (;;) {
        bool is_reserved = false;
        {
            const Lock lock(engine);
            Pool& pool = *lock->pool;
            if (assign_block(lock, storage, pool.find_any(size, storage.image.get()), size)) {
                return;
            }
            is_reserved = refusal.empty() && pool.reserve(size);
            const bool could_fit = fits(pool.counters().in_use, size, engine.budget);
            if (!is_reserved && (!could_fit || !compaction.plan(lock))) {
                fail<OutOfMemory>("{}{}", refusal.empty() ? state_of_budget(pool) : refusal,
                                  could_fit ? buffers_in_the_way(lock) : "");
            }
        }
        if (!is_reserved) {
            compaction.step();
            refusal.clear();
            continue;
        }
        try {
            return assign_new_slab(storage, size, size);
        } catch (const OutOfMemory& error) {
            refusal = error.what();
        }
    }
}

} // namespace

void allocate(Storage& storage) {
    try {
        std::size_t size = 0;
        {
            const Lock lock(storage.engine);
            if (storage.capacity == 0) {
                return storage.attach(lock, nullptr);
            }
            size = lock->pool->block_size(storage.capacity);
            const OrderedQueue* const queue = lock->queues.several() ? storage.home : nullptr;
            if (assign_block(lock, storage, lock->pool->find_good(size, queue, storage.image.get()), size)) [[likely]] {
                return;
            }
        }
        if (!allocate_without_compaction(storage, size)) {
            allocate_by_compaction(storage, size);
        }
    } catch (const OutOfMemory& error) {
        fail<OutOfMemory>("cannot allocate {} ({} bytes) for {}: {}{}", byte_size(storage.capacity), storage.capacity,
                          storage.title(), error.what(), largest_holders(Lock(storage.engine)));
    }
}

void trim_pool(Engine& engine) {
    free_empty_slabs(engine, true);
    Compaction compaction(engine, 0);
    const auto has_next_step = [&] {
        const Lock lock(engine);
        const Pool::Counters& now = lock->pool->counters();
        // Moving buffers to gain less than this is not worth its time.
        return now.held > now.in_use + now.in_use / 16 + 2 * mib && compaction.plan(lock);
    };
    try {
        // Each slab takes two steps at most. What other threads scatter meanwhile is left alone.
        for (std::size_t steps = 2 * Lock(engine)->pool->slabs().size(); steps > 0 && has_next_step(); --steps) {
            compaction.step();
        }
    } catch (const OutOfMemory& error) {
        engine.log(LogLevel::warning, "trim() could not move buffers together: {}", error.what());
    }
}

void bring_back(Storage& storage) {
    free_empty_slabs(storage.engine, true);
    const Compaction turn(storage.engine, 0);
    Slab* spill = nullptr;
    if (const Lock lock(storage.engine); storage.block != nullptr && storage.block->slab->is_spill()) {
        spill = storage.block->slab;
        spill->closed = true;
    }
    try {
        if (spill != nullptr) {
            evacuate(storage.engine, *spill);
        }
    } catch (const OutOfMemory& error) {
        fail<OutOfMemory>("cannot move {} back to the device; its contents are safe in host memory: {}",
                          storage.title(), error.what());
    }
}

} // namespace clbuf::detail
