#include "binary_points.hpp"

#include "mesh_builder.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

template <class Stored>
void load_axis_as(const char* bytes, std::size_t step, const StoredAxis& stored, std::size_t axis,
                  std::span<Point> points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto value = static_cast<double>(load<Stored, std::endian::little>(bytes + i * step));
        points[i][axis] = value * stored.scale + stored.shift;
    }
}

using LoadAxis = void (*)(const char*, std::size_t, const StoredAxis&, std::size_t, std::span<Point>);

/// In the order of PlyType. No format that comes here has float16.
constexpr LoadAxis axis_loaders[] = {
    load_axis_as<std::int8_t>,   load_axis_as<std::uint8_t>,  load_axis_as<std::int16_t>,
    load_axis_as<std::uint16_t>, load_axis_as<std::int32_t>,  load_axis_as<std::uint32_t>,
    load_axis_as<std::int64_t>,  load_axis_as<std::uint64_t>, nullptr,
    load_axis_as<float>,         load_axis_as<double>};

std::vector<Point> read_stored_chunk(const FileBytes& file, const StoredPoints& stored, Records records) {
    std::vector<Point> points(records.size());
    std::string buffer;
    std::string_view bytes;
    const std::size_t first = std::ranges::min(stored.axes, {}, &StoredAxis::offset).offset;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const StoredAxis& own = stored.axes[axis];
        const bool is_alone = stored.record_size == 0;
        const std::size_t step = is_alone ? size_of(own.type) : stored.record_size;
        const std::size_t start = is_alone ? own.offset : first;
        if (is_alone || axis == 0) {
            bytes = file.part(start + records.begin * step, records.size() * step, buffer);
        }
        axis_loaders[static_cast<std::size_t>(own.type)](&bytes[own.offset - start], step, own, axis, points);
    }
    for (std::size_t i = 0; stored.missing_mask != 0 && i < points.size(); ++i) {
        if ((bytes[i * stored.record_size + stored.flag_distance] & stored.missing_mask) != 0) {
            points[i][0] = std::nan("");
        }
    }
    return points;
}

} // namespace

void check_record_bytes(const FileBytes& file, std::size_t begin, std::size_t end, std::size_t count,
                        std::size_t record_size) {
    if (begin > end || count > (end - begin) / record_size) {
        throw FormatError(fmt::format("offset {}: the header declares {} points of {} bytes, but only {} bytes follow: "
                                      "the file is truncated",
                                      begin, count, record_size, end - std::min(begin, end)));
    }
    const std::size_t rest = begin + count * record_size;
    std::string buffer;
    for (std::size_t at = rest; at < end; at += file_chunk_size) {
        if (!is_padding(file.part(at, std::min(end - at, file_chunk_size), buffer))) {
            throw FormatError(fmt::format("offset {}: the file holds {} bytes more than the {} points that its header "
                                          "declares",
                                          rest, end - rest, count));
        }
    }
}

Mesh read_stored_points(const FileBytes& file, const StoredPoints& points) {
    MeshBuilder mesh(points.count, {});
    const std::size_t grain = file_chunk_size / 4 / std::max(points.record_size, sizeof(Point)) + 1;
    parallel_for(points.count, grain, [&](std::size_t begin, std::size_t end) {
        for (const Point& point : read_stored_chunk(file, points, {begin, end})) {
            mesh.set_vertex(begin++, point);
        }
    });
    return std::move(mesh).finish();
}

} // namespace clbuf::mesh::detail
