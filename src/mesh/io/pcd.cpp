// The Point Cloud Library's format.

#include "binary_points.hpp"
#include "lzf.hpp"
#include "mesh_builder.hpp"
#include "pcd_header.hpp"
#include "text_header.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

void read_pcd_rows(const PcdHeader& header, RecordChunk<Scanner> chunk, MeshBuilder& mesh) {
    Scanner& text = chunk.source;
    for (std::size_t record = chunk.records.begin; record < chunk.records.end; ++record) {
        Point point{};
        text.more();
        for (const PcdField& field : header.fields) {
            if (field.axis) {
                point[*field.axis] = text.real();
            }
            for (std::size_t value = 0; !field.axis && value < field.count; ++value) {
                if (text.word().empty()) {
                    text.fail_expecting("a value", {});
                }
            }
        }
        if (text.more_on_line()) {
            text.fail("the row has more values than the header declares");
        }
        mesh.set_vertex(record, point);
    }
    text.expect_no_more_data();
}

Mesh read_text_pcd(const PcdHeader& header, const Scanner& text) {
    const std::size_t count = header.point_count;
    if (count > text.remaining() / 6) {
        text.fail(fmt::format("the header declares {} points, but only {} bytes follow: the file is truncated", count,
                              text.remaining()));
    }
    const auto read = [&](const std::vector<RecordChunk<Scanner>>& chunks) {
        MeshBuilder mesh(count, {});
        for_each_chunk(chunks.size(), [&](std::size_t chunk) { read_pcd_rows(header, chunks[chunk], mesh); });
        return mesh;
    };
    return read_chunks_or_whole(cut_rows(text, count), {text, {0, count}}, read).finish();
}

/// The places of the coordinates from `start` on, if each field takes `repeats` times its size before the next.
std::array<StoredAxis, 3> pcd_axes(const PcdHeader& header, std::size_t start, std::size_t repeats) {
    std::array<StoredAxis, 3> axes;
    for (const PcdField& field : header.fields) {
        if (field.axis) {
            axes[*field.axis] = {field.type(), start};
        }
        start += field.size * field.count * repeats;
    }
    return axes;
}

std::size_t pcd_record_size(const PcdHeader& header) {
    std::size_t size = 0;
    for (const PcdField& field : header.fields) {
        size += field.size * field.count;
    }
    return size;
}

/// Two sizes come first, and the unpacked bytes hold one field after another.
Mesh read_compressed_pcd(PcdHeader header, std::string_view data) {
    if (data.size() < 8 || load<std::uint32_t, std::endian::little>(data.data()) > data.size() - 8) {
        throw FormatError("the compressed points end early: the file is truncated");
    }
    const std::size_t packed_size = load<std::uint32_t, std::endian::little>(data.data());
    const std::size_t size = load<std::uint32_t, std::endian::little>(&data[4]);
    const auto fits = [&] {
        return size % pcd_record_size(header) == 0 && size / pcd_record_size(header) == header.point_count;
    };
    // Writers differ in whether they pack the padding.
    if (!fits()) {
        std::erase_if(header.fields, std::mem_fn(&PcdField::is_padding));
    }
    if (!fits() || !is_padding(data.substr(8 + packed_size))) {
        throw FormatError(fmt::format("the compressed data do not match the header's {} points", header.point_count));
    }
    const std::vector<char> bytes = unpack_lzf(data.substr(8, packed_size), size);
    return read_stored_points(FileBytes({bytes.data(), size}),
                              {.count = header.point_count, .axes = pcd_axes(header, 0, header.point_count)});
}

} // namespace

MeshFile parse_pcd(FileBytes& file) {
    std::string buffer;
    const std::string_view head = head_of(file, buffer, read_pcd_header);
    Scanner header_text(head);
    const PcdHeader header = read_pcd_header(header_text);
    const std::size_t start = binary_data_start(head, header_text.offset());

    MeshFile pcd;
    if (header.encoding == PcdEncoding::ascii) {
        Scanner text(file.whole());
        text.skip(header_text.offset());
        pcd.mesh = read_text_pcd(header, text);
    } else if (header.encoding == PcdEncoding::compressed) {
        pcd.mesh = read_compressed_pcd(header, file.whole().substr(start));
    } else {
        const StoredPoints points{header.point_count, pcd_record_size(header), pcd_axes(header, start, 1)};
        check_record_bytes(file, start, file.size(), points.count, points.record_size);
        pcd.mesh = read_stored_points(file, points);
    }
    for (const PcdField& field : header.fields) {
        pass_over(pcd, quote(field.name), !field.axis && !field.is_padding());
    }
    pass_over(pcd, "the grid's width and height", header.has_rows);
    return pcd;
}

} // namespace clbuf::mesh::detail
