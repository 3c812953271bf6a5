#include "blocks.h"

#include <string.h>

/* Pointers lie at the start of a large block, if it has any. */
enum { MOST_SCANNED = 1 << 14 };

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));
void __lsan_ignore_object(const void *block);

static struct unit_block blocks[UNIT_MOST_BLOCKS]; /* By address. */
static size_t count;
static uint32_t step;
static bool are_lost;
static _Thread_local bool is_watching;

/* How many start at or before `address`. */
static size_t rank_of(uintptr_t address)
{
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)blocks[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct unit_block *unit_block_at(const void *address)
{
    const uintptr_t at = (uintptr_t)address;
    const size_t rank = count && at >= (uintptr_t)blocks->start ? rank_of(at) : 0;
    struct unit_block *block = rank ? &blocks[rank - 1] : NULL;
    return block && at - (uintptr_t)block->start < block->size + !block->size ? block : NULL;
}

static void drop_dead(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!blocks[i].died)
            blocks[kept++] = blocks[i];
    count = kept;
}

static void on_malloc(const volatile void *start, size_t size)
{
    if (is_watching && !are_lost && count == UNIT_MOST_BLOCKS)
        drop_dead();
    are_lost |= is_watching && count == UNIT_MOST_BLOCKS;
    if (!is_watching || are_lost)
        return;
    size_t at = rank_of((uintptr_t)start);
    if (at && blocks[at - 1].start == start)
        at--;
    else
        memmove(blocks + at + 1, blocks + at, (count++ - at) * sizeof *blocks);
    blocks[at] = (struct unit_block){(uint8_t *)start, size, .born = step};
}

static void on_free(const volatile void *start)
{
    struct unit_block *block = is_watching ? unit_block_at((const void *)start) : NULL;
    if (block)
        block->died = step;
}

void unit_blocks_begin(void)
{
    static bool has_hooks;
    has_hooks = has_hooks || __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    count = 0;
    step = 1;
    are_lost = false;
    is_watching = true;
}

uint32_t unit_blocks_step(void)
{
    return ++step;
}

bool unit_blocks_are_lost(void)
{
    return are_lost;
}

/* LeakSanitizer would take the table for a root. */
size_t unit_blocks_end(bool forgives)
{
    size_t left = 0;
    is_watching = false;
    for (size_t i = 0; i < count; i++) {
        if (!blocks[i].died && forgives)
            __lsan_ignore_object(unit_forgiven[left] = blocks[i].start);
        left += !blocks[i].died;
        blocks[i].start = NULL;
    }
    count = 0;
    return left;
}

void unit_blocks_unmark(void)
{
    for (size_t i = 0; i < count; i++)
        blocks[i].reachers = 0;
}

/* A library may poison a part of its own block. */
__attribute__((no_sanitize("address"))) bool unit_blocks_mark(const void *address, uint32_t bit)
{
    static struct unit_block *pending[UNIT_MOST_BLOCKS];
    size_t depth = 0;
    bool dangles = false;
    for (void *const *word = (void *const *)&address, *const *end = word + 1;;) {
        for (; word < end; word++) {
            struct unit_block *block = unit_block_at(*word);
            dangles |= block && block->died == step;
            if (block && !block->died && !(block->reachers & bit)) {
                block->reachers |= bit;
                pending[depth++] = block;
            }
        }
        if (!depth)
            return dangles;
        const struct unit_block *next = pending[--depth];
        word = (void *const *)next->start;
        end = word + (next->size < MOST_SCANNED ? next->size : MOST_SCANNED) / sizeof *word;
    }
}

bool unit_blocks_are_shared(uint32_t bits)
{
    for (size_t i = 0; i < count; i++)
        if ((blocks[i].reachers & bits) == bits)
            return true;
    return false;
}
