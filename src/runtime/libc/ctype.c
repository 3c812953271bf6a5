/* Classes and cases of characters, narrow and wide.
 *
 * The macros of <ctype.h> need no model, since they index a table. The functions here become
 * lookups too: the narrow ones in the locale's own tables, the wide ones in a table that is made by
 * asking libc about the character's neighbours. */
#include "runtime/libc/model.h"

#include "runtime/bounds.h"

#include <ctype.h>
#include <errno.h>
#include <wchar.h>
#include <wctype.h>

enum { LEAST_NARROW = -128, MOST_NARROW = 255 }; /* The indices of a locale's tables. */
enum { BLOCK_BITS = 7, BLOCK_SIZE = 1 << BLOCK_BITS };

/* Takes a branch only for a term that is not plainly a char. */
static bool is_narrow(uint32_t site, struct term character)
{
    const struct bounds bounds = bounds_of(character);
    return (bounds.low >= LEAST_NARROW && bounds.high <= MOST_NARROW) ||
           path_decide(site, model_within(character, (uint64_t)LEAST_NARROW, MOST_NARROW));
}

/* `table` points at the entry for 0. */
static struct term narrow_entry(const void *table, uint32_t size, struct term character)
{
    const struct own_table whole = table_publish((const char *)table + LEAST_NARROW * (int32_t)size,
                                                 MOST_NARROW - LEAST_NARROW + 1, size);
    return table_entry(&whole, term_with(OP_SUB, character, (uint64_t)LEAST_NARROW));
}

static int classified(const struct call *call, int c, uint32_t mask, int result)
{
    const struct term character = ARGUMENT(*call, 0, c);
    if (!character.expr || !is_narrow(call->site, character))
        return result;
    const struct term classes = narrow_entry(*__ctype_b_loc(), sizeof(uint16_t), character);
    const struct term described = term_with(OP_AND, term_resize(classes, 32, false), mask);
    return (int)model_return(call, model_agreed(described, (uint32_t)result));
}

static int converted(const struct call *call, int c, const int32_t *table, int result)
{
    struct term character = ARGUMENT(*call, 0, c);
    if (character.expr && is_narrow(call->site, character))
        character = narrow_entry(table, sizeof *table, character);
    return (int)model_return(call, model_agreed(character, (uint32_t)result));
}

#define CONVERT(name)                                                   \
    MODEL(int, name, (int c))                                           \
    {                                                                   \
        const struct call call = ENTER(name);                           \
        return converted(&call, c, *__ctype_##name##_loc(), (name)(c)); \
    }

CONVERT(tolower)
CONVERT(toupper)

MODEL(int, isascii, (int c))
{
    const struct call call = ENTER(isascii);
    const struct term answer = term_with(OP_ULT, ARGUMENT(call, 0, c), 0x80);
    return (int)model_return(&call, term_resize(answer, 32, false));
}

MODEL(int, toascii, (int c))
{
    const struct call call = ENTER(toascii);
    return (int)model_return(&call, term_with(OP_AND, ARGUMENT(call, 0, c), 0x7f));
}

/* A function of a wide character, and perhaps of a class or a mapping. */
typedef uint32_t wide_function(uint32_t character, uintptr_t detail);

/* ASCII is one block, and has a branch. Any other block is concretised. */
static uint32_t tabulated(const struct call *call, wide_function *function, uint32_t c,
                          uintptr_t detail)
{
    const struct term character = ARGUMENT(*call, 0, c);
    const uint32_t result = function(c, detail);
    if (!character.expr)
        return result;
    if (!path_decide(call->site, term_with(OP_ULT, character, BLOCK_SIZE)))
        path_concretise(call->site, term_with(OP_LSHR, character, BLOCK_BITS));

    const int saved = errno;
    _Alignas(8) uint32_t answers[BLOCK_SIZE];
    for (uint32_t i = 0; i < BLOCK_SIZE; i++)
        answers[i] = function(c - c % BLOCK_SIZE + i, detail);
    errno = saved;
    const struct own_table table = table_publish(answers, BLOCK_SIZE, sizeof *answers);
    return (uint32_t)model_return(
        call, table_entry(&table, term_with(OP_AND, character, BLOCK_SIZE - 1)));
}

#define TABULATE(result, name, type)                                 \
    static uint32_t ask_##name(uint32_t c, uintptr_t detail)         \
    {                                                                \
        (void)detail;                                                \
        return (uint32_t)(name)((type)c);                            \
    }                                                                \
    MODEL(result, name, (type c))                                    \
    {                                                                \
        const struct call call = ENTER(name);                        \
        return (result)tabulated(&call, ask_##name, (uint32_t)c, 0); \
    }

TABULATE(wint_t, towlower, wint_t)
TABULATE(wint_t, towupper, wint_t)
TABULATE(wint_t, btowc, int)
TABULATE(int, wctob, wint_t)
TABULATE(int, wcwidth, wchar_t)

#define CLASSIFY(class)                                          \
    MODEL(int, is##class, (int c))                               \
    {                                                            \
        const struct call call = ENTER(is##class);               \
        return classified(&call, c, _IS##class, (is##class)(c)); \
    }                                                            \
    TABULATE(int, isw##class, wint_t)

CLASSIFY(alnum)
CLASSIFY(alpha)
CLASSIFY(blank)
CLASSIFY(cntrl)
CLASSIFY(digit)
CLASSIFY(graph)
CLASSIFY(lower)
CLASSIFY(print)
CLASSIFY(punct)
CLASSIFY(space)
CLASSIFY(upper)
CLASSIFY(xdigit)

static uint32_t ask_iswctype(uint32_t c, uintptr_t class)
{
    return (uint32_t)iswctype(c, class);
}

MODEL(int, iswctype, (wint_t c, wctype_t class))
{
    const struct call call = ENTER(iswctype);
    return (int)tabulated(&call, ask_iswctype, c, class);
}

static uint32_t ask_towctrans(uint32_t c, uintptr_t mapping)
{
    return towctrans(c, (wctrans_t)mapping);
}

MODEL(wint_t, towctrans, (wint_t c, wctrans_t mapping))
{
    const struct call call = ENTER(towctrans);
    return tabulated(&call, ask_towctrans, c, (uintptr_t)mapping);
}
