#include <clbuf/mesh/transform.hpp>

#include "encoding.hpp"
#include "formats.hpp"
#include "scanner.hpp"

#include <clbuf/replace_file.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {

namespace {

using MatrixRows = std::array<std::array<double, 4>, 4>;

/// Blanks out what spreadsheets and NumPy's printing put between the numbers.
std::string without_separators(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return c == ';' || c == '"' || c == '[' || c == ']'; }, ' ');
    // If the first row is four words as it stands, its commas are decimal ones. No matrix has thousands separators.
    detail::Scanner row(text);
    row.more();
    const std::array words{row.word(), row.word(), row.word(), row.word()};
    const bool has_decimal_commas = std::ranges::none_of(
        words, [](std::string_view word) { return word.empty() || word.starts_with(',') || word.ends_with(','); });
    std::ranges::replace(text, ',', has_decimal_commas ? '.' : ' ');
    return text;
}

MatrixRows parse_matrix(detail::Scanner text) {
    MatrixRows matrix{};
    for (auto& row : matrix) {
        if (!text.more()) {
            text.fail(
                fmt::format("a matrix has four rows of four numbers, but this has {} rows", &row - matrix.data()));
        }
        std::ranges::generate(row, [&] { return text.real(); });
        if (text.more_on_line()) {
            text.fail("a matrix has four rows of four numbers, but this row has more");
        }
    }
    if (text.more()) {
        text.fail("a matrix has four rows of four numbers, but more follows");
    }
    return matrix;
}

} // namespace

Transform read_transform(const std::filesystem::path& path) {
    return detail::naming_errors(path, [&] {
        detail::FileBytes file = detail::FileBytes::open(path);
        if (file.size() > std::size_t{1} << 20) {
            throw detail::FormatError("the file is too large to be four rows of four numbers");
        }
        std::string buffer;
        const std::string text = without_separators(std::string(marked_text(file, buffer).value_or(file.whole())));
        try {
            return to_transform(parse_matrix(detail::Scanner(text)));
        } catch (const ArgumentError& error) {
            throw detail::FormatError(error.what());
        }
    });
}

void write_transform(const std::filesystem::path& path, const Transform& transform) {
    const MatrixRows matrix = transform.matrix();
    // What could not be read back is not written.
    to_transform(matrix);
    std::string text;
    for (const auto& [x, y, z, shift] : matrix) {
        // Adding zero turns -0 into 0.
        text += fmt::format("{} {} {} {}\n", x + 0.0, y + 0.0, z + 0.0, shift + 0.0);
    }
    replace_file(path, text);
}

} // namespace clbuf::mesh
