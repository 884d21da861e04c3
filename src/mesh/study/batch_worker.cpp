#include <clbuf/mesh/batch_work.hpp>

#include "../analysis/figures.hpp"
#include "../analysis/pieces.hpp"
#include "band.hpp"
#include "lanes.hpp"
#include "mesh_shelf.hpp"

#include <algorithm>

namespace clbuf::mesh {
namespace {

/// Most pairs are measured a band of rows at a time. A pair goes alone if its maxima are wanted or the band does not
/// fit the device, and in pieces if the pair does not fit either.
class DeviceWorker final : public BatchWorker {
public:
    DeviceWorker(const Context& context, MeshLoader load, const BatchOptions& options)
        : load_(std::move(load)), options_(options), lanes_(detail::lane_count(options.loading_threads)),
          shelf_(context, load_, lanes_) {}

    Capacity capacity() const override {
        // Four million points fill any device. Each takes 29 bytes in its band, and about 100 more in each lane.
        return {lanes_, std::min<std::size_t>(1 << 22, shelf_.context().memory_budget() / 256)};
    }

    BatchAnswer<BatchMember> admit(std::size_t mesh, const std::optional<PlacedMesh>& anchor,
                                   const std::optional<BatchMember>& earlier, const std::stop_token& stop) override {
        BatchAnswer<BatchMember> answer{{std::nullopt}};
        attempt(mesh, answer, [&](bool is_alone) {
            try {
                answer.values[0] = admit_on_device(mesh, anchor, earlier, stop);
            } catch (const OutOfMemory&) {
                if (!is_alone || anchor) {
                    throw;
                }
                // It has a band to itself, and will be measured in pieces.
                const Mesh loaded = load_(mesh);
                answer.values[0] = {{mesh, detail::digest_of(loaded)}, capacity().points, bounds(loaded)};
            }
        });
        return answer;
    }

    BatchAnswer<BatchEntry> measure(std::span<const PlacedMesh> rows, const PlacedMesh& column,
                                    const std::stop_token& stop) override {
        BatchAnswer<BatchEntry> answer{Entries(rows.size())};
        attempt(column.number, answer, [&](bool is_alone) {
            try {
                measure_whole(rows, column, is_alone, answer, stop);
            } catch (const OutOfMemory&) {
                if (!is_alone) {
                    throw;
                }
                shelf_.clear();
                measure_in_pieces(rows, column, answer, stop);
            }
        });
        return answer;
    }

private:
    using Entries = std::vector<std::optional<BatchEntry>>;

    /// A band, which the first thread that needs it fills.
    struct SharedBand {
        std::vector<std::size_t> numbers;
        std::mutex filling;
        std::optional<detail::Band> band;
        std::vector<BatchFailure> failures;
    };

    template <class Value>
    void attempt(std::size_t mesh, BatchAnswer<Value>& answer, const std::function<void(bool is_alone)>& step) {
        if (const auto reason = detail::failure_of([&] { shelf_.with_room(step, [&] { drop_band(); }); })) {
            answer.failures.push_back({mesh, *reason});
        }
    }

    BatchMember admit_on_device(std::size_t number, const std::optional<PlacedMesh>& anchor,
                                const std::optional<BatchMember>& earlier, const std::stop_token& stop) {
        const auto [mesh, digest] = shelf_.get(number);
        const Transform uncentre{.translation = mesh.origin()};
        BatchMember member{{number, digest},
                           detail::Band::points_of(mesh.positions().count(), !mesh.triangles().empty(), options_),
                           {uncentre(mesh.core_bounds().min), uncentre(mesh.core_bounds().max)}};
        if (anchor) {
            const bool is_known = earlier && earlier->alignment && earlier->mesh.digest == digest &&
                                  earlier->anchor_digest == anchor->digest;
            member.alignment = is_known ? *earlier->alignment
                                        : align(mesh, anchor_mesh(*anchor), options_.align.value(), {.stop = stop});
            member.mesh.pose = member.alignment->transform;
            member.anchor_digest = anchor->digest;
        }
        return member;
    }

    DeviceMesh anchor_mesh(const PlacedMesh& anchor) {
        try {
            return shelf_.get(anchor, true);
        } catch (const ArgumentError& error) {
            throw ArgumentError(std::string("the mesh to align to is lost: ") + error.what());
        }
    }

