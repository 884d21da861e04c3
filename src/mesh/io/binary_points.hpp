#pragma once

// Points whose coordinates lie at fixed steps in a binary file, little-endian, as in PCD, LAS and NumPy's files.

#include "formats.hpp"
#include "ply_header.hpp"

namespace clbuf::mesh::detail {

/// Where one coordinate of every point is stored.
struct StoredAxis {
    PlyType type = PlyType::float32;
    /// That of the first point.
    std::size_t offset = 0;
    double scale = 1;
    double shift = 0;
};

struct StoredPoints {
    std::size_t count = 0;
    /// The bytes from one point to the next. With 0, each coordinate is an array of its own.
    std::size_t record_size = 0;
    std::array<StoredAxis, 3> axes;
    /// A point is missing if the byte at this distance after its x has a bit of this mask.
    std::size_t flag_distance = 0;
    std::uint8_t missing_mask = 0;
};

/// Fails unless the bytes from `begin` to `end` are `count` records and nothing more but padding.
void check_record_bytes(const FileBytes& file, std::size_t begin, std::size_t end, std::size_t count,
                        std::size_t record_size);

/// Reads points that the file has been found to hold.
Mesh read_stored_points(const FileBytes& file, const StoredPoints& points);

} // namespace clbuf::mesh::detail
