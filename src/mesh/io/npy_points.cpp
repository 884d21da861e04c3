// A NumPy array of floats whose last axis holds x, y and z, as `clbuf run --out` saves a buffer of points.

#include "binary_points.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

/// The header, which is a Python dictionary, from the value of `key` on.
std::string_view npy_value(std::string_view header, std::string_view key) {
    const std::size_t start = header.find_first_not_of("'\": ", std::min(header.find(key), header.size()) + key.size());
    if (start == std::string_view::npos) {
        throw FormatError(fmt::format("the header has no '{}'", key));
    }
    return header.substr(start);
}

/// The number of points, and of values for each.
std::pair<std::size_t, std::size_t> npy_rows_and_columns(std::string_view shape, bool is_fortran) {
    shape = shape.substr(0, shape.find(')') + 1);
    std::string numbers(shape);
    std::ranges::replace_if(
        numbers, [](char c) { return c == '(' || c == ')' || c == ',' || c == 'L'; }, ' ');
    std::size_t rows = 1;
    std::size_t columns = 1;
    std::size_t axes = 0;
    for (Scanner text(numbers); text.more(); ++axes) {
        // A product that is too large for any file need not be exact.
        constexpr std::size_t most = 0xffffffff;
        rows = std::min(rows, most) * std::min(std::exchange(columns, text.count()), most);
    }
    if (axes < 2 || (is_fortran && axes > 2) || (columns != 3 && columns != 4)) {
        throw FormatError(
            fmt::format("the array's shape is {}, and points need (N, 3): save a.reshape(-1, 3)", quote(shape)));
    }
    return {rows, columns};
}

} // namespace

MeshFile parse_npy_points(FileBytes& file) {
    std::string buffer;
    const std::string_view head = file.part(0, 10'000, buffer);
    if (!head.starts_with("\x93NUMPY") || head.size() < 12 || head[6] < 1 || head[6] > 3) {
        throw FormatError("offset 0: this is no .npy file of version 1, 2 or 3");
    }
    const std::size_t start = head[6] == 1 ? std::size_t{10} + load<std::uint16_t, std::endian::little>(&head[8])
                                           : std::size_t{12} + load<std::uint32_t, std::endian::little>(&head[8]);
    const std::string_view header = head.substr(0, start);
    const std::string_view type = npy_value(header, "descr").substr(0, 3);
    if (type != "<f4" && type != "<f8") {
        throw FormatError("points need an array of little-endian float32 or float64: save a.astype(float)");
    }
    const bool is_fortran = npy_value(header, "fortran_order").starts_with("True");
    const auto [rows, columns] = npy_rows_and_columns(npy_value(header, "shape"), is_fortran);

    const PlyType scalar = type == "<f4" ? PlyType::float32 : PlyType::float64;
    check_record_bytes(file, start, file.size(), rows, columns * size_of(scalar));
    StoredPoints points{.count = rows, .record_size = is_fortran ? 0 : columns * size_of(scalar)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        points.axes[axis] = {scalar, start + axis * size_of(scalar) * (is_fortran ? rows : 1)};
    }
    MeshFile npy{read_stored_points(file, points)};
    pass_over(npy, "column 4", columns == 4);
    return npy;
}

} // namespace clbuf::mesh::detail
