/* Finding the end of a string, or a byte in a string or a block.
 *
 * In symbolic text, each byte that is passed takes a branch, as text.h explains. The opposite case,
 * a symbolic byte in concrete text as in `strchr("+-", c)`, is a table from that byte to the
 * result. */
#include "runtime/libc/text.h"

#include <string.h>
#include <strings.h>

enum { MAX_TABULATED = 4096 }; /* The longest text that is made a table. */

enum manner {
    IN_BLOCK = 0,
    IN_STRING = 1,
    BACKWARDS = 2,
    OR_END = 4, /* A byte that is absent gives the string's end. */
};

struct search {
    uint32_t site;
    const char *text;
    size_t size; /* With a string's NUL. */
    struct term byte;
    enum manner manner;
};

MODEL(size_t, strlen, (const char *text))
{
    const struct call call = ENTER(strlen);
    CONCRETISE_ADDRESS(call, 0, text);
    const size_t length = strlen(text);
    if (runtime.tracing)
        text_test_ends(call.site, text, length + 1);
    return length;
}

MODEL(size_t, strnlen, (const char *text, size_t limit))
{
    const struct call call = ENTER(strnlen);
    CONCRETISE_ADDRESS(call, 0, text);
    CONCRETISE(call, 1, limit);
    const size_t length = strnlen(text, limit);
    if (runtime.tracing)
        text_test_ends(call.site, text, MIN(length + 1, limit));
    return length;
}

/* Whether all of the text is short, concrete and there. memchr may be given too large a size. */
static bool can_tabulate(const struct search *search)
{
    if (!search->byte.expr || !search->size || search->size > MAX_TABULATED ||
        !text_is_concrete(search->text, search->size))
        return false;
    for (size_t i = 1; i < search->size; i++)
        if (!text_can_read_on(search->text + i))
            return false;
    return true;
}

static struct term tabulated(const struct search *search)
{
    _Alignas(8) uint16_t places[BYTE_VALUES]; /* One more than an index, or 0. */
    for (size_t i = 0; i < BYTE_VALUES; i++)
        places[i] = search->manner & OR_END ? (uint16_t)search->size : 0;
    for (size_t i = 0; i < search->size; i++) {
        const size_t at = search->manner & BACKWARDS ? i : search->size - 1 - i;
        places[(uint8_t)search->text[at]] = (uint16_t)(at + 1);
    }
    const struct own_table table = table_publish(places, BYTE_VALUES, sizeof *places);
    const struct term place = table_entry(&table, search->byte);
    const struct term address =
        term_with(OP_ADD, term_resize(place, 64, false), (uintptr_t)search->text - 1);
    return term_select(term_with(OP_EQ, place, 0), term_constant(64, 0), address);
}

static void test_byte(const struct search *search, size_t index)
{
    const struct term byte = text_byte(search->text, index);
    if (!text_decide(path_site(search->site, 1), index, term_binary(OP_EQ, byte, search->byte)) &&
        search->manner & IN_STRING)
        text_decide(search->site, index, term_with(OP_EQ, byte, 0));
}

static void scan_forwards(const struct search *search, size_t count)
{
    if (search->byte.expr)
        for (size_t i = 0; i < count; i++)
            test_byte(search, i);
    else
        EACH_SYMBOLIC(i, search->text, count)
            test_byte(search, i);
}

static void scan_backwards(const struct search *search, size_t last)
{
    if (search->manner & IN_STRING)
        text_test_ends(search->site, search->text, search->size);
    if (search->byte.expr || !text_is_concrete(search->text + last, search->size - last))
        for (size_t i = search->size; i-- > last;)
            test_byte(search, i);
}

/* `size` means nothing for a string. */
static void *searched(const struct call *call, const char *text, int byte, size_t size,
                      enum manner manner, char *found)
{
    if (!runtime.tracing)
        return found;
    CONCRETISE_ADDRESS(*call, 0, text);
    struct search search = {call->site, text, size, term_resize(ARGUMENT(*call, 1, byte), 8, false),
                            manner};
    if (!(manner & IN_STRING))
        CONCRETISE(*call, 2, size);
    else if (!found || search.byte.expr || manner & BACKWARDS)
        search.size = text_length(text, SIZE_MAX) + 1;

    const bool stops_early = found && !(manner & BACKWARDS);
    checks_call(text, stops_early ? (size_t)(found - text) + 1 : search.size, READING);
    if (can_tabulate(&search))
        model_return(call, model_agreed(tabulated(&search), (uintptr_t)found));
    else if (manner & BACKWARDS)
        scan_backwards(&search, found ? (size_t)(found - text) : 0);
    else
        scan_forwards(&search, found ? (size_t)(found - text) + 1 : search.size);
    return found;
}

#define FIND_IN_STRING(name, manner)                                                   \
    MODEL(char *, name, (const char *text, int byte))                                  \
    {                                                                                  \
        const struct call call = ENTER(name);                                          \
        return searched(&call, text, byte, 0, IN_STRING | (manner), name(text, byte)); \
    }

FIND_IN_STRING(strchr, 0)
FIND_IN_STRING(index, 0)
FIND_IN_STRING(strchrnul, OR_END)
FIND_IN_STRING(strrchr, BACKWARDS)
FIND_IN_STRING(rindex, BACKWARDS)

MODEL(void *, memchr, (const void *block, int byte, size_t size))
{
    const struct call call = ENTER(memchr);
    return searched(&call, block, byte, size, IN_BLOCK, memchr(block, byte, size));
}

MODEL(void *, memrchr, (const void *block, int byte, size_t size))
{
    const struct call call = ENTER(memrchr);
    return searched(&call, block, byte, size, IN_BLOCK | BACKWARDS, memrchr(block, byte, size));
}

MODEL(void *, rawmemchr, (const void *block, int byte))
{
    const struct call call = ENTER(rawmemchr);
    return searched(&call, block, byte, SIZE_MAX, IN_BLOCK, rawmemchr(block, byte));
}

char *__xpg_basename(char *path);
char *dirname(char *path);

/* The slashes decide all. POSIX's forms write a NUL over one, which its branch has settled. */
static void test_path(const struct call *call, const char *path)
{
    CONCRETISE_ADDRESS(*call, 0, path);
    if (runtime.tracing && path)
        scan_forwards(&(struct search){call->site, path, 0, term_constant(8, '/'), IN_STRING},
                      text_length(path, SIZE_MAX) + 1);
}

#define SPLIT_PATH(name, parameters)          \
    MODEL(char *, name, parameters)           \
    {                                         \
        const struct call call = ENTER(name); \
        test_path(&call, path);               \
        return name(path);                    \
    }

SPLIT_PATH(basename, (const char *path)) // NOLINT(clang-analyzer-core.NonNullParamChecker)
SPLIT_PATH(__xpg_basename, (char *path))
SPLIT_PATH(dirname, (char *path))
