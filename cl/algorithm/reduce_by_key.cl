// Combines values of type T over each run of equal keys. The range's second dimension picks the component.
//
// A chunk's tail is its part from the last start of a run on, or all of it if no run starts there. The first kernel
// counts the runs and combines each tail. The second writes the result of each run where the next one starts, and takes
// what lies in earlier chunks from their tails. So each value is combined once, however long the runs are.
#include "operators.cl"
#include "runs.cl"

#define REDUCED Total
#define COMBINE_REDUCED merge_totals
#include "group_reduce.cl"

#define TILE (GROUP * RUN)

/// What the first kernel finds in a chunk. The host has the same struct.
typedef struct {
    uint starts; ///< How many runs start in the chunk.
    uint tail;   ///< The index at which its tail begins.
} ChunkRuns;

/// A summary of neighbouring elements.
typedef struct {
    uint starts; ///< How many runs start among them.
    Total open;  ///< The Total of those that belong to the last run.
} Stretch;

INLINE Stretch empty_stretch(void) {
    return (Stretch){0, empty_total()};
}

/// The summary of `first` followed by `second`. This is associative, but not commutative.
INLINE Stretch join(Stretch first, Stretch second) {
    if (second.starts == 0) {
        second.open = merge_totals(first.open, second.open);
    }
    second.starts += first.starts;
    return second;
}

/// Leaves in `joined[i]` the join of the stretches of work-items 0 to i. All of them must call this.
INLINE void join_over_group(Stretch own, local Stretch* joined) {
    sync_group();
    joined[item_id()] = own;
    sync_group();
    for (uint distance = 1; distance < GROUP; distance *= 2) {
        if (item_id() >= distance) {
            own = join(joined[item_id() - distance], own);
        }
        sync_group();
        joined[item_id()] = own;
        sync_group();
    }
}

/// The arrays of one component. Its values, and its results, lie `width` apart.
typedef struct {
    global const KEY* keys;
    global const T* values;
    global KEY* unique_keys;
    global T* results;
    ulong width;
} Column;

/// Combines this work-item's share of `span`. Going in blocks keeps the error of a compensated sum negligible.
INLINE Total combine_share(global const T* values, ulong width, Span span) {
    const ulong block_size = GROUP * 1024;
    Total total = empty_total();
    for (ulong block = span.begin; block < span.end; block += block_size) {
        const ulong end = min(block + block_size, span.end);
        // Separate totals let the additions overlap.
        Total parts[BATCH];
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            parts[i] = empty_total();
        }
        ulong at = block + item_id();
        SHORT_LOOP for (; at + (BATCH - 1) * GROUP < end; at += BATCH * GROUP) {
            UNROLLED for (uint i = 0; i < BATCH; ++i) {
                parts[i] = merge_totals(parts[i], total_of(values[(at + i * GROUP) * width], at));
            }
        }
        SHORT_LOOP for (; at < end; at += GROUP) {
            parts[0] = merge_totals(parts[0], total_of(values[at * width], at));
        }
        UNROLLED for (uint i = 1; i < BATCH; ++i) {
            parts[0] = merge_totals(parts[0], parts[i]);
        }
        total = merge_totals(total, parts[0]);
    }
    return total;
}

kernel FIXED_GROUP void find_runs(global const KEY* keys, ulong keys_offset, global const T* values,
                                  ulong values_offset, ulong count, ulong chunk_size, global ChunkRuns* chunks,
                                  global Total* tails) {
    local Total shares[GROUP];
    local uint tail;
    local uint all_starts;
    const ulong component = get_group_id(1);
    const ulong width = get_num_groups(1);
    const Span chunk = own_chunk(count, chunk_size);
    if (item_id() == 0) {
        tail = chunk.begin;
        all_starts = 0;
    }
    sync_group();
    uint starts = 0;
    uint last_start = 0;
    STREAMING for (ulong at = chunk.begin + item_id(); at < chunk.end; at += GROUP) {
        const uint is_start = starts_run(keys + keys_offset, at);
        starts += is_start;
        last_start = max(last_start, (uint)at & -is_start);
    }
    atomic_add(&all_starts, starts);
    atomic_max(&tail, last_start);
    sync_group();
    const Total share = combine_share(values + values_offset + component, width, (Span){tail, chunk.end});
    const Total tail_total = reduce_over_group(share, shares);
    if (item_id() == 0) {
        tails[get_group_id(0) * width + component] = tail_total;
        if (component == 0) {
            chunks[get_group_id(0)] = (ChunkRuns){all_starts, tail};
        }
    }
}

