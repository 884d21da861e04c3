#include "memory/stager.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "device/events.hpp"

#include <atomic>
#include <cstring>
#include <system_error>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace clbuf::detail {
namespace {

constexpr std::size_t smallest_chunk = 128 * kib;
constexpr std::size_t largest_chunk = mib;
constexpr std::size_t ring_size = 32 * mib;
constexpr std::size_t most_commands_in_flight = 3;
constexpr std::size_t most_chunks_in_a_command = 4;

unsigned default_threads() {
    // Fewer than four copy no faster than the driver does.
    const unsigned cores = std::thread::hardware_concurrency();
    return cores < 6 ? 0 : std::min(cores - 2, 12U);
}

/// A device reads host memory several times faster when it does not have to fetch it from a core's cache.
void copy_past_cache(std::byte* aligned, const std::byte* from, std::size_t size) {
    std::size_t done = 0;
#ifdef __SSE2__
    for (; done + sizeof(__m128i) <= size; done += sizeof(__m128i)) {
        _mm_stream_si128(reinterpret_cast<__m128i*>(aligned + done),
                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
    }
    _mm_sfence();
#endif
    std::memcpy(aligned + done, from + done, size - done);
}

/// Moves a transfer through a ring of pinned chunks. Each chunk passes two stages, the host's copy and the device's,
/// and its place in the ring is reused after both. Any thread may copy; only the one in drive_device() calls the
/// driver.
class Relay {
public:
    Relay(const HostCopy& copy, std::byte* ring)
        : copy_(copy), ring_(ring),
          chunk_size_(std::clamp(std::bit_floor(copy.size / 32), smallest_chunk, largest_chunk)),
          chunk_count_(divide_up(copy.size, chunk_size_)), places_(ring_size / chunk_size_), copied_(chunk_count_) {}

    void copy_chunks() noexcept {
        for (std::size_t chunk = next_to_copy_++; chunk < chunk_count_; chunk = next_to_copy_++) {
            while (!may_copy(chunk)) {
                if (status_ != CL_SUCCESS) {
                    return;
                }
                std::this_thread::yield();
            }
            std::byte* const host = copy_.host + chunk * chunk_size_;
            if (uploading()) {
                copy_past_cache(place(chunk), host, length(chunk, 1));
            } else {
                std::memcpy(host, place(chunk), length(chunk, 1));
            }
            copied_[chunk] = true;
        }
    }

    void drive_device() noexcept {
        while (moved_ < chunk_count_ && status_ == CL_SUCCESS) {
            if (!send_next() && !collect_oldest()) {
                std::this_thread::yield();
            }
        }
        for (const Sent& sent : in_flight_) {
            await(sent.event, WaitPolicy::block);
        }
        // The workers may not have woken yet, and must not be dismissed before the last chunk is out of the ring.
        copy_chunks();
    }

    cl_int status() const noexcept { return status_; }

private:
    struct Sent {
        cl::Event event;
        std::size_t end;
    };

    bool uploading() const noexcept { return copy_.direction == HostCopy::Direction::upload; }
    std::byte* place(std::size_t chunk) const noexcept { return ring_ + chunk % places_ * chunk_size_; }
    std::size_t length(std::size_t chunk, std::size_t chunks) const noexcept {
        return std::min(chunks * chunk_size_, copy_.size - chunk * chunk_size_);
    }

    bool may_copy(std::size_t chunk) const noexcept { return chunk < moved_ + (uploading() ? places_ : 0); }
    bool may_send(std::size_t chunk) const noexcept {
        return chunk < chunk_count_ &&
               (uploading() ? copied_[chunk].load() : chunk < places_ || copied_[chunk - places_]);
    }

    /// Sends neighbouring chunks together, since each command has a fixed cost.
    bool send_next() {
        if (in_flight_.size() >= most_commands_in_flight || !may_send(sent_)) {
            return false;
        }
        std::size_t end = sent_ + 1;
        while (end - sent_ < most_chunks_in_a_command && end % places_ != 0 && may_send(end)) {
            ++end;
        }
        cl::Event event;
        status_ = copy_.enqueue(sent_ * chunk_size_, length(sent_, end - sent_), place(sent_), CL_FALSE, &event());
        if (status_ == CL_SUCCESS) {
            in_flight_.push_back({std::move(event), end});
            sent_ = end;
            status_ = clFlush(copy_.queue);
        }
        return true;
    }

    bool collect_oldest() noexcept {
        const cl_int status = in_flight_.empty() ? CL_QUEUED : status_of(in_flight_.front().event);
        if (status > CL_COMPLETE) {
            return false;
        }
        status_ = status;
        moved_ = in_flight_.front().end;
        in_flight_.pop_front();
        return true;
    }

    const HostCopy& copy_;
    std::byte* ring_;
    std::size_t chunk_size_;
    std::size_t chunk_count_;
    std::size_t places_;

    std::vector<std::atomic<bool>> copied_;
    std::atomic<std::size_t> next_to_copy_{0};
    std::atomic<std::size_t> moved_{0}; ///< Chunks that the device is done with.
    std::atomic<cl_int> status_{CL_SUCCESS};
    std::size_t sent_ = 0;
    std::deque<Sent> in_flight_;
};

} // namespace

cl_int HostCopy::enqueue(std::size_t start, std::size_t bytes, std::byte* place, cl_bool blocking,
                         cl_event* event) const noexcept {
    return direction == Direction::upload
               ? clEnqueueWriteBuffer(queue, memory, blocking, offset + start, bytes, place, 0, nullptr, event)
               : clEnqueueReadBuffer(queue, memory, blocking, offset + start, bytes, place, 0, nullptr, event);
}

Stager::Stager(std::shared_ptr<PinnedPool> pinned, std::optional<unsigned> threads, WaitPolicy wait)
    : pinned_(std::move(pinned)), threads_(threads.value_or(default_threads())), wait_(wait) {}

std::optional<cl_int> Stager::bounce(const HostCopy& copy) {
    std::shared_ptr<std::byte> landing;
    try {
        landing = pinned_->take(copy.size);
    } catch (const OutOfMemory&) {
        return std::nullopt;
    }
    cl::Event event;
    cl_int status = copy.enqueue(0, copy.size, landing.get(), CL_FALSE, &event());
    if (status == CL_SUCCESS) {
        status = flush_and_await(copy.queue, event, wait_);
    }
    if (status == CL_SUCCESS) {
        std::memcpy(copy.host, landing.get(), copy.size);
    }
    return status;
}

std::optional<cl_int> Stager::relay(const HostCopy& copy) {
    // The workers poll, so they start only when the queue is free. If another transfer has them, this one does without.
    drain(copy.queue, wait_);
    const std::unique_lock lock(workers_mutex_, std::try_to_lock);
    if (!lock) {
        return std::nullopt;
    }
    std::shared_ptr<std::byte> ring;
    try {
        ring = pinned_->take(std::min(std::bit_ceil(copy.size), ring_size));
        if (!workers_) {
            workers_.emplace(threads_);
        }
    } catch (const OutOfMemory&) {
        return std::nullopt;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
    Relay job(copy, ring.get());
    workers_->run([&] { job.drive_device(); }, [&] { job.copy_chunks(); });
    return job.status();
}

} // namespace clbuf::detail
