#pragma once

#include "memory/slab.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace clbuf::detail {

/// A pool's idle blocks, in lists by size: 16 for each power of two, with a bit for each list that has any.
/// Every operation takes constant time (two-level segregated fit).
class IdleBlocks {
public:
    void insert(Block& block) noexcept {
        const std::size_t list = list_of(block.size);
        block.idle = true;
        block.previous_idle = nullptr;
        block.next_idle = std::exchange(heads_[list], &block);
        if (block.next_idle != nullptr) {
            block.next_idle->previous_idle = &block;
        }
        occupied_[list / 64] |= std::uint64_t{1} << (list % 64);
    }

    void erase(Block& block) noexcept {
        const std::size_t list = list_of(block.size);
        block.idle = false;
        (block.previous_idle != nullptr ? block.previous_idle->next_idle : heads_[list]) = block.next_idle;
        if (block.next_idle != nullptr) {
            block.next_idle->previous_idle = block.previous_idle;
        }
        if (heads_[list] == nullptr) {
            occupied_[list / 64] &= ~(std::uint64_t{1} << (list % 64));
        }
    }

    /// Finds a block of at least `size` that `accept` agrees to, from the list of the smallest that has one. It gives
    /// up on a list after looking at `patience` of its blocks.
    template <class Accept>
    Block* find(std::size_t size, std::size_t patience, const Accept& accept) const {
        for (std::size_t list = next_occupied(list_of(size)); list < list_count; list = next_occupied(list + 1)) {
            std::size_t looks = patience;
            for (Block* block = heads_[list]; block != nullptr && looks-- > 0; block = block->next_idle) {
                if (block->size >= size && accept(*block)) {
                    return block;
                }
            }
        }
        return nullptr;
    }

private:
    static constexpr std::size_t step_bits = 4;
    static constexpr std::size_t list_count = std::size_t{64} << step_bits;

    static std::size_t list_of(std::size_t size) noexcept {
        const std::size_t shift = std::bit_width(size >> (step_bits + 1));
        return (shift << step_bits) + (size >> shift);
    }

    std::size_t next_occupied(std::size_t list) const noexcept {
        for (; list < list_count; list = (list | 63) + 1) {
            if (const std::uint64_t bits = occupied_[list / 64] >> (list % 64); bits != 0) {
                return list + std::countr_zero(bits);
            }
        }
        return list_count;
    }

    std::array<Block*, list_count> heads_{};
    std::array<std::uint64_t, list_count / 64> occupied_{};
};

} // namespace clbuf::detail