/// Summarises `span`. If it `writes`, each start of a run also writes its key, and the result of the run that it ends.
/// `before` must then summarise all the elements before the span.
INLINE Stretch walk(Column column, Span span, bool writes, Stretch before) {
    Stretch own = empty_stretch();
    for (ulong at = span.begin; at < span.end; ++at) {
        if (starts_run(column.keys, at)) {
            const Stretch ended = join(before, own);
            if (writes && at > 0) {
                column.results[(ended.starts - 1) * column.width] = value_of_total(ended.open);
            }
            for (ulong word = 0; writes && get_group_id(1) == 0 && word < WORDS; ++word) {
                column.unique_keys[(ulong)ended.starts * WORDS + word] = column.keys[at * WORDS + word];
            }
            own = (Stretch){own.starts + 1, empty_total()};
        }
        own.open = merge_totals(own.open, total_of(column.values[at * column.width], at));
    }
    return own;
}

/// The summary of all chunks before this group's. `tails` points to the first Total of the group's component.
INLINE Stretch join_earlier_chunks(global const ChunkRuns* chunks, global const Total* tails, ulong width,
                                   local Stretch* joined) {
    const uint earlier = get_group_id(0);
    const uint share = (earlier + GROUP - 1) / GROUP;
    Stretch own = empty_stretch();
    SHORT_LOOP for (uint chunk = item_id() * share; chunk < min((item_id() + 1) * share, earlier); ++chunk) {
        own = join(own, (Stretch){chunks[chunk].starts, tails[chunk * width]});
    }
    join_over_group(own, joined);
    return joined[GROUP - 1];
}

kernel FIXED_GROUP void write_runs(global const KEY* keys, ulong keys_offset, global const T* values,
                                   ulong values_offset, ulong chunk_size, global const ChunkRuns* chunks,
                                   global const Total* tails, global KEY* unique_keys, ulong unique_keys_offset,
                                   global T* results, ulong results_offset) {
    local Stretch joined[GROUP];
    const ulong component = get_group_id(1);
    const ulong width = get_num_groups(1);
    const Column column = {keys + keys_offset, values + values_offset + component, unique_keys + unique_keys_offset,
                           results + results_offset + component, width};
    const ChunkRuns runs = chunks[get_group_id(0)];
    Stretch carried = join_earlier_chunks(chunks, tails + component, width, joined);
    if (get_global_id(0) == get_global_size(0) - 1) {
        // No start of a run follows the last one.
        const Stretch all = join(carried, (Stretch){runs.starts, tails[get_group_id(0) * width + component]});
        column.results[(all.starts - 1) * width] = value_of_total(all.open);
    }
    const ulong end = runs.starts > 0 ? (ulong)runs.tail + 1 : 0;
    for (ulong tile = get_group_id(0) * chunk_size; tile < end; tile += TILE) {
        const ulong begin = tile + item_id() * RUN;
        const Span own = {begin, min(begin + RUN, end)};
#if GROUP == 1
        carried = join(carried, walk(column, own, true, carried));
#else
        join_over_group(walk(column, own, false, carried), joined);
        walk(column, own, true, item_id() > 0 ? join(carried, joined[item_id() - 1]) : carried);
        carried = join(carried, joined[GROUP - 1]);
#endif
    }
}
