#pragma once

#include "record_file.hpp"

#include <clbuf/mesh/write.hpp>

namespace clbuf::mesh::detail {

/// What to write. It has been checked against what the format can hold.
struct Contents {
    std::span<const Point> vertices;
    std::span<const Triangle> triangles;
    const WriteOptions& options;
};

WriteLosses write_ply(RecordFile& file, const Contents& contents);
WriteLosses write_obj(RecordFile& file, const Contents& contents);
WriteLosses write_stl(RecordFile& file, const Contents& contents);
WriteLosses write_csv(RecordFile& file, const Contents& contents);
WriteLosses write_xyz(RecordFile& file, const Contents& contents);
WriteLosses write_pts(RecordFile& file, const Contents& contents);

} // namespace clbuf::mesh::detail
