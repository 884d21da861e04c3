#include "../geometry/huge_pages.hpp"
#include "formats.hpp"
#include "mesh_builder.hpp"
#include "ply_header.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

/// The values of an ASCII PLY. A record may span lines, but must end one: that catches a missing or extra value.
class PlyText {
public:
    explicit PlyText(const Scanner& text) : text_(text) { text_.skip_line(); }

    static std::size_t least_size(PlyType /*type*/) { return 2; }
    std::size_t remaining() const { return text_.remaining(); }
    [[noreturn]] void fail(std::string_view message) const { text_.fail(message); }

    double coordinate(PlyType /*type*/) {
        text_.more();
        return text_.real();
    }

    std::int64_t integer(PlyType /*type*/) {
        text_.more();
        return text_.integer();
    }

    void skip(PlyType /*type*/, std::size_t count) {
        for (; count > 0; --count) {
            if (!text_.more()) {
                text_.fail_expecting("a value", {});
            }
            text_.word();
        }
    }

    void end_record() {
        if (text_.more_on_line()) {
            fail("the values up to here do not match the properties that the header declares");
        }
    }

    void end_file() { text_.expect_no_more_data(); }

private:
    Scanner text_;
};

/// The values of a binary PLY.
template <std::endian Order>
class PlyBytes {
public:
    PlyBytes(std::string_view file, std::size_t offset) : file_(file), offset_(offset) {}

    static std::size_t least_size(PlyType type) { return size_of(type); }
    std::size_t remaining() const { return file_.size() - offset_; }

    [[noreturn]] void fail(std::string_view message) const {
        throw FormatError(fmt::format("offset {}: {}", offset_, message));
    }

    double coordinate(PlyType type) {
        const double value = type == PlyType::float32   ? take<float>()
                             : type == PlyType::float64 ? take<double>()
                                                        : static_cast<double>(integer(type));
        if (!std::isfinite(value)) [[unlikely]] {
            fail("a coordinate is NaN or infinite");
        }
        return value;
    }

    [[gnu::always_inline]] std::int64_t integer(PlyType type) {
        switch (type) {
        case PlyType::int8:
            return take<std::int8_t>();
        case PlyType::uint8:
            return take<std::uint8_t>();
        case PlyType::int16:
            return take<std::int16_t>();
        case PlyType::uint16:
            return take<std::uint16_t>();
        case PlyType::int32:
            return take<std::int32_t>();
        case PlyType::uint32:
            return take<std::uint32_t>();
        default:
            return take<std::int64_t>();
        }
    }

    void skip(PlyType type, std::size_t count) { advance(size_of(type) * count); }
    void end_record() {}

    void end_file() const {
        if (!is_padding(file_.substr(offset_))) {
            fail(fmt::format("the file holds {} bytes more than its header declares", remaining()));
        }
    }

private:
    const char* advance(std::size_t size) {
        if (size > remaining()) [[unlikely]] {
            fail("the file is truncated");
        }
        offset_ += size;
        return file_.data() + offset_ - size;
    }

    template <class T>
    T take() {
        return load<T, Order>(advance(sizeof(T)));
    }

    std::string_view file_;
    std::size_t offset_;
};

template <class Source>
class PlyReader {
public:
    PlyReader(const PlyHeader& header, Source source) : header_(header), source_(source) {}

    Mesh read() && {
        for (const PlyElement& element : header_.elements) {
            if (!element.properties.empty()) {
                make_room(element);
                read_records(element);
            }
        }
        source_.end_file();
        return std::move(mesh_).finish();
    }

private:
    void make_room(const PlyElement& element) {
        std::size_t record_size = 0;
        for (const PlyProperty& property : element.properties) {
            record_size += Source::least_size(property.length_type.value_or(property.type));
        }
        if (element.count > source_.remaining() / std::max<std::size_t>(record_size, 1)) {
            source_.fail(fmt::format("the header declares {} of {}, but only {} bytes follow: the file is truncated",
                                     element.count, quote(element.name), source_.remaining()));
        }
        if (element.is_vertex()) {
            reserve_to_fill(mesh_.vertices(), element.count);
        } else if (element.is_face()) {
            reserve_to_fill(mesh_.triangles(), std::min(element.count, source_.remaining() / 4));
        }
    }

    void read_records(const PlyElement& element) {
        const bool is_vertex = element.is_vertex();
        for (std::size_t record = 0; record < element.count; ++record) {
            Point* const vertex = is_vertex ? &mesh_.vertices().emplace_back() : nullptr;
            for (const PlyProperty& property : element.properties) {
                if (property.length_type) {
                    read_list(property, source_.integer(*property.length_type));
                } else if (is_vertex && property.role != PlyRole::none) {
                    (*vertex)[static_cast<std::size_t>(property.role)] = source_.coordinate(property.type);
                } else {
                    source_.skip(property.type, 1);
                }
            }
            source_.end_record();
        }
    }

    void read_list(const PlyProperty& property, std::int64_t declared_length) {
        const auto length = static_cast<std::size_t>(declared_length);
        if (length > source_.remaining()) [[unlikely]] {
            source_.fail(fmt::format("a list of {} values does not fit: the file is truncated", declared_length));
        }
        const auto corner = [&] {
            return checked_index(source_.integer(property.type), header_.vertex_count, source_);
        };
        if (property.role == PlyRole::polygon && length == 3) [[likely]] {
            for (std::uint32_t& index : mesh_.triangles().emplace_back()) {
                index = corner();
            }
        } else if (property.role == PlyRole::polygon) {
            corners_.resize(length);
            std::generate(corners_.begin(), corners_.end(), corner);
            mesh_.add_face(corners_);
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
            last = {last[1], last[2], checked_index(index, header_.vertex_count, source_)};
            if (const auto [a, b, c] = last; ++in_strip >= 3 && a != b && b != c && c != a) {
                mesh_.triangles().push_back(in_strip % 2 == 1 ? Triangle{a, b, c} : Triangle{b, a, c});
            }
        }
    }

    const PlyHeader& header_;
    Source source_;
    MeshBuilder mesh_;
    std::vector<std::uint32_t> corners_;
};

/// The first data byte may itself be a line feed, so it follows a carriage return only in a header that has others.
std::size_t binary_ply_start(std::string_view file, Scanner& text) {
    text.skip_line();
    const std::size_t line_end = text.offset();
    const bool has_line_feeds = file.find('\n') < line_end;
    return std::min(file.size(), line_end + (has_line_feeds && file.substr(line_end, 2) == "\r\n" ? 2 : 1));
}

} // namespace

Mesh parse_ply(std::string_view bytes) {
    Scanner text(bytes);
    const PlyHeader header = read_ply_header(text);
    if (header.encoding == PlyEncoding::ascii) {
        return PlyReader(header, PlyText(text)).read();
    }
    const std::size_t start = binary_ply_start(bytes, text);
    if (header.encoding == PlyEncoding::little_endian) {
        return PlyReader(header, PlyBytes<std::endian::little>(bytes, start)).read();
    }
    return PlyReader(header, PlyBytes<std::endian::big>(bytes, start)).read();
}

} // namespace clbuf::mesh::detail
