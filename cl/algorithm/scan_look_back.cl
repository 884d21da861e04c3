// A scan that reads its input once. A tile waits for the sums of tiles that have already started, so the device must
// keep running a group that it has started.
//
// Tiles come in blocks of GROUP. Each tile posts its sum, and a block's last tile posts the block's. A tile adds up the
// earlier tiles of its block and the earlier blocks: always the same terms in the same order, unlike a look-back that
// stops at the first finished tile, so floats give the same bits every time.
#include "operators.cl"

#define TILE (GROUP * RUN)
#include "scan_tiled.cl"

#if !HAS_PTX
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

/// A sum is posted 32 bits at a time, each beside a mark in a word that is written whole. So no fence is needed.
#define POST_WORDS (sizeof(T) / 4)
#define POSTED (1UL << 32)

typedef union {
    T sum;
    uint parts[POST_WORDS];
} Post;

INLINE void post_sum(volatile global ulong* posts, ulong index, T sum) {
    const Post post = {sum};
    UNROLLED for (uint i = 0; i < POST_WORDS; ++i) {
        volatile global ulong* word = posts + index * POST_WORDS + i;
#if HAS_PTX
        *word = POSTED | post.parts[i];
#else
        atom_xchg(word, POSTED | post.parts[i]);
#endif
    }
}

INLINE T await_sum(volatile global ulong* posts, ulong index) {
    Post post;
    UNROLLED for (uint i = 0; i < POST_WORDS; ++i) {
        volatile global ulong* word = posts + index * POST_WORDS + i;
        ulong seen = 0;
        while (seen == 0) {
#if HAS_PTX
            seen = *word;
#else
            seen = atom_add(word, 0);
#endif
        }
        post.parts[i] = (uint)seen;
    }
    return post.sum;
}

/// `board` starts at zero. It has a word that counts the tiles taken, then a post for each tile and for each block.
/// A lone tile needs no board.
kernel FIXED_GROUP void scan(global const T* input, ulong input_offset, global T* output, ulong output_offset,
                             ulong count, global ulong* board, uint inclusive) {
    local TileMemory memory;
    local GroupSumMemory other_sums;
    local uint ticket;
    const bool is_alone = get_num_groups(0) == 1;
    if (item_id() == 0) {
        ticket = is_alone ? 0 : atomic_inc((global uint*)board);
    }
    sync_group();
    const uint tile = ticket;
    const ulong begin = (ulong)tile * TILE;
    const uint size = min(count - begin, (ulong)TILE);
    global ulong* tile_posts = board + 1;
    global ulong* block_posts = tile_posts + get_num_groups(0) * POST_WORDS;

    const T sum = stage_tile(input + input_offset + begin, size, inclusive, &memory);
    if (item_id() == 0 && !is_alone) {
        post_sum(tile_posts, tile, sum);
    }
    const uint block = tile / GROUP;
    const T of_tile = item_id() < tile % GROUP ? await_sum(tile_posts, block * GROUP + item_id()) : 0;
    if (tile % GROUP == GROUP - 1) {
        // This must not wait for earlier blocks, or they would form a chain.
        const T block_sum = sum_over_group(of_tile, &other_sums).all + sum;
        if (item_id() == 0) {
            post_sum(block_posts, block, block_sum);
        }
    }
    Total before = total_of(of_tile, 0);
    for (uint earlier = item_id(); earlier < block; earlier += GROUP) {
        before = merge_totals(before, total_of(await_sum(block_posts, earlier), 0));
    }
    const T base = sum_over_group(value_of_total(before), &memory.sums).all;
    write_tile(output + output_offset + begin, size, base, &memory);
}
