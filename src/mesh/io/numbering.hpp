#pragma once

#include "host_memory.hpp"

#include <clbuf/mesh/geometry.hpp>

#include <bit>
#include <cstdint>
#include <span>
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
using PointBits = std::array<std::uint64_t, 3>;

inline PointBits bits_of(const Point& p) {
    return std::bit_cast<PointBits>(Point{p[0] + 0.0, p[1] + 0.0, p[2] + 0.0});
}

inline std::uint64_t hash_of(const PointBits& bits) {
    // A float's bits are the high ones, and a product mixes only upwards.
    const auto mixed = [](std::uint64_t value, std::uint64_t odd) { return (value ^ value >> 32) * odd; };
    return hash_of(mixed(bits[0], 0x9e3779b97f4a7c15) + mixed(bits[1], 0xc2b2ae3d27d4eb4f) +
                   mixed(bits[2], 0xd6e8feb86659fd93));
}

/// A hash table that numbers distinct keys in the order first met.
template <class Key>
class Numbering {
public:
    /// For at most this many distinct keys.
    explicit Numbering(std::size_t most) : slots_(large_vector<Slot>(most + most / 2 + 1)) {}

    /// The keys so far, by number.
    std::vector<Key> keys;

    std::uint32_t number(const Key& key) {
        const std::uint32_t hash = short_hash(key);
        for (std::size_t at = home_of(hash);; at = at + 1 < slots_.size() ? at + 1 : 0) {
            Slot& slot = slots_[at];
            if (slot.hash == hash && keys[slot.number] == key) {
                return slot.number;
            }
            if (slot.hash == 0) {
                slot = {hash, static_cast<std::uint32_t>(keys.size())};
                keys.push_back(key);
                return slot.number;
            }
        }
    }

    /// The same for many keys, whose slots are fetched from memory ahead of their turn.
    std::vector<std::uint32_t> numbers(std::span<const Key> batch) {
        constexpr std::size_t lead = 16;
        std::vector<std::uint32_t> result(batch.size());
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (i + lead < batch.size()) {
                __builtin_prefetch(&slots_[home_of(short_hash(batch[i + lead]))]);
            }
            result[i] = number(batch[i]);
        }
        return result;
    }

private:
    /// A hash of 0 marks a free one.
    struct Slot {
        std::uint32_t hash;
        std::uint32_t number;
    };

    static std::uint32_t short_hash(const Key& key) { return static_cast<std::uint32_t>(hash_of(key)) | 1; }
    std::size_t home_of(std::uint32_t hash) const { return hash * slots_.size() >> 32; }

    std::vector<Slot> slots_;
};

} // namespace clbuf::mesh::detail
