#include <clbuf/mesh/batch_work.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace clbuf::mesh {
namespace {

/// Keeps everything.
struct ResultLedger final : BatchLedger {
    void enter(const BatchMember& member) override { result.alignments[member.mesh.number] = member.alignment; }

    void enter(const BatchFailure& failure) override { result.errors[failure.mesh] = failure.reason; }

    void enter(std::span<const PlacedMesh> rows, const PlacedMesh& column,
               std::span<const std::optional<BatchEntry>> entries) override {
        const bool from_all = result.reference.value_or(column.number) == column.number;
        std::vector<std::optional<BatchEntry>>& kept = result.columns[column.number];
        kept.resize(from_all ? result.columns.size() : 1);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            kept[from_all ? rows[row].number : 0] = entries[row];
        }
    }

    BatchResult result;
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
    std::vector<std::unique_ptr<BatchWorker>> workers;
    for (const Context& context : contexts) {
        workers.push_back(make_batch_worker(context, MeshLoader(std::cref(load)), options));
    }
    ResultLedger ledger;
    ledger.result.errors.resize(count);
    ledger.result.columns.resize(count);
    ledger.result.reference = options.reference;
    ledger.result.alignments.resize(count);
    run_batch(workers, count, options, ledger, monitor);
    return std::move(ledger.result);
}

} // namespace clbuf::mesh
