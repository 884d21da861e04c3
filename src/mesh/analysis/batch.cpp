#include <clbuf/mesh/batch.hpp>

#include "batch_points.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <thread>

namespace clbuf::mesh {

namespace {

class Batch {
public:
    Batch(std::size_t count, const MeshLoader& load, const BatchOptions& options, const Monitor& monitor)
        : count_(count), load_(load), options_(options), monitor_(monitor), meshes_(count) {
        result_.errors.resize(count);
        result_.columns.resize(count);
        result_.reference = options.reference;
    }

    BatchResult run(std::span<const Context> contexts) && {
        monitor_.report(0);
        run_workers(options_.loading_threads.value_or(std::min(std::thread::hardware_concurrency(), 8U)),
                    [&](std::size_t) { load_points(); });
        const detail::PointBlocks blocks(meshes_);
        run_workers(contexts.size(), [&](std::size_t worker) { measure_columns(contexts[worker], blocks); });
        monitor_.report(1);
        return std::move(result_);
    }

private:
    /// The share of the progress that the first reading of the meshes stands for.
    static constexpr double loading_share = 0.1;

    /// Runs `work(0)` here and the rest on threads. The first exception stops the others, and is thrown on.
    template <class Work>
    void run_workers(std::size_t workers, Work work) {
        next_ = 0;
        std::exception_ptr failure;
        const auto guarded = [&](std::size_t worker) {
            try {
                work(worker);
            } catch (...) {
                if (!has_failed_.exchange(true)) {
                    failure = std::current_exception();
                }
            }
        };
        {
            std::vector<std::jthread> threads;
            for (std::size_t worker = 1; worker < std::min(workers, count_); ++worker) {
                threads.emplace_back(guarded, worker);
            }
            guarded(0);
        }
        if (failure) {
            std::rethrow_exception(failure);
        }
    }

    /// The next mesh that no worker has taken, or `count_`.
    std::size_t take() { return has_failed_ ? count_ : std::min(next_++, count_); }

    /// Runs one mesh's step. An error in its input costs only that mesh; one of the driver or compiler ends the batch.
    template <class Step>
    void attempt(std::size_t mesh, double share, Step step) {
        try {
            step();
        } catch (const Cancelled&) {
            throw;
        } catch (const DriverError&) {
            throw;
        } catch (const BuildError&) {
            throw;
        } catch (const Error& error) {
            result_.errors[mesh] = error.what();
        }
        const std::scoped_lock lock(progress_mutex_);
        done_ = std::min(done_ + share / static_cast<double>(count_), 1.0);
        monitor_.report(done_);
    }

    void load_points() {
        for (std::size_t mesh = take(); mesh < count_; mesh = take()) {
            attempt(mesh, loading_share, [&] { meshes_[mesh] = detail::MeshPoints(load_(mesh)); });
        }
    }

    std::future<Mesh> start_loading(std::size_t mesh) const {
        const bool is_wanted = options_.from_reference || options_.reference.value_or(mesh) == mesh;
        if (mesh == count_ || !is_wanted || !meshes_[mesh].has_surface) {
            return {};
        }
        return std::async(options_.loading_threads == 0U ? std::launch::deferred : std::launch::async, std::cref(load_),
                          mesh);
    }

    void measure_columns(const Context& context, const detail::PointBlocks& blocks) {
        const QueueScope queue(context);
        detail::BlockMeter meter(context, blocks);
        // The next mesh is read while the device works on this one.
        std::size_t upcoming = take();
        std::future<Mesh> loading = start_loading(upcoming);
        while (upcoming < count_) {
            const std::size_t to = std::exchange(upcoming, take());
            std::future<Mesh> target = std::exchange(loading, start_loading(upcoming));
            attempt(to, 1 - loading_share, [&] {
                if (target.valid()) {
                    const bool from_all = result_.reference.value_or(to) == to;
                    const std::size_t first = from_all ? 0 : *result_.reference;
                    result_.columns[to] =
                        meter.measure(target.get(), first, from_all ? count_ : first + 1, monitor_.stop);
                }
            });
        }
    }

    std::size_t count_;
    const MeshLoader& load_;
    BatchOptions options_;
    const Monitor& monitor_;
    std::vector<detail::MeshPoints> meshes_;
    BatchResult result_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> has_failed_ = false;
    std::mutex progress_mutex_;
    double done_ = 0;
};

} // namespace

std::optional<BatchEntry> BatchResult::at(std::size_t from, std::size_t to) const {
    if (std::max(from, to) >= columns.size()) {
        throw ArgumentError(fmt::format("a batch of {} meshes has no entry ({}, {})", columns.size(), from, to));
    }
    const bool from_all = reference.value_or(to) == to;
    if (columns[to].empty() || !(from_all || from == reference)) {
        return std::nullopt;
    }
    return columns[to][from_all ? from : 0];
}

BatchResult compare_batch(std::span<const Context> contexts, std::size_t count, const MeshLoader& load,
                          const BatchOptions& options, const Monitor& monitor) {
    if (contexts.empty()) {
        throw ArgumentError("a batch needs at least one context");
    }
    if (options.reference && *options.reference >= count) {
        throw ArgumentError(fmt::format("the reference is mesh {}, but there are {}", *options.reference, count));
    }
    return Batch(count, load, options, monitor).run(contexts);
}

} // namespace clbuf::mesh
