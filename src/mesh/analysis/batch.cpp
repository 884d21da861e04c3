#include <clbuf/mesh/batch.hpp>

#include "batch_points.hpp"
#include "mesh_shelf.hpp"
#include "pieces.hpp"

#include <clbuf/mesh/threads.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace clbuf::mesh {

namespace {

BatchEntry entry_of(detail::Measurements measured) {
    const Deviation deviation = detail::summarise(std::move(measured));
    const SurfaceDeviation surface = deviation.surface.value_or(SurfaceDeviation{});
    return {deviation.all, deviation.overlap, surface.all, surface.overlap};
}

/// Most pairs are measured in blocks, all sources against one target at once. A pair goes alone if its maxima are
/// wanted, or if one of its meshes does not fit the device.
class Batch {
public:
    Batch(std::span<const Context> contexts, std::size_t count, const MeshLoader& load, const BatchOptions& options,
          const Monitor& monitor)
        : count_(count), load_(load), options_(options), monitor_(monitor), shelves_(contexts.begin(), contexts.end()),
          points_(count), facts_(count) {
        result_.errors.resize(count);
        result_.columns.resize(count);
        result_.reference = options.reference;
    }

    BatchResult run() && {
        monitor_.report(0);
        run_workers(options_.loading_threads.value_or(std::min(thread_limit(), 8U)),
                    [&](std::size_t) { load_points(); });
        const detail::PointBlocks blocks(points_);
        run_workers(shelves_.size(), [&](std::size_t worker) { measure_columns(shelves_[worker], blocks); });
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
        } catch (const std::bad_alloc&) {
            result_.errors[mesh] = "the mesh is too large for the host's memory";
        }
        const std::scoped_lock lock(progress_mutex_);
        done_ = std::min(done_ + share / static_cast<double>(count_), 1.0);
        monitor_.report(done_);
    }

    void load_points() {
        for (std::size_t number = take(); number < count_; number = take()) {
            attempt(number, loading_share, [&] {
                const Mesh mesh = load_(number);
                detail::MeshShelf& shelf = shelves_[number % shelves_.size()];
                try {
                    const std::scoped_lock turn(shelf.preparing);
                    const DeviceMesh uploaded(shelf.context(), mesh);
                    if (uploaded.used_vertices() == 0) {
                        throw ArgumentError("the mesh has no vertices");
                    }
                    if (!options_.finds_maxima) {
                        points_[number] = detail::MeshPoints(mesh, uploaded, options_);
                    }
                    if (options_.finds_maxima || is_target(number)) {
                        shelf.offer(number, uploaded);
                    }
                } catch (const OutOfMemory&) {
                    // It has no blocks, so its pairs go alone.
                }
                facts_[number] = {.is_sound = true, .has_surface = !mesh.triangles.empty()};
            });
        }
    }

    bool is_target(std::size_t mesh) const {
        return options_.from_reference || options_.reference.value_or(mesh) == mesh;
    }

    bool has_column(std::size_t mesh) const { return mesh < count_ && is_target(mesh) && facts_[mesh].has_surface; }

    /// Reads a target ahead of its turn, unless it is on the device already.
    std::future<Mesh> start_loading(const detail::MeshShelf& shelf, std::size_t mesh) const {
        const bool is_ahead = has_column(mesh) && !shelf.find(mesh) && options_.loading_threads != 0U;
        return std::async(is_ahead ? std::launch::async : std::launch::deferred, std::cref(load_), mesh);
    }

    void measure_columns(detail::MeshShelf& shelf, const detail::PointBlocks& blocks) {
        const QueueScope queue(shelf.context());
        detail::BlockMeter meter(shelf.context(), blocks);
        std::size_t upcoming = take();
        std::future<Mesh> loading = start_loading(shelf, upcoming);
        while (upcoming < count_) {
            const std::size_t to = std::exchange(upcoming, take());
            const std::shared_future<Mesh> target = std::exchange(loading, start_loading(shelf, upcoming));
            attempt(to, 1 - loading_share, [&] {
                if (has_column(to)) {
                    result_.columns[to] = measure_column(shelf, meter, to, target);
                }
            });
        }
    }

    using Column = std::vector<std::optional<BatchEntry>>;

    Column measure_column(detail::MeshShelf& shelf, detail::BlockMeter& meter, std::size_t to,
                          const std::shared_future<Mesh>& target) const {
        const bool from_all = result_.reference.value_or(to) == to;
        const std::size_t first = from_all ? 0 : *result_.reference;
        Column column(from_all ? count_ : 1);
        // A second try has the device to itself. What does not fit even then goes in pieces.
        for (int tries = 0; tries < 2; ++tries) {
            try {
                measure_whole(shelf, meter, to, target, first, column);
                break;
            } catch (const OutOfMemory&) {
                shelf.clear();
                meter.release_points();
            }
        }
        for (std::size_t i = 0; i < column.size(); ++i) {
            if (!column[i] && facts_[first + i].is_sound) {
                column[i] = entry_of(detail::measure_in_pieces(shelf.context(), load_(first + i), {}, target.get(),
                                                               false, {.stop = monitor_.stop}));
            }
        }
        return column;
    }

    /// Fills in the entries of `column`, from mesh `first` on, that need no cutting into pieces.
    void measure_whole(const detail::MeshShelf& shelf, detail::BlockMeter& meter, std::size_t to,
                       const std::shared_future<Mesh>& loaded, std::size_t first, Column& column) const {
        const std::optional<DeviceMesh> shelved = shelf.find(to);
        DeviceMesh target = shelved ? *shelved : DeviceMesh(shelf.context(), loaded.get());
        column = meter.measure(target, first, first + column.size(), monitor_.stop);
        for (std::size_t i = 0; i < column.size(); ++i) {
            if (column[i] || !facts_[first + i].is_sound) {
                continue;
            }
            try {
                const std::optional<DeviceMesh> source = first + i == to ? target : shelf.find(first + i);
                column[i] =
                    entry_of(detail::measure_direction(source ? *source : DeviceMesh(shelf.context(), load_(first + i)),
                                                       {}, target, false, {.stop = monitor_.stop}));
            } catch (const OutOfMemory&) {
                // The entry is left for the pieces.
            }
        }
        target.drop_tree();
    }

    struct Facts {
        /// Whether it could be loaded.
        bool is_sound = false;
        bool has_surface = false;
    };

    std::size_t count_;
    const MeshLoader& load_;
    BatchOptions options_;
    const Monitor& monitor_;
    /// One for each context.
    std::deque<detail::MeshShelf> shelves_;
    std::vector<detail::MeshPoints> points_;
    std::vector<Facts> facts_;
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
    return Batch(contexts, count, load, options, monitor).run();
}

} // namespace clbuf::mesh
