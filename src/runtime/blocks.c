/* A bit for each granule of the main heap says that a boundary stands before it. A new block clears
 * the boundaries inside it, so freeing needs no work. Blocks that lie elsewhere have none. One that
 * a library allocates unseen keeps the old boundaries, and a lookup in it may reach less far. */
#include "runtime/blocks.h"

#include "runtime/kernel.h"

enum { GRANULE = 16, GRANULES = 1 << 22, HEAP_BEFORE_BREAK = 1 << 20 };

/* It lies in the workspace. */
static struct boundaries {
    uint64_t words_used;
    uint64_t words[GRANULES / 64];
} * boundaries;

static uint64_t heap_start;

void blocks_setup(void)
{
    objects_setup();
    boundaries = kernel_workspace(sizeof *boundaries);
    heap_start = ((uint64_t)KERNEL(brk, 0) - HEAP_BEFORE_BREAK) & -(uint64_t)GRANULE;
}

void blocks_begin_run(void)
{
    bytes_clear(boundaries->words, boundaries->words_used * sizeof *boundaries->words);
    boundaries->words_used = 0;
}

static uint64_t granule_of(uint64_t address)
{
    return (address - heap_start) / GRANULE;
}

/* The bits of a word from that of `granule` up. */
static uint64_t bits_from(uint64_t granule)
{
    return UINT64_MAX << granule % 64;
}

void blocks_add(uint64_t address, uint64_t size)
{
    objects_allocate(address, size);
    const uint64_t first = granule_of(address), end = granule_of(address + size + GRANULE - 1);
    if (!runtime.tracing || first >= end || end >= GRANULES)
        return;
    for (uint64_t word = first / 64; word <= end / 64; word++)
        boundaries->words[word] &=
            (word == first / 64 ? ~bits_from(first) : 0) | (word == end / 64 ? bits_from(end) : 0);
    boundaries->words[first / 64] |= UINT64_C(1) << first % 64;
    boundaries->words[end / 64] |= UINT64_C(1) << end % 64;
    boundaries->words_used = MAX(boundaries->words_used, end / 64 + 1);
}

/* The first boundary from `granule` on, if that is in the word of `last` or before; or a later one.
 */
static uint64_t next_boundary(uint64_t granule, uint64_t last)
{
    uint64_t word = granule / 64, bits = boundaries->words[word] & bits_from(granule);
    while (!bits && word < last / 64)
        bits = boundaries->words[++word];
    return 64 * word + (bits ? (uint64_t)__builtin_ctzll(bits) : 64);
}

/* The same, backwards. */
static uint64_t previous_boundary(uint64_t granule, uint64_t first)
{
    uint64_t word = granule / 64, bits = boundaries->words[word] & ~(bits_from(granule) << 1);
    while (!bits && word > first / 64)
        bits = boundaries->words[--word];
    return 64 * word + (bits ? 63 - (uint64_t)__builtin_clzll(bits) : 0);
}

struct extent blocks_clip(struct extent extent, uint64_t address)
{
    const uint64_t first = granule_of(extent.start), last = granule_of(extent.end) + 1;
    if (first > last || last >= GRANULES)
        return extent;
    const uint64_t start = heap_start + GRANULE * previous_boundary(granule_of(address), first);
    const uint64_t end = heap_start + GRANULE * next_boundary(granule_of(address) + 1, last);
    return (struct extent){MAX(start, extent.start), MIN(end, extent.end)};
}
