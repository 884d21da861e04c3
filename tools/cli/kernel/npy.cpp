#include "npy.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <optional>
#include <system_error>

namespace clbuf::cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
/// NumPy's own limit.
constexpr std::size_t longest_header = 10000;
constexpr std::size_t largest_item = std::size_t{1} << 30;

/// Before version 3, a header is Latin-1.
std::string from_latin1(std::string_view text) {
    std::string utf8;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        utf8 += byte < 128 ? std::string{letter}
                           : std::string{static_cast<char>(0xc0 | byte >> 6), static_cast<char>(byte & 0xbf)};
    }
    return utf8;
}

/// Reads the Python literal that heads a file.
class HeaderParser {
public:
    explicit HeaderParser(std::string_view text) : rest_(text) {}

    Array parse() {
        std::optional<Layout> item;
        std::optional<Shape> shape;
        std::optional<bool> fortran_order;
        list("{", "}", [&] {
            const std::string_view key = quoted();
            expect(":");
            if (key == "descr") {
                item = layout(0);
            } else if (key == "shape") {
                shape = lengths();
            } else if (key == "fortran_order") {
                fortran_order = take("True");
                expect(*fortran_order ? "" : "False");
            } else {
                reject("its header has the unknown key '{}'", key);
            }
        });
        if (!item || !shape || !fortran_order) {
            reject("its header lacks one of descr, fortran_order and shape");
        }
        if (*fortran_order && std::ranges::count_if(*shape, [](std::size_t length) { return length > 1; }) > 1) {
            reject("it is in Fortran order, and kernels take C order; save numpy.ascontiguousarray(a)");
        }
        return {std::move(*item), std::move(*shape)};
    }

private:
    bool take(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    void expect(std::string_view token) {
        if (!take(token)) {
            reject("its header is broken: expected {} before its last {} bytes", token, rest_.size());
        }
    }

    template <class ReadItem>
    void list(std::string_view open, std::string_view close, const ReadItem& read_item) {
        for (expect(open); !take(close);) {
            read_item();
            if (!take(",")) {
                return expect(close);
            }
        }
    }

    std::string_view quoted() {
        const std::string_view quote = take("\"") ? "\"" : "'";
        expect(quote == "'" ? quote : "");
        const std::string_view text = rest_.substr(0, rest_.find(quote));
        rest_.remove_prefix(text.size());
        expect(quote);
        // Messages and summaries show these, so they must not steer a terminal.
        if (std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; })) {
            reject("its header holds a control character");
        }
        return text;
    }

    Shape lengths() {
        Shape shape;
        list("(", ")", [&] {
            const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), shape.emplace_back());
            if (error != std::errc()) {
                reject("its header has a length that is not a count");
            }
            rest_ = {end, rest_.end()};
            take("L"); // Python 2
        });
        return shape;
    }

    static Layout plain(std::string_view type) {
        const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
        const char kind = code.empty() ? '?' : code.front();
        std::size_t size = 0;
        const bool has_size = code.size() > 1 && std::from_chars(code.begin() + 1, code.end(), size).ptr == code.end();
        Layout layout;
        if (has_size && (kind == 'V' || kind == 'S') && size > 0 && size <= largest_item) {
            layout = Layout::opaque(size);
        } else if (has_size && kind == 'c' && (size == 8 || size == 16)) {
            layout = {.size = size, .fields = {{.kind = 'f', .size = size / 2, .count = 2}}};
        } else if (has_size && std::has_single_bit(size) && size <= 8 &&
                   (kind == 'i' || kind == 'u' || kind == (size == 1 ? 'b' : 'f'))) {
            layout = Layout::number(kind == 'b' ? 'u' : kind, size);
        } else {
            reject("its type '{}' is not one that kernels take: integers, floats, complex numbers, or records of them",
                   type);
        }
        if (type.starts_with('>') && layout.fields.front().size > 1) {
            reject("its type '{}' is big-endian; save a.astype('<{}')", type, code);
        }
        layout.descr = fmt::format("'{}'", type);
        return layout;
    }

    Layout layout(int depth) {
        constexpr int deepest = 16;
        if (take(""); !rest_.starts_with('[')) {
            return plain(quoted());
        }
        if (depth == deepest) {
            reject("its records nest more than {} deep", deepest);
        }
        const char* const start = rest_.data();
        Layout record;
        list("[", "]", [&] { add_member(record, depth); });
        if (record.fields.empty()) {
            reject("its records have no fields");
        }
        record.descr.assign(start, rest_.data());
        return record;
    }

    void add_member(Layout& record, int depth) {
        expect("(");
        const std::string name(quoted());
        expect(",");
        Layout member = layout(depth + 1);
        const std::size_t size = volume(take(",") ? lengths() : Shape(), member.size);
        expect(")");
        if (size > largest_item - record.size) {
            reject("its records are larger than {} bytes", largest_item);
        }
        if (member.is_record() && size != member.size) {
            member = Layout::opaque(member.size);
        }
        // A member with no name is padding.
        for (Field field : name.empty() || size == 0 ? std::vector<Field>() : member.fields) {
            field.name = field.name.empty() ? name : fmt::format("{}.{}", name, field.name);
            field.offset += record.size;
            field.count *= size / member.size;
            record.fields.push_back(std::move(field));
        }
        record.size += size;
    }

    std::string_view rest_;
};

} // namespace

Array parse_npy(std::string bytes) {
    if (!bytes.starts_with(magic)) {
        reject("it is not a .npy file{}",
               bytes.starts_with("PK") ? " but a zip archive; use numpy.save, not savez" : "");
    }
    const auto byte = [&](std::size_t at) { return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 1U; };
    const unsigned version = byte(magic.size());
    if (version < 1 || version > 3) {
        reject("its format version is {}, not 1, 2 or 3", version);
    }
    const std::size_t start = magic.size() + (version == 1 ? 4 : 6);
    std::size_t length = 0;
    for (std::size_t at = start; at-- > magic.size() + 2;) {
        length = length << 8 | byte(at);
    }
    if (start + length > bytes.size()) {
        reject("it ends inside its header");
    }
    if (length > longest_header) {
        reject("its header is longer than the limit of {} bytes", longest_header);
    }
    const std::string header = bytes.substr(start, length);
    Array array = HeaderParser(version < 3 ? from_latin1(header) : header).parse();
    array.bytes = std::move(bytes.erase(0, start + length));
    if (const std::size_t promised = volume(array.shape, array.item.size); promised != array.bytes.size()) {
        reject("its header says {}, which is {} bytes, but {} follow", array.type_name(), promised, array.bytes.size());
    }
    return array;
}

std::string to_npy(const Array& array) {
    std::string header = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", array.item.descr,
                                     listed(array.shape), array.shape.size() == 1 ? "," : "");
    // Only version 3 has UTF-8 names.
    const bool ascii = std::ranges::all_of(header, [](unsigned char byte) { return byte < 128; });
    const std::size_t length_bytes = ascii ? 2 : 4;
    constexpr std::size_t alignment = 64;
    header.append(alignment - 1 - (magic.size() + 2 + length_bytes + header.size()) % alignment, ' ') += '\n';

    std::string bytes(magic);
    bytes += {ascii ? '\1' : '\3', '\0'};
    for (std::size_t at = 0; at < length_bytes; ++at) {
        bytes += static_cast<char>(header.size() >> 8 * at);
    }
    bytes.append(header).append(array.bytes);
    return bytes;
}

} // namespace clbuf::cli
