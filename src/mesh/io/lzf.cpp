#include "lzf.hpp"

#include "../geometry/host_memory.hpp"
#include "formats.hpp"

namespace clbuf::mesh::detail {

std::vector<char> unpack_lzf(std::string_view packed, std::size_t size) {
    const auto require = [](bool holds) {
        if (!holds) {
            throw FormatError("the compressed points are damaged");
        }
    };
    const auto next_byte = [&] {
        require(!packed.empty());
        const std::size_t byte = static_cast<unsigned char>(packed.front());
        packed.remove_prefix(1);
        return byte;
    };
    // At best, three bytes stand for 264.
    require(size / 88 <= packed.size());
    std::vector<char> bytes = large_vector<char>(size);
    char* const out = bytes.data();
    std::size_t done = 0;
    while (!packed.empty()) {
        // A control byte starts either a run of literal bytes, or a copy of earlier output that may overlap itself.
        const std::size_t control = next_byte();
        if (control < 32) {
            const std::size_t length = control + 1;
            require(length <= packed.size() && length <= size - done);
            std::memcpy(out + done, packed.data(), length);
            packed.remove_prefix(length);
            done += length;
        } else {
            const std::size_t length = 2 + (control >> 5) + (control >> 5 == 7 ? next_byte() : 0);
            const std::size_t distance = ((control & 31) << 8) + next_byte() + 1;
            require(distance <= done && length <= size - done);
            for (const std::size_t end = done + length; done < end; ++done) {
                out[done] = out[done - distance];
            }
        }
    }
    require(done == size);
    return bytes;
}

} // namespace clbuf::mesh::detail
