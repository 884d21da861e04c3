// LAS 1.0 to 1.4, by the ASPRS specification. Every kind of point record starts with x, y and z as 32-bit integers.

#include "binary_points.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

/// The public header block. Each version adds fields to the end of the one before.
class LasHeader {
public:
    explicit LasHeader(const FileBytes& file) {
        std::string buffer;
        bytes_ = file.part(0, 375, buffer);
        if (!bytes_.starts_with("LASF")) {
            throw FormatError("offset 0: expected 'LASF', but found " + quote(bytes_.substr(0, 4)));
        }
        if (const unsigned major = at<std::uint8_t>(24); major != 1 || minor() > 4) {
            throw FormatError(fmt::format("offset 24: the version is {}.{}, and 1.0 to 1.4 are read", major, minor()));
        }
    }

    unsigned minor() const { return at<std::uint8_t>(25); }
    std::size_t size() const { return minor() < 3 ? 227 : minor() == 3 ? 235 : 375; }
    std::size_t points_begin() const { return at<std::uint32_t>(96); }
    unsigned point_format() const { return at<std::uint8_t>(104); }
    std::size_t record_size() const { return at<std::uint16_t>(105); }
    double scale(std::size_t axis) const { return at<double>(131 + 8 * axis); }
    double shift(std::size_t axis) const { return at<double>(155 + 8 * axis); }

    std::size_t point_count() const {
        const std::size_t legacy = at<std::uint32_t>(107);
        return legacy == 0 && minor() == 4 ? at<std::uint64_t>(247) : legacy;
    }

    /// Waveforms and extended records may follow the points.
    std::size_t points_end(std::size_t file_size) const {
        const bool has_waveforms = minor() >= 3 && (at<std::uint16_t>(6) & 2) != 0 && at<std::uint64_t>(227) != 0;
        const bool has_records = minor() == 4 && at<std::uint32_t>(243) != 0;
        return std::min<std::uint64_t>({file_size, has_waveforms ? at<std::uint64_t>(227) : file_size,
                                        has_records ? at<std::uint64_t>(235) : file_size});
    }

    bool has_variable_records() const {
        return at<std::uint32_t>(100) != 0 || (minor() == 4 && at<std::uint32_t>(243) != 0);
    }

private:
    template <class T>
    T at(std::size_t offset) const {
        if (offset + sizeof(T) > bytes_.size()) {
            throw FormatError(fmt::format("offset {}: the file is truncated within its header", bytes_.size()));
        }
        return load<T, std::endian::little>(&bytes_[offset]);
    }

    std::string bytes_;
};

struct LasPointFormat {
    std::size_t least_size;
    bool has_times;
    bool has_colours;
};

constexpr LasPointFormat las_point_formats[] = {
    {20, false, false}, {28, true, false}, {26, false, true}, {34, true, true},  {57, true, false}, {63, true, true},
    {30, true, false},  {36, true, true},  {38, true, true},  {59, true, false}, {67, true, true}};

const LasPointFormat& checked_point_format(const LasHeader& header) {
    // A compressor sets one of the two highest bits.
    if (header.point_format() >= 64) {
        refuse_laz();
    }
    if (header.point_format() >= std::size(las_point_formats)) {
        throw FormatError(fmt::format("offset 104: the point format {} is not one of 0 to 10", header.point_format()));
    }
    const LasPointFormat& format = las_point_formats[header.point_format()];
    if (header.record_size() < format.least_size) {
        throw FormatError(fmt::format("offset 105: a point of format {} needs {} bytes, but has {}",
                                      header.point_format(), format.least_size, header.record_size()));
    }
    return format;
}

} // namespace

void refuse_laz() {
    throw FormatError("the points are compressed (LAZ): unpack them first, with 'laszip -i FILE.laz -o FILE.las' or "
                      "'pdal translate FILE.laz FILE.las'");
}

MeshFile parse_las(FileBytes& file) {
    const LasHeader header(file);
    const LasPointFormat& format = checked_point_format(header);
    if (header.points_begin() < header.size()) {
        throw FormatError(fmt::format("offset 96: the points start at {}, within the header", header.points_begin()));
    }
    StoredPoints points{.count = header.point_count(), .record_size = header.record_size()};
    check_record_bytes(file, header.points_begin(), header.points_end(file.size()), points.count, points.record_size);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!std::isnormal(header.scale(axis)) || !std::isfinite(header.shift(axis))) {
            throw FormatError(fmt::format("offset {}: {} has the scale {} and the offset {}", 131 + 8 * axis,
                                          "xyz"[axis], header.scale(axis), header.shift(axis)));
        }
        points.axes[axis] = {PlyType::int32, header.points_begin() + 4 * axis, header.scale(axis), header.shift(axis)};
    }
    // Since 1.1 a point can be withheld, which the specification equates with deleted.
    points.flag_distance = 15;
    points.missing_mask = header.minor() == 0 ? 0 : header.point_format() < 6 ? 0x80 : 0x04;

    MeshFile las{read_stored_points(file, points), {"intensities", "returns", "classes"}};
    pass_over(las, "times", format.has_times);
    pass_over(las, "colours", format.has_colours);
    pass_over(las, "extra bytes", points.record_size > format.least_size);
    pass_over(las, "records such as the coordinate system", header.has_variable_records());
    return las;
}

} // namespace clbuf::mesh::detail
