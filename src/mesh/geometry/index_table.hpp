#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace clbuf::mesh::detail {

/// A hash in which every bit depends on every bit of `value`.
inline std::uint64_t scrambled(std::uint64_t value) {
    for (int round = 0; round < 2; ++round) {
        value = ((value ^ (value >> 32)) + 1) * 0x9e3779b97f4a7c15;
    }
    return value ^ (value >> 32);
}

/// A chained hash table of the numbers 0, 1, 2... The caller keeps the items that they stand for.
class IndexTable {
public:
    using Key = std::array<std::uint64_t, 3>;
    static constexpr std::uint32_t none = 0xffffffff;

    explicit IndexTable(std::size_t expected_count) : newest_(std::bit_ceil(expected_count + 1), none) {
        older_.reserve(expected_count);
    }

    /// Files the next number under `key`.
    void add(const Key& key) {
        std::uint32_t& newest = newest_[bucket(key)];
        older_.push_back(newest);
        newest = static_cast<std::uint32_t>(older_.size() - 1);
    }

    /// A number that `matches` accepts, or `none`. It is offered all those under `key`, and perhaps others.
    template <class Predicate>
    std::uint32_t find(const Key& key, Predicate matches) const {
        std::uint32_t index = newest_[bucket(key)];
        while (index != none && !matches(index)) {
            index = older_[index];
        }
        return index;
    }

private:
    std::size_t bucket(const Key& key) const {
        std::uint64_t hash = 0;
        for (const std::uint64_t part : key) {
            hash = scrambled(hash ^ part);
        }
        return hash & (newest_.size() - 1);
    }

    std::vector<std::uint32_t> newest_;
    std::vector<std::uint32_t> older_;
};

} // namespace clbuf::mesh::detail
