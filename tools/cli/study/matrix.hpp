#pragma once

#include "batch.hpp"
#include "journal.hpp"

namespace clbuf::cli {

/// A batch's results: one figure for each pair. Files are numbered as in BatchJob::files.
class Matrix final : public mesh::BatchLedger {
public:
    /// Takes what it can from the journal, and adds the rest to it.
    Matrix(const BatchJob& job, Journal& journal);

    const BatchJob& job() const noexcept { return job_; }
    std::vector<std::size_t> rows() const;
    std::vector<std::size_t> columns() const;
    /// Such as "mean of overlap".
    std::string figure_name() const;

    /// NaN for an empty cell.
    double cell(std::size_t row, std::size_t column) const;
    /// The rows from the nearest to the farthest in the first column, and then those with an empty cell.
    std::vector<std::size_t> rows_by_distance() const;

    /// Nothing for a file that could not be loaded.
    const std::optional<mesh::BatchMember>& member(std::size_t file) const { return members_[file]; }
    /// Whether it was loaded and, if that was asked for, aligned.
    bool is_placed(std::size_t file) const;
    const std::string& error(std::size_t file) const { return errors_[file]; }
    /// How many directed pairs have a result, and how many of those came from the journal.
    std::size_t measured() const noexcept { return measured_; }
    std::size_t resumed() const noexcept { return resumed_; }

    std::optional<mesh::BatchMember> earlier(std::size_t file) override { return journal_.member(job_.files[file]); }
    bool needs(std::size_t from, std::size_t to) override;
    void enter(const mesh::BatchMember& member) override;
    void enter(const mesh::BatchFailure& failure) override { errors_[failure.mesh] = failure.reason; }
    void enter(std::span<const mesh::PlacedMesh> rows, const mesh::PlacedMesh& column,
               std::span<const std::optional<mesh::BatchEntry>> entries) override;

private:
    /// Where a direction is kept, if the output shows it.
    std::optional<std::size_t> place_of(std::size_t from, std::size_t to) const;

    const BatchJob& job_;
    Journal& journal_;
    std::vector<std::optional<mesh::BatchMember>> members_;
    std::vector<std::uint64_t> keys_;
    std::vector<std::string> errors_;
    std::vector<double> values_;
    std::size_t measured_ = 0;
    std::size_t resumed_ = 0;
};

} // namespace clbuf::cli
