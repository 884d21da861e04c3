#pragma once

#include "../geometry/host_memory.hpp"

#include <clbuf/os.hpp>

#include <clbuf/mesh/geometry.hpp>

#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace clbuf::mesh::detail {

/// A hash in which every bit depends on every bit of `value`.
inline std::uint64_t hash_of(std::uint64_t value) {
    for (int round = 0; round < 2; ++round) {
        value = ((value ^ value >> 32) + 1) * 0x9e3779b97f4a7c15;
    }
    return value ^ value >> 32;
}

/// A position that equals another exactly when their bits do. So -0 becomes 0, and a NaN equals itself.
struct PointBits {
    std::uint64_t x;
    std::uint64_t y;
    std::uint64_t z;

    friend bool operator==(const PointBits&, const PointBits&) = default;
};

inline PointBits bits_of(const Point& p) {
    return std::bit_cast<PointBits>(Point{p[0] + 0.0, p[1] + 0.0, p[2] + 0.0});
}

inline std::uint64_t hash_of(const PointBits& bits) {
    // A float's bits are the high ones, and a product mixes only upwards.
    const auto mixed = [](std::uint64_t value, std::uint64_t odd) { return (value ^ value >> 32) * odd; };
    return hash_of(mixed(bits.x, 0x9e3779b97f4a7c15) + mixed(bits.y, 0xc2b2ae3d27d4eb4f) +
                   mixed(bits.z, 0xd6e8feb86659fd93));
}

/// A hash table that numbers distinct keys in the order first met.
template <class Key>
class Numbering {
public:
    /// It grows if it meets more keys than expected.
    explicit Numbering(std::size_t expected) : slots_(large_vector<Slot>(3 * expected + 1)) {
        reserve_to_fill(keys, expected);
    }

    /// The keys so far, by number.
    std::vector<Key> keys;

    std::uint32_t number(const Key& key) { return number(key, short_hash(key)); }

    /// Appends the numbers of many keys, whose slots are fetched from memory ahead of their turn.
    void append_numbers(std::span<const Key> batch, std::vector<std::uint32_t>& numbers) {
        constexpr std::size_t lead = 32;
        std::array<std::uint32_t, lead> hashes{};
        for (std::size_t i = 0; i < batch.size() + lead; ++i) {
            std::uint32_t& hash = hashes[i % lead];
            if (i >= lead) {
                numbers.push_back(number(batch[i - lead], hash));
            }
            if (i < batch.size()) {
                hash = short_hash(batch[i]);
                os::prefetch(&slots_[home_of(hash)]);
            }
        }
    }

private:
    /// A hash of 0 marks a free one.
    struct Slot {
        std::uint32_t hash;
        std::uint32_t number;
    };

    static std::uint32_t short_hash(const Key& key) { return static_cast<std::uint32_t>(hash_of(key)) | 1; }
    std::size_t home_of(std::uint32_t hash) const { return hash * slots_.size() >> 32; }

    /// The first slot from the hash's home on that is free, or that `matches` accepts.
    [[gnu::always_inline]] Slot& probe(std::uint32_t hash, const auto& matches) {
        std::size_t at = home_of(hash);
        while (!matches(slots_[at]) && slots_[at].hash != 0) {
            at = at + 1 < slots_.size() ? at + 1 : 0;
        }
        return slots_[at];
    }

    [[gnu::always_inline]] std::uint32_t number(const Key& key, std::uint32_t hash) {
        if (2 * (keys.size() + 1) > slots_.size()) [[unlikely]] {
            grow();
        }
        Slot& slot = probe(hash, [&](Slot other) { return other.hash == hash && keys[other.number] == key; });
        if (slot.hash == 0) {
            slot = {hash, static_cast<std::uint32_t>(keys.size())};
            keys.push_back(key);
        }
        return slot.number;
    }

    void grow() {
        for (const Slot slot : std::exchange(slots_, large_vector<Slot>(2 * slots_.size()))) {
            if (slot.hash != 0) {
                probe(slot.hash, [](Slot) { return false; }) = slot;
            }
        }
    }

    std::vector<Slot> slots_;
};

} // namespace clbuf::mesh::detail
