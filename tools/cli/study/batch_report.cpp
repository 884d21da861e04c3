#include "batch_report.hpp"

#include "../messages.hpp"
#include "scan_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace clbuf::cli {
namespace {

/// A spreadsheet would compute a name such as =1+1.obj, even in quotes. With ./ it is text, and still the same file.
std::string name_field(const std::string& name) {
    const bool is_plain = name.find_first_of("=+-@ \t\r\n") != 0;
    std::string field = is_plain ? "\"" : "\"./";
    for (const char character : name) {
        field.append(character == '"' ? 2 : 1, character);
    }
    return field + '"';
}

std::optional<mesh::Alignment> alignment_of(const Matrix& matrix, std::size_t file) {
    const std::optional<mesh::BatchMember>& member = matrix.member(file);
    return member ? member->alignment : std::nullopt;
}

/// Whether the smaller box's centre is clearly outside the larger box. That of a piece of a whole is not.
bool lie_apart(const mesh::Bounds& first, const mesh::Bounds& second) {
    const bool is_first_larger = first.diagonal() > second.diagonal();
    const mesh::Bounds& larger = is_first_larger ? first : second;
    const mesh::Point centre = (is_first_larger ? second : first).centre();
    const double margin = 0.05 * larger.diagonal();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (centre[axis] < larger.min[axis] - margin || centre[axis] > larger.max[axis] + margin) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string matrix_csv(const Matrix& matrix) {
    const std::vector<std::string>& files = matrix.job().files;
    const std::vector<std::size_t> columns = matrix.columns();
    std::string text = matrix.figure_name();
    for (const std::size_t column : columns) {
        text.append(",").append(name_field(files[column]));
    }
    for (const std::size_t row : matrix.rows()) {
        text.append("\n").append(name_field(files[row]));
        for (const std::size_t column : columns) {
            const double value = matrix.cell(row, column);
            text += std::isnan(value) ? "," : fmt::format(",{:.6g}", value);
        }
    }
    return text + '\n';
}

bool is_matrix_csv(std::string_view start) {
    const std::string_view corner = start.substr(0, start.find_first_of(",;\n"));
    return std::ranges::any_of(std::array{"mean", "rms", "median", "p95", "max", "hausdorff"},
                               [&](const char* measure) { return corner.find(measure) != std::string_view::npos; });
}

std::string alignment_table(const Matrix& matrix) {
    if (!matrix.job().request.aligns) {
        return "";
    }
    std::string text = alignment_heading();
    for (std::size_t file = 0; file < matrix.job().files.size(); ++file) {
        text += alignment_line(matrix.job().files[file], alignment_of(matrix, file));
    }
    return text;
}

std::string ranking(const Matrix& matrix) {
    const BatchJob& job = matrix.job();
    if (!job.options.reference) {
        return "";
    }
    std::string text = fmt::format("{}From the nearest to {} to the farthest, by {}:\n", job.request.aligns ? "\n" : "",
                                   printable(job.files[*job.options.reference]), matrix.figure_name());
    std::size_t rank = 0;
    for (const std::size_t row : matrix.rows_by_distance()) {
        const double value = matrix.cell(row, *job.options.reference);
        text += std::isnan(value) ? fmt::format("{:>5}{:>14}", "-", "-") : fmt::format("{:>5}{:>14.6g}", ++rank, value);
        text += fmt::format("  {}\n", printable(job.files[row]));
    }
    return text;
}

std::size_t tell_failures(const Matrix& matrix) {
    const BatchJob& job = matrix.job();
    std::size_t model = job.options.align_to.value_or(job.options.reference.value_or(0));
    while (model < job.files.size() && !matrix.is_placed(model)) {
        ++model;
    }
    std::size_t failures = 0;
    for (std::size_t file = 0; file < job.files.size(); ++file) {
        failures += tell_failure(job.files[file], matrix.error(file), alignment_of(matrix, file)) ? 1 : 0;
        // One that has aligned is a piece, whatever its size.
        if (model < job.files.size() && matrix.member(file) && !(job.request.aligns && matrix.is_placed(file))) {
            tell_if_other_units(job.files[file], matrix.member(file)->core.diagonal(), job.files[model],
                                matrix.member(model)->core.diagonal());
        }
    }
    return failures;
}

void tell_if_apart(const Matrix& matrix) {
    const BatchJob& job = matrix.job();
    if (job.request.aligns) {
        return;
    }
    const std::vector<std::size_t> columns = matrix.columns();
    std::size_t pairs = 0;
    std::size_t apart = 0;
    std::string example;
    for (const std::size_t row : matrix.rows()) {
        for (const std::size_t column : columns) {
            const auto& [from, to] = std::tie(matrix.member(row), matrix.member(column));
            if (row < column && from && to) {
                ++pairs;
                if (lie_apart(from->core, to->core) && apart++ == 0) {
                    example = printable(job.files[row] + " and " + job.files[column]);
                }
            }
        }
    }
    if (apart > 0) {
        tell(fmt::format("clbuf: {} of {} pairs lie apart, such as {}. Their cells measure where they lie; to compare "
                         "their shapes, add --align",
                         apart, pairs, example));
    }
}

} // namespace clbuf::cli