    /// Runs a step on one row, whose failure costs only that row. Running out of memory is left to the caller.
    static void on_row(const PlacedMesh& row, std::vector<BatchFailure>& failures, const std::function<void()>& step) {
        try {
            step();
        } catch (const ArgumentError& error) {
            failures.push_back({row.number, error.what()});
        }
    }

    std::shared_ptr<const SharedBand> band_of(std::span<const PlacedMesh> rows, const std::stop_token& stop) {
        std::unique_lock lock(band_mutex_);
        if (!band_ || !std::ranges::equal(band_->numbers, rows, {}, {}, &PlacedMesh::number)) {
            band_ = std::make_shared<SharedBand>();
            std::ranges::transform(rows, std::back_inserter(band_->numbers), &PlacedMesh::number);
        }
        const std::shared_ptr<SharedBand> shared = band_;
        lock.unlock();

        const std::scoped_lock filling(shared->filling);
        if (!shared->band) {
            detail::Band band(shelf_.context(), options_);
            shared->failures.clear();
            for (std::size_t row = 0; row < rows.size(); ++row) {
                Monitor{.stop = stop}.report(0);
                on_row(rows[row], shared->failures, [&] { band.add(row, rows[row], shelf_.get(rows[row])); });
            }
            shared->band = std::move(band);
        }
        return shared;
    }

    void drop_band() {
        const std::scoped_lock lock(band_mutex_);
        band_.reset();
    }

    void measure_whole(std::span<const PlacedMesh> rows, const PlacedMesh& column, bool is_alone,
                       BatchAnswer<BatchEntry>& answer, const std::stop_token& stop) {
        const DeviceMesh target = shelf_.get(column, column.number == options_.reference);
        try {
            if (!options_.finds_maxima) {
                const std::shared_ptr<const SharedBand> shared = band_of(rows, stop);
                shared->band->measure(column, target, answer.values, stop);
                answer.failures = shared->failures;
                return;
            }
        } catch (const OutOfMemory&) {
            if (!is_alone) {
                throw;
            }
            drop_band();
        }
        measure_each(rows, column, answer, [&](const PlacedMesh& row) {
            if (is_alone) {
                shelf_.clear();
            }
            return detail::measure_direction(row.number == column.number ? target : shelf_.get(row),
                                             detail::relative_pose(row, column), target, {}, {.stop = stop});
        });
    }

    void measure_in_pieces(std::span<const PlacedMesh> rows, const PlacedMesh& column, BatchAnswer<BatchEntry>& answer,
                           const std::stop_token& stop) {
        const auto load_again = [&](const PlacedMesh& placed) {
            Mesh mesh = load_(placed.number);
            detail::check_unchanged(placed, detail::digest_of(mesh));
            return mesh;
        };
        const Mesh target = load_again(column);
        measure_each(rows, column, answer, [&](const PlacedMesh& row) {
            return detail::measure_in_pieces(shelf_.context(), load_again(row), detail::relative_pose(row, column),
                                             target, {}, {.stop = stop});
        });
    }

    /// Fills in the entries that are still missing, pair by pair.
    void measure_each(std::span<const PlacedMesh> rows, const PlacedMesh& column, BatchAnswer<BatchEntry>& answer,
                      const std::function<detail::Measurements(const PlacedMesh&)>& measure_row) const {
        const auto figures = [&](const Statistics& statistics) {
            return detail::batch_figures(statistics, column.pose.scale, options_);
        };
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (!answer.values[row]) {
                on_row(rows[row], answer.failures, [&] {
                    const Deviation deviation = detail::summarise(measure_row(rows[row]));
                    const SurfaceDeviation surface = deviation.surface.value_or(SurfaceDeviation{});
                    answer.values[row] = {figures(deviation.all), figures(deviation.overlap), figures(surface.all),
                                          figures(surface.overlap)};
                });
            }
        }
    }

    MeshLoader load_;
    BatchOptions options_;
    unsigned lanes_;
    detail::MeshShelf shelf_;
    std::mutex band_mutex_;
    /// The band that was asked for last.
    std::shared_ptr<SharedBand> band_;
};

} // namespace

std::unique_ptr<BatchWorker> make_batch_worker(const Context& context, MeshLoader load, const BatchOptions& options) {
    return std::make_unique<DeviceWorker>(context, std::move(load), options);
}

} // namespace clbuf::mesh
