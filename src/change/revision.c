#include "change/revision.h"

#include <ctype.h>

enum { NOWHERE = -1 };

void revision_init(revision *lines, char *text)
{
    *lines = (revision){0};
    for (uint32_t number = 1; text && *text; number++)
        ARRAY_PUSH(*lines, (struct revised_line){strsep(&text, "\n"), number});
}

static const char *skip_unreliable(const char *text)
{
    while (isspace((uint8_t)*text) || (uint8_t)*text >= 0x80)
        text++;
    return text;
}

/* A diff may have ignored white space, or have been saved in another encoding. */
static bool read_alike(const char *a, const char *b)
{
    while (*(a = skip_unreliable(a)) == *(b = skip_unreliable(b)) && *a) {
        a++;
        b++;
    }
    return *a == *b;
}

/* Whether the side of the hunk that lacks the mark `absent` stands at `start`. */
static bool has_side_at(const revision *lines, const struct hunk *hunk, char absent, size_t start)
{
    ARRAY_EACH(line, hunk->lines)
        if (line->mark != absent &&
            (start >= lines->count || !read_alike(lines->items[start++].text, line->text)))
            return false;
    return start <= lines->count;
}

static bool has_side(const struct hunk *hunk, char absent)
{
    ARRAY_EACH(line, hunk->lines)
        if (line->mark != absent)
            return true;
    return false;
}

/* The place nearest to its own, from `least` on. */
static ptrdiff_t find_side(const revision *lines, const struct hunk *hunk, char absent,
                           size_t least)
{
    const size_t stated = MIN(MAX(hunk->lines_above, least), lines->count);
    for (size_t shift = 0; shift <= lines->count; shift++) {
        if (has_side_at(lines, hunk, absent, stated + shift))
            return (ptrdiff_t)(stated + shift);
        if (stated >= least + shift && has_side_at(lines, hunk, absent, stated - shift))
            return (ptrdiff_t)(stated - shift);
    }
    return NOWHERE;
}

bool revision_precedes(const revision *lines, const struct hunk *hunk)
{
    return has_side(hunk, '+') && find_side(lines, hunk, '+', 0) != NOWHERE;
}

/* A short hunk may be found anywhere. That counts for nothing while its own place has the old side.
 */
static ptrdiff_t find_hunk(const revision *lines, const struct hunk *hunk, size_t least)
{
    const ptrdiff_t start = find_side(lines, hunk, '-', least);
    const bool is_undone = has_side(hunk, '+') && has_side_at(lines, hunk, '+', hunk->lines_above);
    return start != hunk->lines_above && is_undone ? NOWHERE : start;
}

const struct hunk *revision_undo(revision *lines, const struct diff_section *section)
{
    revision before = {0};
    size_t next = 0;
    ARRAY_EACH(hunk, section->hunks) {
        const ptrdiff_t start = find_hunk(lines, hunk, next);
        if (start == NOWHERE) {
            ARRAY_FREE(before);
            return hunk;
        }
        while (next < (size_t)start)
            ARRAY_PUSH(before, lines->items[next++]);
        ARRAY_EACH(line, hunk->lines) {
            if (line->mark != '+')
                ARRAY_PUSH(before, line->mark == '-' ? (struct revised_line){line->text, 0}
                                                     : lines->items[next]);
            next += line->mark != '-';
        }
    }
    while (next < lines->count)
        ARRAY_PUSH(before, lines->items[next++]);
    SWAP(*lines, before);
    ARRAY_FREE(before);
    return NULL;
}
