#include "matrix_picture.hpp"

#include "../compare/legend.hpp"
#include "similar_order.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace clbuf::cli {
namespace {

/// A pair with no result counts as farther than any other.
std::vector<std::size_t> rows_by_similarity(const Matrix& matrix) {
    const std::size_t count = matrix.rows().size();
    double farthest = 0;
    for (std::size_t cell = 0; cell < count * count; ++cell) {
        farthest = std::fmax(farthest, matrix.cell(cell / count, cell % count));
    }
    return similar_order(count, [&](std::size_t a, std::size_t b) {
        return std::fmin(std::fmax(matrix.cell(a, b), matrix.cell(b, a)), 2 * farthest + 1);
    });
}

/// The length of the folders that all the names start with.
std::size_t shared_folder_length(std::span<const std::string> files) {
    std::string_view shared = files.front();
    for (const std::string& file : files) {
        shared = shared.substr(0, std::ranges::mismatch(shared, file).in1 - shared.begin());
    }
    return shared.find_last_of("/\\") + 1;
}

/// Equal steps along one side of the grid.
struct GridAxis {
    int start;
    int length;
    std::span<const std::size_t> files;

    int edge(std::size_t i) const { return start + static_cast<int>(i * length / files.size()); }
    double middle(std::size_t i) const { return 0.5 * (edge(i) + edge(i + 1)); }
    /// The size of text that fits a step.
    double text_size() const { return std::min(length / (44.0 * static_cast<double>(files.size())), 1.0); }
};

} // namespace

std::string matrix_png(const Matrix& matrix) {
    const BatchJob& job = matrix.job();
    const bool is_square = !job.request.against;
    const std::vector<std::size_t> rows = is_square ? rows_by_similarity(matrix) : matrix.rows_by_distance();
    const std::vector<std::size_t> columns = is_square ? rows : matrix.columns();
    std::vector<float> values;
    for (const std::size_t row : rows) {
        for (const std::size_t column : columns) {
            values.push_back(static_cast<float>(matrix.cell(row, column)));
        }
    }
    const Shown shown{values};
    const ColourMap colours(shown, {});

    const int side = static_cast<int>(std::clamp<std::size_t>(44 * rows.size(), 900, 3000));
    const bool has_names = GridAxis{0, side, rows}.text_size() >= 0.45;
    const int name_room = has_names ? 420 : 40;
    const GridAxis down{130, side, rows};
    const GridAxis across{name_room, is_square ? side : 400, columns};
    const int right = across.edge(columns.size());
    const int bottom = down.edge(rows.size());
    Canvas canvas(right + 20 + legend_width, bottom + (is_square ? name_room : 40));

    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t row = i / columns.size();
        const std::size_t column = i % columns.size();
        canvas.fill(across.edge(column), down.edge(row), across.edge(column + 1), down.edge(row + 1),
                    colours.of(shown, i));
    }
    const std::size_t folder_length = shared_folder_length(job.request.files);
    for (std::size_t i = 0; i < rows.size() && has_names; ++i) {
        const std::string name = job.files[rows[i]].substr(folder_length);
        TextStyle style{.size = down.text_size(), .anchor = 1, .widest = name_room - 40.0};
        canvas.text(across.start - 16, down.middle(i), name, style);
        if (is_square) {
            style.runs_up = true;
            canvas.text(across.middle(i), bottom + 16, name, style);
        }
    }
    const std::string title = is_square ? fmt::format("{} scans, from each row to each column", rows.size())
                                        : fmt::format("{} scans against {}", rows.size(), job.files[columns.front()]);
    canvas.text(40, 60, title, {.size = 1.2, .widest = right + legend_width - 60.0});
    draw_legend(canvas, right + 20, down.start - 40, 940, colours, {matrix.figure_name(), shown, shown, "no value"});
    return canvas.to_png();
}

} // namespace clbuf::cli
