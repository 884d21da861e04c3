#include <clbuf/mesh/batch_work.hpp>

#include "lanes.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace clbuf::mesh {
namespace {

/// Some rows, and the columns that they have yet to be measured against.
struct Stripe {
    std::vector<PlacedMesh> rows;
    std::size_t points = 0;
    /// The next one is the last.
    std::vector<std::size_t> columns;
    std::size_t workers = 0;
};

/// First each mesh is admitted, and then each stripe meets its columns. Against a reference, a mesh is measured as soon
/// as it has been admitted, while its worker still holds it.
class BatchSchedule {
public:
    BatchSchedule(std::span<const std::unique_ptr<BatchWorker>> workers, std::size_t count, const BatchOptions& options,
                  BatchLedger& ledger, const Monitor& monitor)
        : workers_(workers), options_(options), ledger_(ledger), monitor_(monitor), members_(count), is_tried_(count),
          current_(workers.size(), nullptr) {
        for (std::size_t worker = 0; worker < workers.size(); ++worker) {
            const BatchWorker::Capacity capacity = workers[worker]->capacity();
            worker_of_lane_.insert(worker_of_lane_.end(), std::max(capacity.lanes, 1U), worker);
            stripe_points_ = std::min(stripe_points_, capacity.points);
        }
    }

    void run() {
        monitor_.report(0);
        admit_references();
        const double admission_share = options_.reference ? 1 : options_.align ? 0.3 : 0.1;
        std::atomic<std::size_t> next = 0;
        detail::run_lanes(worker_of_lane_.size(), monitor_.stop, [&](std::size_t lane, const std::stop_token& stop) {
            const std::size_t mesh = next++;
            if (mesh < members_.size()) {
                admit_and_measure(*workers_[worker_of_lane_[lane]], mesh, stop);
                advance(admission_share / static_cast<double>(members_.size()));
            }
            return mesh < members_.size();
        });
        if (!options_.reference) {
            const std::size_t pairs = cut_stripes();
            detail::run_lanes(
                worker_of_lane_.size(), monitor_.stop, [&](std::size_t lane, const std::stop_token& stop) {
                    const auto [rows, column] = take(worker_of_lane_[lane]);
                    if (!rows.empty()) {
                        measure(*workers_[worker_of_lane_[lane]], rows, column, stop);
                        advance((1 - admission_share) * static_cast<double>(rows.size()) / static_cast<double>(pairs));
                    }
                    return !rows.empty();
                });
        }
        monitor_.report(1);
    }

private:
    /// Admits the meshes that all the others need.
    void admit_references() {
        if (options_.align) {
            const std::optional<std::size_t> named = options_.align_to ? options_.align_to : options_.reference;
            for (std::size_t mesh = named.value_or(0); mesh < members_.size() && !anchor_; ++mesh) {
                const std::string failure = admit(*workers_.front(), mesh, monitor_.stop);
                if (members_[mesh]) {
                    anchor_ = members_[mesh]->mesh;
                } else if (named) {
                    throw ArgumentError(fmt::format("nothing can be aligned to the reference: {}", failure));
                }
            }
        }
        if (options_.reference && is_tried_[*options_.reference] == 0) {
            admit(*workers_.front(), *options_.reference, monitor_.stop);
        }
    }

    /// Gives the reason if it fails.
    std::string admit(BatchWorker& worker, std::size_t mesh, const std::stop_token& stop) {
        is_tried_[mesh] = 1;
        std::unique_lock lock(mutex_);
        const std::optional<BatchMember> earlier = ledger_.earlier(mesh);
        lock.unlock();
        auto [values, failures] = worker.admit(mesh, anchor_, earlier, stop);
        lock.lock();
        enter(failures);
        if (std::optional<BatchMember>& member = values.at(0)) {
            if (options_.align && !anchor_) {
                member->alignment = Alignment{.outcome = AlignOutcome::converged, .inliers = 1};
                member->anchor_digest = member->mesh.digest;
            }
            ledger_.enter(*member);
            if (!member->alignment || member->alignment->converged()) {
                members_[mesh] = member;
            }
        }
        return failures.empty() ? "" : failures.front().reason;
    }

