#include "chunks.hpp"
#include "mesh_builder.hpp"
#include "ply_sources.hpp"
#include "text_header.hpp"

namespace clbuf::mesh::detail {

namespace {

/// Reads one chunk.
template <class Source>
class PlyReader {
public:
    PlyReader(Source source, MeshBuilder& mesh, FaceList& faces)
        : source_(std::move(source)), mesh_(mesh), faces_(faces) {}

    void read(const PlyHeader& header, Records records) {
        for (const PlyElement& element : header.elements) {
            const Records own = records.within(element.records);
            const bool is_vertex = element.is_vertex();
            for (std::size_t record = own.begin; record < own.end; ++record) {
                const Point point = read_record(element.properties);
                if (is_vertex) {
                    mesh_.set_vertex(record - element.records.begin, point);
                }
            }
        }
        source_.end_chunk();
    }

private:
    /// Returns the coordinates, if the record has any.
    [[gnu::always_inline]] Point read_record(std::span<const PlyProperty> properties) {
        double x = 0;
        double y = 0;
        double z = 0;
        source_.begin_record();
        for (const PlyProperty& property : properties) {
            if (property.length_type) {
                read_list(property, source_.integer(*property.length_type));
            } else if (property.role == PlyRole::none) {
                source_.skip(property.type, 1);
            } else if (const double value = source_.coordinate(property.type); property.role == PlyRole::x) {
                x = value;
            } else if (property.role == PlyRole::y) {
                y = value;
            } else {
                z = value;
            }
        }
        source_.end_record();
        return {x, y, z};
    }

    [[gnu::always_inline]] std::uint32_t read_corner(PlyType type) {
        return checked_index(source_.integer(type), mesh_.vertex_count(), source_);
    }

    [[gnu::always_inline]] void read_list(const PlyProperty& property, std::int64_t length) {
        if (const PlyType type = property.type; property.role == PlyRole::polygon && length == 3) [[likely]] {
            faces_.add_triangle({read_corner(type), read_corner(type), read_corner(type)});
        } else {
            read_any_list(property, length);
        }
    }

    void read_any_list(const PlyProperty& property, std::int64_t declared_length) {
        const auto length = static_cast<std::size_t>(declared_length);
        if (length > source_.remaining()) [[unlikely]] {
            source_.fail(fmt::format("a list of {} values does not fit: the file is truncated", declared_length));
        }
        if (property.role == PlyRole::polygon) {
            corners_.clear();
            while (corners_.size() < length) {
                corners_.push_back(read_corner(property.type));
            }
            faces_.add_polygon(corners_);
        } else if (property.role == PlyRole::strips) {
            read_strips(property.type, length);
        } else {
            source_.skip(property.type, length);
        }
    }

    // -1 starts a new strip. A repeated index turns a corner, and makes no triangle.
    void read_strips(PlyType type, std::size_t length) {
        Triangle last{};
        for (std::size_t in_strip = 0; length > 0; --length) {
            const std::int64_t index = source_.integer(type);
            if (index == -1 || index == 0xffffffff) {
                in_strip = 0;
                continue;
            }
            last = {last[1], last[2], checked_index(index, mesh_.vertex_count(), source_)};
            if (const auto [a, b, c] = last; ++in_strip >= 3 && a != b && b != c && c != a) {
                faces_.add_triangle(in_strip % 2 == 1 ? Triangle{a, b, c} : Triangle{b, a, c});
            }
        }
    }

