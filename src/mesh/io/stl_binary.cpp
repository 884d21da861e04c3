#include "chunks.hpp"
#include "formats.hpp"
#include "soup.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

constexpr std::size_t stl_header_size = 84;
constexpr std::size_t stl_facet_size = 50;

std::size_t declared_facets(const FileBytes& file) {
    std::string buffer;
    return load<std::uint32_t, std::endian::little>(file.part(stl_header_size - 4, 4, buffer).data());
}

/// Reads facets of 50 bytes each, from `start` on.
Mesh read_binary_facets(const FileBytes& file, std::size_t start, std::size_t facets) {
    constexpr std::size_t grain = file_chunk_size / stl_facet_size;
    std::vector<Soup> soups((facets + grain - 1) / grain);
    parallel_for(facets, grain, [&](std::size_t begin, std::size_t end) {
        std::string buffer;
        const auto bytes = file.part(start + begin * stl_facet_size, (end - begin) * stl_facet_size, buffer);
        std::vector<std::uint32_t> corners(3 * (end - begin));
        Numbering<PointBits> positions(corners.size());
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            // The normal comes first, and is not trusted.
            const char* at = &bytes[corner / 3 * stl_facet_size + 12 * (1 + corner % 3)];
            const auto value = [&](std::size_t axis) { return load<float, std::endian::little>(at + 4 * axis); };
            corners[corner] = positions.number(bits_of({value(0), value(1), value(2)}));
        }
        soups[begin / grain] = {positions.keys, std::move(corners)};
    });
    return join_soups(std::move(soups));
}

/// A facet's last two bytes count the bytes of attributes that follow it, though most programs put a colour there or
/// nothing. Taking them at their word, gives the facets without their attributes, and the size of what is left over.
std::optional<std::pair<std::string, std::size_t>> without_attributes(std::string_view rest, std::size_t facets) {
    std::string plain;
    for (; facets > 0 && rest.size() >= stl_facet_size; --facets) {
        const std::size_t size = stl_facet_size + load<std::uint16_t, std::endian::little>(&rest[stl_facet_size - 2]);
        if (size > rest.size()) {
            break;
        }
        plain += rest.substr(0, stl_facet_size);
        rest.remove_prefix(size);
    }
    return facets == 0 ? std::optional(std::pair(std::move(plain), rest.size())) : std::nullopt;
}

} // namespace

bool has_binary_stl_size(const FileBytes& file) {
    return file.size() >= stl_header_size && file.size() == stl_header_size + declared_facets(file) * stl_facet_size;
}

Mesh parse_binary_stl(FileBytes& file) {
    if (file.size() < stl_header_size) {
        throw FormatError(fmt::format("offset {}: the file is truncated within its header", file.size()));
    }
    std::size_t facets = declared_facets(file);
    const std::size_t end = stl_header_size + facets * stl_facet_size;
    const auto fail = [&](std::string_view fault) {
        throw FormatError(fmt::format("offset {}: the header declares {} triangles in {} bytes, but the file {}",
                                      std::min(end, file.size()), facets, end, fault));
    };
    if (end > file.size()) {
        fail("is truncated");
    }
    if (end < file.size()) {
        const std::string_view data = file.whole().substr(stl_header_size);
        const std::string_view rest = file.whole().substr(end);
        const auto stripped = without_attributes(data, facets);
        if (stripped && !data.starts_with(stripped->first)) {
            if (stripped->second > 0) {
                fail("holds more, which may or may not be attributes between them: export it again");
            }
            return read_binary_facets(FileBytes(stripped->first), 0, facets);
        }
        if (rest.size() >= stl_facet_size && !is_padding(rest)) {
            // A program that writes to a stream cannot go back to fill in the count.
            if (facets == 0 && is_padding(rest.substr(rest.size() - rest.size() % stl_facet_size))) {
                facets = rest.size() / stl_facet_size;
            } else if (!stripped || stripped->second > 0) {
                fail("holds more");
            }
        }
    }
    return read_binary_facets(file, stl_header_size, facets);
}

} // namespace clbuf::mesh::detail