    void admit_and_measure(BatchWorker& worker, std::size_t mesh, const std::stop_token& stop) {
        if (is_tried_[mesh] == 0) {
            admit(worker, mesh, stop);
        }
        const auto measure_pair = [&](std::size_t from, std::size_t to) {
            if (std::unique_lock lock(mutex_); members_[from] && members_[to] && ledger_.needs(from, to)) {
                lock.unlock();
                measure(worker, {&members_[from]->mesh, 1}, to, stop);
            }
        };
        if (options_.reference) {
            measure_pair(mesh, *options_.reference);
            if (options_.from_reference && mesh != options_.reference) {
                measure_pair(*options_.reference, mesh);
            }
        }
    }

    /// Groups the rows that need the same columns, and gives the number of pairs.
    std::size_t cut_stripes() {
        std::map<std::vector<std::size_t>, std::size_t> open_stripes;
        std::size_t pairs = 0;
        for (std::size_t from = 0; from < members_.size(); ++from) {
            std::vector<std::size_t> columns;
            for (std::size_t to = members_.size(); to-- > 0;) {
                if (members_[from] && members_[to] && ledger_.needs(from, to)) {
                    columns.push_back(to);
                }
            }
            if (!columns.empty()) {
                const auto [open, is_new] = open_stripes.emplace(columns, 0);
                if (is_new || stripes_[open->second].points + members_[from]->points > stripe_points_) {
                    open->second = stripes_.size();
                    stripes_.push_back({.columns = columns});
                }
                stripes_[open->second].rows.push_back(members_[from]->mesh);
                stripes_[open->second].points += members_[from]->points;
                pairs += columns.size();
            }
        }
        return pairs;
    }

    /// A worker has to load a stripe's rows, so it stays with one to the end, and then joins where most is left for it.
    std::pair<std::span<const PlacedMesh>, std::size_t> take(std::size_t worker) {
        const std::scoped_lock lock(mutex_);
        Stripe*& stripe = current_[worker];
        if (stripe == nullptr || stripe->columns.empty()) {
            const auto best = std::ranges::max_element(stripes_, {}, [](const Stripe& candidate) {
                return static_cast<double>(candidate.columns.size() * candidate.rows.size()) /
                       static_cast<double>(candidate.workers + 1);
            });
            if (best == stripes_.end() || best->columns.empty()) {
                return {};
            }
            stripe = &*best;
            ++stripe->workers;
        }
        const std::size_t column = stripe->columns.back();
        stripe->columns.pop_back();
        return {stripe->rows, column};
    }

    void measure(BatchWorker& worker, std::span<const PlacedMesh> rows, std::size_t to, const std::stop_token& stop) {
        const PlacedMesh& column = members_[to]->mesh;
        const auto [entries, failures] = worker.measure(rows, column, stop);
        const std::scoped_lock lock(mutex_);
        enter(failures);
        ledger_.enter(rows, column, entries);
    }

    void enter(std::span<const BatchFailure> failures) {
        for (const BatchFailure& failure : failures) {
            ledger_.enter(failure);
        }
    }

    void advance(double share) {
        const std::scoped_lock lock(mutex_);
        done_ = std::min(done_ + share, 1.0);
        monitor_.report(done_);
    }

    std::span<const std::unique_ptr<BatchWorker>> workers_;
    const BatchOptions& options_;
    BatchLedger& ledger_;
    const Monitor& monitor_;
    std::vector<std::size_t> worker_of_lane_;
    std::size_t stripe_points_ = SIZE_MAX;
    /// Those that can be measured.
    std::vector<std::optional<BatchMember>> members_;
    std::vector<std::uint8_t> is_tried_;
    std::optional<PlacedMesh> anchor_;
    std::vector<Stripe> stripes_;
    /// Each worker's stripe.
    std::vector<Stripe*> current_;
    /// Guards the ledger, the monitor and the stripes.
    std::mutex mutex_;
    double done_ = 0;
};

} // namespace

void run_batch(std::span<const std::unique_ptr<BatchWorker>> workers, std::size_t count, const BatchOptions& options,
               BatchLedger& ledger, const Monitor& monitor) {
    if (workers.empty()) {
        throw ArgumentError("a batch needs at least one context");
    }
    for (const std::optional<std::size_t>& mesh : {options.reference, options.align_to}) {
        if (mesh && *mesh >= count) {
            throw ArgumentError(fmt::format("the reference is mesh {}, but there are {}", *mesh, count));
        }
    }
    BatchSchedule(workers, count, options, ledger, monitor).run();
}

} // namespace clbuf::mesh