    Source source_;
    MeshBuilder& mesh_;
    FaceList& faces_;
    std::vector<std::uint32_t> corners_;
};

/// Fails unless `source` is large enough for the records that the header declares.
template <class Source>
void check_ply_counts(const PlyHeader& header, const Source& source) {
    std::size_t room = source.remaining();
    for (const PlyElement& element : header.elements) {
        std::size_t record_size = 0;
        for (const PlyProperty& property : element.properties) {
            record_size += Source::least_size(property.length_type.value_or(property.type));
        }
        if (record_size > 0 && element.count > room / record_size) {
            source.fail(fmt::format("the header declares {} of {}, but only {} bytes follow: the file is truncated",
                                    element.count, quote(element.name), source.remaining()));
        }
        room -= element.count * record_size;
    }
}

template <class Source, class Chunk>
Mesh read_ply_chunks(const PlyHeader& header, const std::vector<Chunk>& cut, const Chunk& whole) {
    const auto read = [&](const std::vector<Chunk>& chunks) {
        std::vector<std::size_t> face_counts(chunks.size());
        for (const PlyElement& element : header.elements) {
            for (std::size_t chunk = 0; element.is_face() && chunk < chunks.size(); ++chunk) {
                face_counts[chunk] += chunks[chunk].records.within(element.records).size();
            }
        }
        MeshBuilder mesh(header.vertex_count, face_counts);
        for_each_chunk(chunks.size(), [&](std::size_t chunk) {
            PlyReader(Source(chunks[chunk].source), mesh, mesh.faces(chunk)).read(header, chunks[chunk].records);
        });
        return mesh;
    };
    return read_chunks_or_whole(cut, whole, read).finish();
}

/// Cuts a file in the hope that every record of an element is as long as its first. Nothing if that does not add up.
template <class Bytes>
std::vector<RecordChunk<Bytes>> cut_ply_bytes(const PlyHeader& header, const FileBytes& file, std::size_t offset) {
    std::vector<RecordChunk<Bytes>> chunks;
    for (const PlyElement& element : header.elements) {
        if (element.records.size() == 0) {
            continue;
        }
        Bytes first(file, offset, file.size());
        for (const PlyProperty& property : element.properties) {
            const std::size_t length = property.length_type ? first.integer(*property.length_type) : 1;
            first.skip(property.type, std::min(length, file.size()));
        }
        const std::size_t size = first.offset() - offset;
        if (element.count > (file.size() - offset) / size) {
            return {};
        }
        const std::size_t grain = file_chunk_size / size + 1;
        for (std::size_t begin = element.records.begin; begin < element.records.end; begin += grain) {
            const Records records = Records{begin, begin + grain}.within(element.records);
            const std::size_t start = std::exchange(offset, offset + records.size() * size);
            chunks.push_back({Bytes(file, start, records.end == header.record_count ? file.size() : offset), records});
        }
    }
    return file.size() - offset < file_chunk_size ? chunks : decltype(chunks)();
}

template <std::endian Order>
Mesh read_binary_ply(const PlyHeader& header, const FileBytes& file, std::size_t start) {
    using Bytes = PlyBytes<Order>;
    const RecordChunk<Bytes> whole{{file, start, file.size()}, {0, header.record_count}};
    check_ply_counts(header, whole.source);
    std::vector<RecordChunk<Bytes>> chunks;
    try {
        if (file.size() > file_chunk_size) {
            chunks = cut_ply_bytes<Bytes>(header, file, start);
        }
    } catch (const FormatError&) { // NOLINT(bugprone-empty-catch): a wrong guess ran past the end.
    }
    return read_ply_chunks<Bytes>(header, chunks, whole);
}

Mesh read_ply_data(FileBytes& file, const PlyHeader& header, std::string_view head, std::size_t header_end) {
    if (header.encoding == PlyEncoding::ascii) {
        Scanner text(file.whole());
        text.skip(header_end);
        check_ply_counts(header, PlyText(text));
        return read_ply_chunks<PlyText>(header, cut_rows(text, header.record_count), {text, {0, header.record_count}});
    }
    const std::size_t start = binary_data_start(head, header_end);
    return header.encoding == PlyEncoding::little_endian ? read_binary_ply<std::endian::little>(header, file, start)
                                                         : read_binary_ply<std::endian::big>(header, file, start);
}

} // namespace

MeshFile parse_ply(FileBytes& file) {
    std::string buffer;
    const std::string_view head = head_of(file, buffer, read_ply_header);
    Scanner header_text(head);
    const PlyHeader header = read_ply_header(header_text);
    MeshFile ply{read_ply_data(file, header, head, header_text.offset())};
    for (const PlyElement& element : header.elements) {
        const bool is_read = element.is_vertex() || element.is_face() || element.is_strips();
        pass_over(ply, "the element " + quote(element.name), !is_read && element.count > 0);
        for (const PlyProperty& property : element.properties) {
            pass_over(ply, quote(property.name), is_read && element.count > 0 && property.role == PlyRole::none);
        }
    }
    return ply;
}

} // namespace clbuf::mesh::detail
