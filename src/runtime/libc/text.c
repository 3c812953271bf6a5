/* The helpers of text.h. */
#include "runtime/libc/text.h"

#include "runtime/kernel.h"

#include <ctype.h>

enum { TOLD_POSITIONS = 48 }; /* Later ones share a branch. */

static bool has_nul(uint64_t word)
{
    return (word - 0x0101010101010101) & ~word & 0x8080808080808080;
}

/* An aligned word lies in one page, so it can be read if its first byte can. */
size_t text_length(const char *text, size_t limit)
{
    enum { WORD = sizeof(uint64_t) };
    size_t length = 0;
    while (length < limit && text[length]) {
        const bool skips_word = (uintptr_t)(text + length) % WORD == 0 && limit - length >= WORD &&
                                !has_nul(*(const uint64_t *)(text + length));
        length += skips_word ? WORD : 1;
    }
    return length;
}

size_t text_measure(uint32_t site, const char *text, size_t limit)
{
    const size_t length = text_length(text, limit);
    text_test_ends(site, text, MIN(length + 1, limit));
    return length;
}

void text_test_ends(uint32_t site, const char *text, size_t count)
{
    checks_call(text, count, READING);
    EACH_SYMBOLIC(i, text, count)
        text_decide(site, i, text_is(text, i, 0));
}

/* Positions lie far apart, so as not to meet the other kinds of test that path_site gives. */
bool text_decide(uint32_t site, size_t position, struct term condition)
{
    return path_decide(site + 41 * (uint32_t)MIN(position, TOLD_POSITIONS), condition);
}

void text_offer(uint32_t site, struct term condition)
{
    path_decide(site, term_select(condition, term_constant(1, true), term_constant(1, false)));
}

bool text_can_read_on(const void *address)
{
    return (uintptr_t)address % PAGE_BYTES || kernel_can_read((uintptr_t)address);
}

bool text_prefer(const void *text, size_t count)
{
    bool is_symbolic = false;
    EACH_SYMBOLIC(i, text, count) {
        const struct term byte = text_byte(text, i);
        is_symbolic |= byte.expr != 0;
        path_prefer(byte);
    }
    return is_symbolic;
}

void text_give_up(const char *place, const void *text, size_t count)
{
    if (text_prefer(text, count))
        notices_lose(place, 0);
}

void text_map_members(struct byte_map *map, const char *members)
{
    bytes_clear(map->entries, sizeof map->entries);
    for (; *members; members++)
        map->entries[(uint8_t)*members] = 1;
    map->table = table_publish(map->entries, BYTE_VALUES, 1);
}

void text_map_swap(struct byte_map *map, uint8_t a, uint8_t b)
{
    for (size_t i = 0; i < BYTE_VALUES; i++)
        map->entries[i] = (uint8_t)i;
    map->entries[a] = b;
    map->entries[b] = a;
    map->table = table_publish(map->entries, BYTE_VALUES, 1);
}

void text_map_lower_case(struct byte_map *map)
{
    const int32_t *lower = *__ctype_tolower_loc();
    for (size_t i = 0; i < BYTE_VALUES; i++)
        map->entries[i] = (uint8_t)lower[i];
    map->table = table_publish(map->entries, BYTE_VALUES, 1);
}
