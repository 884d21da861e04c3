#include "matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace clbuf::cli {
namespace {

constexpr double empty_cell = std::numeric_limits<double>::quiet_NaN();

double figure_of(const mesh::BatchEntry& entry, const BatchRequest& request) {
    // A point cloud has only its vertices.
    const bool by_area = request.by == "area" && entry.surface.count > 0;
    const mesh::BatchFigures& figures = request.overlap_only ? (by_area ? entry.surface_overlap : entry.overlap)
                                                             : (by_area ? entry.surface : entry.all);
    const std::pair<std::string_view, double> named[] = {{"mean", figures.mean},     {"rms", figures.rms},
                                                         {"median", figures.median}, {"p95", figures.p95},
                                                         {"max", figures.max},       {"hausdorff", figures.max}};
    const auto* found = std::ranges::find_if(named, [&](const auto& pair) { return pair.first == request.measure; });
    return figures.count > 0 ? found->second : empty_cell;
}

} // namespace

Matrix::Matrix(const BatchJob& job, Journal& journal)
    : job_(job), journal_(journal), members_(job.files.size()), keys_(job.files.size()), errors_(job.files.size()),
      values_(job.request.files.size() * (job.request.against ? 2 : job.request.files.size()), empty_cell) {}

std::vector<std::size_t> Matrix::rows() const {
    std::vector<std::size_t> numbers(job_.request.files.size());
    std::iota(numbers.begin(), numbers.end(), std::size_t{0});
    return numbers;
}

std::vector<std::size_t> Matrix::columns() const {
    return job_.options.reference ? std::vector{*job_.options.reference} : rows();
}

std::string Matrix::figure_name() const {
    return job_.request.measure + (job_.request.overlap_only ? " of overlap" : "");
}

std::optional<std::size_t> Matrix::place_of(std::size_t from, std::size_t to) const {
    const std::size_t count = job_.request.files.size();
    if (!job_.request.against) {
        return from < count && to < count ? std::optional(from * count + to) : std::nullopt;
    }
    if (from < count && to == count) {
        return from;
    }
    return from == count && to < count ? std::optional(count + to) : std::nullopt;
}

double Matrix::cell(std::size_t row, std::size_t column) const {
    const double there = values_[place_of(row, column).value()];
    if (job_.request.measure != "hausdorff") {
        return there;
    }
    // One direction alone is no Hausdorff distance, unless the other has no overlap to measure.
    const bool has_failed = !errors_[row].empty() || !errors_[column].empty();
    return has_failed ? empty_cell : std::fmax(there, values_[place_of(column, row).value()]);
}

std::vector<std::size_t> Matrix::rows_by_distance() const {
    std::vector<std::size_t> order = rows();
    std::ranges::stable_sort(order, {}, [this, column = columns().front()](std::size_t row) {
        return std::fmin(cell(row, column), std::numeric_limits<double>::infinity());
    });
    return order;
}

bool Matrix::is_placed(std::size_t file) const {
    const std::optional<mesh::BatchMember>& member = members_[file];
    return member && (!member->alignment || member->alignment->converged());
}

bool Matrix::needs(std::size_t from, std::size_t to) {
    const std::optional<std::size_t> place = place_of(from, to);
    const std::optional<double> known = journal_.cell(keys_[from], keys_[to]);
    if (place && known) {
        values_[*place] = *known;
        ++measured_;
        ++resumed_;
    }
    return place && !known;
}

void Matrix::enter(const mesh::BatchMember& member) {
    members_[member.mesh.number] = member;
    keys_[member.mesh.number] = Journal::key_of(member.mesh);
    if (member.alignment) {
        journal_.add(job_.files[member.mesh.number], member);
    }
}

void Matrix::enter(std::span<const mesh::PlacedMesh> rows, const mesh::PlacedMesh& column,
                   std::span<const std::optional<mesh::BatchEntry>> entries) {
    std::vector<Journal::Cell> cells;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (const std::optional<mesh::BatchEntry>& entry = entries[i]) {
            cells.push_back({keys_[rows[i].number], figure_of(*entry, job_.request)});
            values_[place_of(rows[i].number, column.number).value()] = cells.back().value;
        }
    }
    measured_ += cells.size();
    journal_.add(keys_[column.number], cells);
}

} // namespace clbuf::cli
