/* Finding a needle in a haystack.
 *
 * Each position takes one branch, on whether the whole needle is there; so negating it puts the
 * needle in place in one step. Far into a haystack that would cost too many nodes, and the bytes
 * are tested one at a time instead. */
#include "runtime/libc/text.h"

#include <string.h>

enum { WHOLE_POSITIONS = 128 };

struct search {
    uint32_t site;
    const char *haystack, *needle;
    size_t size; /* Of the haystack; SIZE_MAX for a string. */
    size_t needle_size;
    const struct byte_map *folding; /* NULL if case matters. */
};

static struct term bytes_match(const struct search *search, size_t position, size_t index)
{
    const struct term a = text_byte(search->haystack, position + index);
    const struct term b = text_byte(search->needle, index);
    if (!search->folding)
        return term_binary(OP_EQ, a, b);
    return term_binary(OP_EQ, table_entry(&search->folding->table, a),
                       table_entry(&search->folding->table, b));
}

/* This looks past a symbolic NUL, which another input may not have. */
static struct term needle_matches(const struct search *search, size_t position)
{
    struct term all = term_constant(1, true);
    for (size_t i = 0; i < search->needle_size && (all.expr || all.value); i++) {
        if (i && !text_can_read_on(search->haystack + position + i))
            return term_constant(1, false);
        all = term_binary(OP_AND, all, bytes_match(search, position, i));
    }
    return all;
}

static bool test_position(const struct search *search, size_t position)
{
    if (position < WHOLE_POSITIONS)
        return text_decide(path_site(search->site, 1), position, needle_matches(search, position));
    for (size_t i = 0; i < search->needle_size; i++)
        if (!text_decide(path_site(search->site, 2), i, bytes_match(search, position, i)))
            return false;
    return true;
}

static void test_positions(const struct search *search)
{
    const bool is_string = search->size == SIZE_MAX;
    for (size_t i = 0; i + search->needle_size <= search->size; i++)
        if (test_position(search, i) ||
            (is_string && text_decide(search->site, i, text_is(search->haystack, i, 0))))
            return;
}

/* Checks what the search has read. True if any of that is symbolic. */
static bool take_seen(const struct search *search, const char *found)
{
    const size_t seen = found ? (size_t)(found - search->haystack) + search->needle_size
                        : search->size == SIZE_MAX ? text_length(search->haystack, SIZE_MAX) + 1
                                                   : search->size;
    checks_call(search->haystack, seen, READING);
    return !text_is_concrete(search->haystack, seen) ||
           !text_is_concrete(search->needle, search->needle_size);
}

static char *searched_string(const struct call *call, const char *haystack, const char *needle,
                             bool is_case_blind, char *found)
{
    if (!runtime.tracing)
        return found;
    CONCRETISE_ADDRESS(*call, 0, haystack);
    CONCRETISE_ADDRESS(*call, 1, needle);
    const size_t length = text_measure(path_site(call->site, 3), needle, SIZE_MAX);
    struct byte_map lower;
    const struct search search = {call->site, haystack, needle,
                                  SIZE_MAX,   length,   is_case_blind ? &lower : NULL};
    if (!take_seen(&search, found))
        return found;
    if (is_case_blind)
        text_map_lower_case(&lower);
    test_positions(&search);
    return found;
}

MODEL(char *, strstr, (const char *haystack, const char *needle))
{
    const struct call call = ENTER(strstr);
    return searched_string(&call, haystack, needle, false, strstr(haystack, needle));
}

MODEL(char *, strcasestr, (const char *haystack, const char *needle))
{
    const struct call call = ENTER(strcasestr);
    return searched_string(&call, haystack, needle, true, strcasestr(haystack, needle));
}

MODEL(void *, memmem, (const void *haystack, size_t size, const void *needle, size_t needle_size))
{
    const struct call call = ENTER(memmem);
    CONCRETISE_ADDRESS(call, 0, haystack);
    CONCRETISE(call, 1, size);
    CONCRETISE_ADDRESS(call, 2, needle);
    CONCRETISE(call, 3, needle_size);
    void *found = memmem(haystack, size, needle, needle_size);
    const struct search search = {call.site, haystack, needle, size, needle_size, NULL};
    if (runtime.tracing && take_seen(&search, found))
        test_positions(&search);
    return found;
}
