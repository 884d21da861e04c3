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
Soup read_binary_soup(const FileBytes& file, std::size_t start, std::size_t facets) {
    constexpr std::size_t batch_facets = 1024;
    Numbering<PointBits> positions(expected_vertices(facets));
    Soup soup;
    reserve_to_fill(soup.corners, 3 * facets);
    std::string buffer;
    std::vector<PointBits> batch;
    for (std::size_t first = 0; first < facets; first += batch_facets) {
        const std::size_t count = std::min(batch_facets, facets - first);
        const char* facet = file.part(start + first * stl_facet_size, count * stl_facet_size, buffer).data();
        batch.resize(3 * count);
        for (auto corner = batch.begin(); corner != batch.end(); facet += stl_facet_size) {
            const auto value = [&](std::size_t at) { return load<float, std::endian::little>(facet + at); };
            // The normal comes first, and is not trusted.
            for (const std::size_t at : {12, 24, 36}) {
                *corner++ = bits_of({value(at), value(at + 4), value(at + 8)});
            }
        }
        positions.append_numbers(batch, soup.corners);
    }
    soup.positions = std::move(positions.keys);
    return soup;
}

Mesh read_binary_facets(const FileBytes& file, std::size_t start, std::size_t facets) {
    // Chunks pay only if neighbouring facets share their corners, which a sample from the middle tells.
    const std::size_t sample = std::min<std::size_t>(facets / 2, 2048);
    const bool is_coherent =
        read_binary_soup(file, start + facets / 2 * stl_facet_size, sample).positions.size() <= 3 * sample / 2;
    const std::size_t grain = is_coherent ? file_chunk_size / stl_facet_size : facets;
    std::vector<Soup> soups((facets + grain - 1) / grain);
    parallel_for(facets, grain, [&](std::size_t begin, std::size_t end) {
        soups[begin / grain] = read_binary_soup(file, start + begin * stl_facet_size, end - begin);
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

bool has_stl_attributes(const FileBytes& file) {
    std::string buffer;
    constexpr std::size_t end = stl_header_size + stl_facet_size;
    return file.size() >= end && !is_padding(file.part(end - 2, 2, buffer));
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
